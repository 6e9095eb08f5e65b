// What most sites do: the server searches, once typing has paused. It counts nothing and prefetches nothing.
import { box, onQuery, show } from './dom.ts';
import type { Answer } from './search.ts';

const DEBOUNCE_MS = 150;
let timer = 0;

async function ask(query: string): Promise<void> {
  const { rows, total }: Answer = await (await fetch(`/search?q=${encodeURIComponent(query)}`)).json();
  if (query === box.value) show(query, rows, total, false);
}

onQuery((query) => {
  clearTimeout(timer);
  timer = window.setTimeout(ask, DEBOUNCE_MS, query);
});
performance.mark('idlewire:hydrated');
