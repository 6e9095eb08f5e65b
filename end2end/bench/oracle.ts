// What each contender must find, by the rule that it implements.
import { searcher } from '../match-rule.ts';
import type { Item } from './feed.ts';
import type { Contender } from './plan.ts';

const FIRST = 50;

/** How many stories match a query, and the titles of those that must show first. */
export type Oracle = (query: string) => { total: number; titles: string[] };

export interface Oracles {
  idlewire: Oracle;
  peers: Oracle;
}

const fold = (text: string) =>
  text.toLowerCase().normalize('NFD').replace(/\p{Mn}/gu, '').replace(/\p{Quotation_Mark}/gu, '"');

/** The peers' rule is simpler: every word as a substring, with punctuation as typed and no ranking. */
function substringSearcher(items: Item[]) {
  const folded = items.map((item) => ({ item, fields: [fold(item.title), fold(item.summary)] }));
  return (query: string) => {
    const words = fold(query).match(/\S+/g) ?? [];
    const hits = folded.filter(({ fields }) => words.every((word) => fields.some((field) => field.includes(word))));
    return hits.map(({ item }) => item);
  };
}

/** Answers are kept, since every run asks the same. */
function makeOracle(search: (query: string) => Item[]): Oracle {
  const known = new Map<string, ReturnType<Oracle>>();
  return (query) => {
    if (!known.has(query)) {
      const hits = search(query);
      known.set(query, { total: hits.length, titles: hits.slice(0, FIRST).map(({ title }) => title) });
    }
    return known.get(query)!;
  };
}

/** `items` are newest first. */
export const makeOracles = (items: Item[]): Oracles => ({
  idlewire: makeOracle(searcher(items)),
  peers: makeOracle(substringSearcher(items)),
});

/** The floor finds nothing, Pagefind stems words, and another build may have another rule. */
export function oracleFor(contender: Contender, oracles: Oracles): Oracle | null {
  if (contender === 'floor' || contender === 'pagefind' || contender === 'baseline') return null;
  return contender === 'idlewire' ? oracles.idlewire : oracles.peers;
}
