import { expect, type Locator, type Page } from '@playwright/test';

export const box = (page: Page): Locator => page.locator('input[type=search]');
export const list = (page: Page): Locator => page.locator('[data-results]');

export const listedIds = (page: Page): Promise<(string | null)[]> =>
  list(page).locator('[data-article-id]').evaluateAll((cards) => cards.map((card) => card.getAttribute('data-article-id')));

/** The list is the final answer to `query`, and shows the first of `ids`. */
export async function expectResults(page: Page, query: string, ids: string[]): Promise<void> {
  await expect(list(page)).toHaveAttribute('data-query', query);
  await expect(list(page)).toHaveAttribute('aria-busy', 'false');
  await expect(list(page)).toHaveAttribute('data-total', String(ids.length));
  await expect.poll(() => listedIds(page)).toEqual(ids.slice(0, 50));
}

/** The address of each search that the page asks the server for. */
export function watchSearches(page: Page): string[] {
  const asked: string[] = [];
  page.on('request', (request) => request.url().includes('/api/search') && asked.push(request.url()));
  return asked;
}
