// The pages and assets of one peer.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import { LEPTOS_PAGES } from '../plan.ts';
import { blocks, card, escape, headline, type Row } from './client/card.ts';
import { render as renderReact } from './client/react-server.tsx';
import { type Answer, matches, SHOWN, toEntry, toWords } from './client/search.ts';

const FRONT = 500;
const PAGE = 2000;
const HTML = 'text/html; charset=utf-8';
const CACHED = 'public, max-age=300';

/** An answer whose brotli form is made when it is first asked for, and kept. */
function resource(text: string | Buffer, type: string, cache: string, quality: number) {
  const body = Buffer.from(text);
  // A 1 MiB window, so that the repeats in a scaled feed do not compress away.
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: 20 };
  let packed: Promise<Buffer> | undefined;
  return { body, type, cache, brotli: () => (packed ??= promisify(brotliCompress)(body, { params })) };
}

const shell = (title: string, head: string, body: string) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">` +
  `<title>${escape(title)}</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/style.css">${head}${body}`;

const plainFront = (rows: Row[]) =>
  `<header><h1>Idlewire</h1><input type="search" aria-label="Search">` +
  `<div data-results data-query="" data-total="0" aria-busy="false"></div></header>` +
  `<main><section class="hero">${headline(rows[0])}</section>` +
  `${blocks(rows).map((block) => `<div class="block">${block.map(card).join('')}</div>`).join('')}</main>`;

/** A page that hydrates gets its rows twice: as HTML, and as data. */
const withRows = (html: string, rows: Row[]) =>
  `<div id="root">${html}</div><script id="rows" type="application/json">${JSON.stringify(rows).replaceAll('<', '\\u003c')}</script>`;

/** What Leptos's `<HydrationScripts>` writes. */
const leptosScripts = (name: string) =>
  `<link rel="modulepreload" href="/app.js"><link rel="preload" href="/${name}_bg.wasm" as="fetch" type="application/wasm" crossorigin>` +
  `<script type="module">import init from '/app.js'; init();</script>`;

function frontBody(page: string, rows: Row[], built: string): string {
  if (page.startsWith('list-')) return '';
  if (page === 'react') return withRows(renderReact(rows), rows);
  if (page !== 'leptos') return plainFront(rows);
  return withRows(execFileSync(join(built, 'render-front'), { input: JSON.stringify(rows), encoding: 'utf8' }), rows);
}

/** `built` is the folder that `buildPeers` wrote. */
export async function makeSite(page: string, rows: Row[], built: string) {
  const pages = Math.ceil(rows.length / PAGE);
  const json = (value: Row[]) => resource(JSON.stringify(value), 'application/json', CACHED, 6);
  const file = (name: string, type: string) => resource(readFileSync(join(built, name)), type, CACHED, 11);
  const leptos = LEPTOS_PAGES[page];
  const assets = new Map([
    ['/style.css', file('style.css', 'text/css')],
    ['/app.js', file(`${leptos ?? page}.js`, 'text/javascript')],
  ]);
  if (page === 'worker') assets.set('/search-worker.js', file('search-worker.js', 'text/javascript'));
  if (leptos) assets.set(`/${leptos}_bg.wasm`, file(`${leptos}_bg.wasm`, 'application/wasm'));
  if (page === 'naive') assets.set('/archive.json', json(rows));
  else if (page !== 'pagefind' && page !== 'debounced') for (let n = 0; n < pages; n++) assets.set(`/archive/${n}.json`, json(rows.slice(n * PAGE, (n + 1) * PAGE)));

  // React renders and compresses on each request; the others do both once.
  const scripts = leptos ? leptosScripts(leptos) : '<script type="module" src="/app.js"></script>';
  const front = (quality: number) => {
    const body = `<body data-page="${page}" data-pages="${pages}">${frontBody(page, rows.slice(0, FRONT), built)}`;
    return resource(shell('Idlewire', scripts, body), HTML, 'no-cache', quality);
  };
  if (page !== 'react') assets.set('/', front(11));
  await Promise.all([...assets.values()].map((asset) => asset.brotli()));

  const entries = page === 'debounced' ? rows.map(toEntry) : [];
  function search(query: string) {
    const words = toWords(query);
    const hits = entries.filter((entry) => matches(entry, words));
    const answer: Answer = { query, total: hits.length, rows: hits.slice(0, SHOWN).map(({ row }) => row) };
    return resource(JSON.stringify(answer), 'application/json', 'no-store', 4);
  }

  function pagefind(name: string) {
    const type = name.endsWith('.js') ? 'text/javascript' : 'application/octet-stream';
    return resource(readFileSync(join(built, `pagefind-index-${rows.length}`, name)), type, CACHED, 5);
  }

  return {
    get({ pathname, searchParams }: URL) {
      if (pathname === '/search') return search(searchParams.get('q') ?? '');
      if (pathname.startsWith('/pagefind/')) return pagefind(pathname.slice('/pagefind/'.length));
      return assets.get(pathname) ?? (pathname === '/' ? front(4) : undefined);
    },
    article: (row: Row) => resource(shell(row[1], '', `<main class="hero">${headline(row)}</main>`), HTML, CACHED, 4),
  };
}

export type Site = Awaited<ReturnType<typeof makeSite>>;
