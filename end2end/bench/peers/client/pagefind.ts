// Pagefind, which fetches the parts of its index that a query needs. It loads on focus, as its guide advises.
import { IN_VIEW, type Row } from './card.ts';
import { box, onQuery, show } from './dom.ts';

interface Pagefind {
  init(): Promise<void>;
  /** `null` if a later call has taken its place. It fetches the index's parts while it waits. */
  debouncedSearch(query: string, options: object, ms: number): Promise<{ results: Result[] } | null>;
}

interface Result {
  data(): Promise<{ content: string; meta: { id: string; title: string } }>;
}

const DEBOUNCE_MS = 150;
const MODULE = '/pagefind/pagefind.js';
let loaded: Promise<Pagefind> | undefined;
const load = (): Promise<Pagefind> => (loaded ??= import(MODULE));

box.addEventListener('focus', async () => (await load()).init(), { once: true });
onQuery(async (query) => {
  const pagefind = await load();
  const found = query === box.value && (await pagefind.debouncedSearch(query, {}, DEBOUNCE_MS));
  if (!found) return;
  // Each row is a request of its own, so it asks only for those in view.
  const pages = await Promise.all(found.results.slice(0, IN_VIEW).map((result) => result.data()));
  const rows = pages.map(({ meta, content }): Row => [meta.id, meta.title, content]);
  if (query === box.value) show(query, rows, found.results.length, false);
});
performance.mark('idlewire:hydrated');
