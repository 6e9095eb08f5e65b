// The match rule and the archive, as every peer sees them.
import type { Row } from './card.ts';

export const SHOWN = 50;

export interface Entry {
  row: Row;
  text: string;
}

export interface Answer {
  query: string;
  total: number;
  rows: Row[];
}

export function fold(text: string) {
  const plain = /[\u0080-\uffff]/.test(text) ? text.normalize('NFD').replace(/\p{Mn}/gu, '') : text;
  return plain.toLowerCase().replace(/["‘’‚‛“”„‟«»‹›]/g, "'");
}

export const toText = (row: Row) => fold(`${row[1]}\n${row[2]}`);
export const toEntry = (row: Row): Entry => ({ row, text: toText(row) });
export const toWords = (query: string) => fold(query).split(/\s+/).filter(Boolean);

export function matches(entry: Entry, words: string[]) {
  for (const word of words) if (!entry.text.includes(word)) return false;
  return true;
}

/** The archive's pages in order, each small enough to parse in a short task; four are fetched ahead. */
export async function* archivePages(count = Number(document.body.dataset.pages)): AsyncGenerator<Row[]> {
  const get = (n: number) => (n < count ? fetch(`/archive/${n}.json`, { priority: 'low' }) : undefined);
  const ahead = [0, 1, 2, 3].map(get);
  for (let n = 0; n < count; n++) {
    const response = await ahead.shift()!;
    ahead.push(get(n + 4));
    yield await response.json();
  }
}
