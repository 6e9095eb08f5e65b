// Stories for a test's own feed, and those that a search must find.
import { searcher, type SearchOptions } from '../../match-rule.ts';
import type { Story } from './server.ts';

export const items = (titles: string[]): object[] => titles.map((title) => ({ id: title, title, summary: 'A summary.' }));

/** The ids of the matches, in the order in which they are listed. */
export const matching = (stories: Story[], query: string, options?: SearchOptions): string[] =>
  searcher(stories)(query, options).map(({ id }) => id);
