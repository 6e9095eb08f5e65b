// FlexSearch, holding every substring of every word. It answers a query once the whole archive is indexed.
import { Index } from 'flexsearch';
import type { Row } from './card.ts';
import { type Answer, archivePages, SHOWN, toText, toWords } from './search.ts';

// With one level of relevance it ranks nothing, so hits come in the order in which they were added.
const index = new Index({ tokenize: 'full', resolution: 1, encode: (text) => text.match(/\S+/g) ?? [] });
const rows: Row[] = [];

async function build(): Promise<void> {
  for await (const page of archivePages(Number(self.name))) {
    for (const row of page) index.add(rows.push(row) - 1, toText(row));
  }
  self.postMessage(null, {});
}

const built = build();
self.addEventListener('message', async ({ data: query }: MessageEvent<string>) => {
  await built;
  const hits = index.search(toWords(query).join(' '), { limit: rows.length }) as number[];
  const answer: Answer = { query, total: hits.length, rows: hits.slice(0, SHOWN).map((hit) => rows[hit]) };
  self.postMessage(answer, {});
});
