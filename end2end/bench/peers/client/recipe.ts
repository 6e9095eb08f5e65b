// The production-safe recipe: observer work in an idle queue, and a sliced scan.
import { trackImpressions } from './idle-impressions.ts';
import { type Entry, matches, SHOWN, toEntry } from './search.ts';
import { searchInSlices } from './sliced-search.ts';

const entries: Entry[] = [];

trackImpressions();
await searchInSlices({
  stride: 64,
  size: () => entries.length,
  add: (row) => entries.push(toEntry(row)),
  step(search) {
    const entry = entries[search.next++];
    if (matches(entry, search.words) && search.total++ < SHOWN) search.rows.push(entry.row);
  },
});
