// Stories for a test's own feed, and the match rule written apart from the product's.
import type { Story } from './server.ts';

export const items = (titles: string[]): object[] => titles.map((title) => ({ id: title, title, summary: 'A summary.' }));

const fold = (text: string) =>
  text.toLowerCase().normalize('NFD').replace(/\p{Mn}/gu, '').replace(/\p{Quotation_Mark}/gu, '"');

export function matching(stories: Story[], query: string): string[] {
  const words = fold(query).split(/\s+/);
  const holdsAll = (text: string) => words.every((word) => text.includes(word));
  return stories.filter(({ title, summary }) => holdsAll(fold(`${title} ${summary}`))).map(({ id }) => id);
}
