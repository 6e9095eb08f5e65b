// The React peer. The archive is loaded when the box is first focused.
import type { listen as quicklink } from 'quicklink';
import { memo, startTransition, useDeferredValue, useEffect, useMemo, useRef, useState } from 'react';
import { blocks, cardId, href, IN_VIEW, type Row } from './card.ts';
import { archivePages, type Entry, matches, SHOWN, toEntry, toWords } from './search.ts';

const Headline = ({ row: [id, title, summary] }: { row: Row }) => (
  <>
    <h2><a href={href(id)}>{title}</a></h2>
    <p>{summary}</p>
  </>
);
export const Card = memo(({ row }: { row: Row }) => <article data-article-id={row[0]}><Headline row={row} /></article>);

function useArchive() {
  const [archive, setArchive] = useState({ pages: [] as Entry[][], complete: false });
  const started = useRef(false);
  async function load() {
    if (started.current) return;
    started.current = true;
    let pages: Entry[][] = [];
    for await (const rows of archivePages()) {
      pages = [...pages, rows.map(toEntry)];
      startTransition(() => setArchive({ pages, complete: false }));
    }
    performance.mark('idlewire:index-ready');
    startTransition(() => setArchive({ pages, complete: true }));
  }
  return [archive, load] as const;
}

/** A filter that remembers its answer for each page, so that a growing archive is read once. */
function pageFilter(query: string) {
  const words = toWords(query);
  const known = new Map<Entry[], Entry[]>();
  return (page: Entry[]) => {
    if (!known.has(page)) known.set(page, words.length ? page.filter((entry) => matches(entry, words)) : []);
    return known.get(page)!;
  };
}

const Cards = memo(({ hits }: { hits: Entry[] }) => {
  const [filled, setFilled] = useState<Entry[]>();
  useEffect(() => {
    const rest = requestIdleCallback(() => startTransition(() => setFilled(hits)));
    return () => cancelIdleCallback(rest);
  }, [hits]);
  return hits.slice(0, filled === hits ? SHOWN : IN_VIEW).map(({ row }) => <Card key={row[0]} row={row} />);
});

function Search() {
  const [text, setText] = useState('');
  const [{ pages, complete }, load] = useArchive();
  const query = useDeferredValue(text);
  const filter = useMemo(() => pageFilter(query), [query]);
  const hits = useMemo(() => ([] as Entry[]).concat(...pages.map(filter)), [pages, filter]);
  const busy = query !== text || (!complete && query !== '');
  return (
    <>
      <input type="search" aria-label="Search" value={text} onFocus={load} onChange={(e) => setText(e.target.value)} />
      <div data-results="" data-query={query} data-total={hits.length} aria-busy={busy}>
        <Cards hits={hits} />
      </div>
    </>
  );
}

/** Sends the cards that were half visible: one beacon a second at most, and one when the page is hidden. */
function trackImpressions(root: Element) {
  const view = crypto.randomUUID();
  const unsent: string[] = [];
  let seq = 0;
  const send = () =>
    unsent.length && navigator.sendBeacon('/i', JSON.stringify({ view, seq: seq++, ids: unsent.splice(0) }));
  const observer = new IntersectionObserver((entries) => {
    for (const { target, intersectionRatio } of entries) {
      if (intersectionRatio < 0.5) continue;
      observer.unobserve(target);
      if (unsent.push(cardId(target)) === 1) setTimeout(send, 1000);
    }
  }, { threshold: 0.5 });
  for (const element of root.querySelectorAll('[data-article-id]')) observer.observe(element);
  document.addEventListener('visibilitychange', send);
  return () => {
    observer.disconnect();
    document.removeEventListener('visibilitychange', send);
  };
}

/** `listen` is quicklink's, which cannot be imported on the server. */
export function App({ rows, listen }: { rows: Row[]; listen?: typeof quicklink }) {
  const main = useRef<HTMLElement>(null);
  useEffect(() => trackImpressions(main.current!), []);
  useEffect(() => listen?.({ el: main.current!, delay: 1000, threshold: 0.5 }), [listen]);
  useEffect(() => void performance.mark('idlewire:hydrated'), []);
  return (
    <>
      <header><h1>Idlewire</h1><Search /></header>
      <main ref={main}>
        <section className="hero"><Headline row={rows[0]} /></section>
        {blocks(rows).map((block) => (
          <div className="block" key={block[0][0]}>{block.map((row) => <Card key={row[0]} row={row} />)}</div>
        ))}
      </main>
    </>
  );
}
