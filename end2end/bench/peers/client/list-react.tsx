// Every story in one list that typing narrows, with `useDeferredValue`.
import { memo, useDeferredValue, useEffect, useMemo, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Card } from './react-app.tsx';
import { archivePages, type Entry, matches, toEntry, toWords } from './search.ts';

const entries: Entry[] = [];
for await (const rows of archivePages()) entries.push(...rows.map(toEntry));

const List = memo(({ query }: { query: string }) => {
  const hits = useMemo(() => {
    const words = toWords(query);
    return entries.filter((entry) => matches(entry, words));
  }, [query]);
  return (
    <div className="list" data-results="" data-query={query} data-total={hits.length}>
      {hits.map(({ row }) => <Card key={row[0]} row={row} />)}
    </div>
  );
});

function App() {
  const [text, setText] = useState('');
  useEffect(() => void performance.mark('idlewire:hydrated'), []);
  return (
    <>
      <header><input type="search" aria-label="Search" value={text} onChange={(e) => setText(e.target.value)} /></header>
      <List query={useDeferredValue(text)} />
    </>
  );
}

createRoot(document.body.appendChild(document.createElement('div'))).render(<App />);
