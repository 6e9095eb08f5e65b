// The recipe with a search library that scans: uFuzzy, matching exactly and narrowing its last answer as the query grows.
import uFuzzy from '@leeoniya/ufuzzy';
import type { Row } from './card.ts';
import { trackImpressions } from './idle-impressions.ts';
import { SHOWN, toText } from './search.ts';
import { searchInSlices } from './sliced-search.ts';

const BLOCK = 2000;

/** A run of stories with its own last answer, so that even a search which a key cuts short helps the next. */
interface Block {
  texts: string[];
  last?: { words: string[]; hits: number[] };
}

// Left on, the handling of contractions would drop the end of "world's".
const matcher = new uFuzzy({ intraContr: '(?!)' });
const rows: Row[] = [];
const blocks: Block[] = [];

function hitsIn(block: Block, words: string[]) {
  const narrows = block.last?.words.every((old) => words.some((word) => word.includes(old)));
  const known = narrows ? block.last : undefined;
  let hits = known?.hits;
  // As in uFuzzy's own search in any order: a word at a time, longest first. Quotes make a word exact.
  for (const word of words.toSorted((a, b) => b.length - a.length)) {
    if (hits?.length !== 0 && !known?.words.includes(word)) hits = matcher.filter(block.texts, `"${word}"`, hits)!;
  }
  block.last = { words, hits: hits! };
  return hits!;
}

trackImpressions();
await searchInSlices({
  stride: 1,
  size: () => rows.length,
  add(row) {
    if (rows.length % BLOCK === 0) blocks.push({ texts: [] });
    const block = blocks[blocks.length - 1];
    block.texts.push(toText(row));
    block.last = undefined;
    rows.push(row);
  },
  step(search) {
    // A block that was searched while it was still filling is taken up in the middle.
    const done = search.next % BLOCK;
    const start = search.next - done;
    const block = blocks[start / BLOCK];
    const all = hitsIn(block, search.words);
    const hits = done ? all.filter((hit) => hit >= done) : all;
    for (const hit of hits.slice(0, SHOWN - search.rows.length)) search.rows.push(rows[start + hit]);
    search.total += hits.length;
    search.next = start + block.texts.length;
  },
});
