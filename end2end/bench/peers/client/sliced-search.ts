// The usual recipe for long work: indexing and searching in 40 ms slices, around any way of matching.
import type { Row } from './card.ts';
import { box, list, show } from './dom.ts';
import { archivePages, toWords } from './search.ts';

const BUDGET = 40;

export interface Search {
  query: string;
  words: string[];
  /** How many of the index's stories have been searched. */
  next: number;
  total: number;
  rows: Row[];
}

export interface Index {
  size(): number;
  add(row: Row): void;
  /** Searches a little further. */
  step(search: Search): void;
  /** How many steps are taken between readings of the clock, which may cost more than a step. */
  stride: number;
}

/** Steps while there is more, yielding after each slice. */
async function inSlices(stride: number, more: () => boolean, step: () => void, afterSlice = () => {}) {
  while (more()) {
    const end = performance.now() + BUDGET;
    for (let n = 1; more() && (n % stride || performance.now() < end); n++) step();
    afterSlice();
    if (more()) await scheduler.yield();
  }
}

export async function searchInSlices(index: Index) {
  let complete = false;
  let current: Search | null = null;
  const running = new Set<Search>();

  /** Carries a search on from where it stopped: on a key press, and whenever the index has grown. */
  async function advance(search: Search | null) {
    if (!search || running.has(search)) return;
    running.add(search);
    const more = () => search === current && search.next < index.size();
    const publish = () => search === current && show(search.query, search.rows, search.total, more() || !complete);
    const scan = () => inSlices(index.stride, more, () => index.step(search), publish);
    await scheduler.postTask(scan, { priority: 'user-visible' });
    running.delete(search);
    if (more()) void advance(search);
    else publish();
  }

  box.addEventListener('input', () => {
    const words = toWords(box.value);
    current = words.length ? { query: box.value, words, next: 0, total: 0, rows: [] } : null;
    if (!current) return show(box.value, [], 0, false);
    list.ariaBusy = 'true';
    void advance(current);
  });
  performance.mark('idlewire:hydrated');

  for await (const rows of archivePages()) {
    let next = 0;
    const build = () => inSlices(64, () => next < rows.length, () => index.add(rows[next++]));
    await scheduler.postTask(build, { priority: 'background' });
    void advance(current);
  }
  complete = true;
  performance.mark('idlewire:index-ready');
  void advance(current);
}
