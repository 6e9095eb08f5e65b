// The recipe with a search library that has an index: FlexSearch, holding every substring of every word.
import { Index } from 'flexsearch';
import type { Row } from './card.ts';
import { trackImpressions } from './idle-impressions.ts';
import { SHOWN, toText } from './search.ts';
import { searchInSlices } from './sliced-search.ts';

// With one level of relevance it ranks nothing, so hits come in the order in which they were added.
const index = new Index({ tokenize: 'full', resolution: 1, encode: (text) => text.match(/\S+/g) ?? [] });
const rows: Row[] = [];

trackImpressions();
await searchInSlices({
  stride: 1,
  size: () => rows.length,
  add(row) {
    index.add(rows.length, toText(row));
    rows.push(row);
  },
  step(search) {
    const hits = index.search(search.words.join(' '), { limit: rows.length }) as number[];
    search.rows = hits.slice(0, SHOWN).map((hit) => rows[hit]);
    search.total = hits.length;
    search.next = rows.length;
  },
});
