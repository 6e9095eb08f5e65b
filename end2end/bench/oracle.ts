// The match rule, written apart from every contender's.
import type { Item } from './feed.ts';

const FIRST = 50;

/** How many stories match a query, and the titles of those that must show first. */
export type Oracle = (query: string) => { total: number; titles: string[] };

const fold = (text: string) =>
  text.toLowerCase().normalize('NFD').replace(/\p{Mn}/gu, '').replace(/\p{Quotation_Mark}/gu, '"');

/** `items` are newest first. Answers are kept, since every contender is asked the same. */
export function makeOracle(items: Item[]): Oracle {
  const stories = items.map(({ title, summary }) => ({ title, fields: [fold(title), fold(summary)] }));
  const known = new Map<string, ReturnType<Oracle>>();
  return (query) => {
    if (!known.has(query)) {
      const words = fold(query).match(/\S+/g) ?? [];
      const hits = stories.filter(({ fields }) => words.every((word) => fields.some((field) => field.includes(word))));
      known.set(query, { total: hits.length, titles: hits.slice(0, FIRST).map(({ title }) => title) });
    }
    return known.get(query)!;
  };
}
