// The stories that every contender serves: any source, scaled to a size, as one JSON Feed.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { idlewireBinary } from './options.ts';

export interface Item {
  id: string;
  title: string;
  summary: string;
  tags: string[];
}

/** Idlewire tidies and cuts summaries, and every contender has to search the same text. */
function fromIdlewire(...options: string[]): Item[] {
  const lines = execFileSync(idlewireBinary(), ['stories', ...options], { encoding: 'utf8', maxBuffer: Infinity });
  return lines.split('\n').filter(Boolean).map((line) => {
    const { id, title, summary, section } = JSON.parse(line);
    return { id, title, summary, tags: [section] };
  });
}

/** Exactly `size` items in a fixed shuffled order. Where there are too few, they repeat with fresh ids. */
export function scaledItems(sources: string[], size: number): Item[] {
  const all = fromIdlewire(...(sources.length ? sources.flatMap((source) => ['--feed', source]) : ['--sample', String(size)]));
  const real = [...new Map(all.map((item) => [item.id, item])).values()]
    .map((item) => ({ item, rank: createHash('sha256').update(item.id).digest().readUInt32BE() }))
    .toSorted((a, b) => a.rank - b.rank);
  if (!real.length) throw new Error(`no stories in ${sources.join(', ')}`);
  return Array.from({ length: size }, (_, n) => {
    const { item } = real[n % real.length];
    const copy = Math.floor(n / real.length);
    return copy ? { ...item, id: `${item.id}~${copy}` } : item;
  });
}

/** The items are dated a minute apart, newest first, from `firstMinute` of 2026 back. */
export function writeFeed(file: string, items: Item[], firstMinute = 0) {
  const dated = items.map((item, n) => ({
    ...item,
    content_text: item.summary,
    date_published: new Date(Date.UTC(2026, 0) + (firstMinute - n) * 60_000).toISOString(),
  }));
  writeFileSync(file, JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title: 'Idlewire', items: dated }));
}
