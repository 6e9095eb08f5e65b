// The reader keeps their place. Playwright turns the back/forward cache off, so Back loads the page again.
import type { Locator, Page } from '@playwright/test';
import { expect, open, test, waitForMark } from './fixtures.ts';
import { box, expectResults, list } from './support/results.ts';
import { matching } from './support/stories.ts';

const top = (card: Locator) => card.evaluate((element) => Math.round(element.getBoundingClientRect().top));

/** Scrolls to a card, as far as it takes for it to exist and to stand still, and returns it by its id. */
async function reach(page: Page, cards: Locator, place: number): Promise<Locator> {
  await expect(async () => {
    await cards.nth(Math.min(place, (await cards.count()) - 1)).evaluate((card) => card.scrollIntoView({ block: 'center' }));
    expect(await cards.count()).toBeGreaterThan(place + 10);
    const before = await top(cards.nth(place));
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    expect([await top(cards.nth(place)), before > 0 && before < 600]).toEqual([before, true]);
  }).toPass({ intervals: [100] });
  return page.locator(`[data-article-id="${await cards.nth(place).getAttribute('data-article-id')}"]`).first();
}

const expectAt = (card: Locator, expected: number) => expect.poll(async () => Math.abs((await top(card)) - expected)).toBeLessThan(3);

const LISTS = { 'result 122': { query: 'the', cards: '[data-results]', place: 121 }, 'the front page': { query: '', cards: '.front', place: 300 } };

for (const [name, { query, cards, place }] of Object.entries(LISTS)) {
  test(`Back and reload return to ${name}, with its focus`, async ({ page }) => {
    await open(page);
    await waitForMark(page, 'index-ready');
    if (query) await box(page).fill(query);
    await expect(list(page)).toHaveAttribute('data-query', query);
    const card = await reach(page, page.locator(`${cards} [data-article-id]`), place);
    const before = await top(card);
    await card.getByRole('link').click();
    await expect(page).toHaveURL(/\/a\//);

    for (const comeBack of [() => page.goBack(), () => page.reload()]) {
      await comeBack();
      await expect(card.getByRole('link')).toBeFocused();
      await expectAt(card, before);
      await expect(box(page)).toHaveValue(query);
    }
  });
}

test('Enter makes an entry in the history and leaves the box, and typing makes none', async ({ page, server }) => {
  await open(page);
  await waitForMark(page, 'index-ready');
  const entries = () => page.evaluate(() => history.length);
  const before = await entries();
  for (const [n, query] of ['river', 'volcano'].entries()) {
    await box(page).fill(query);
    await expect(page).toHaveURL(`/?q=${query}`);
    await expect(page).toHaveTitle(`${query} · The Idlewire Courier`);
    expect(await entries()).toBe(before + n);
    await box(page).press('Enter');
    await expect(box(page)).not.toBeFocused();
    expect(await entries()).toBe(before + n + 1);
  }
  await page.goBack();
  await expectResults(page, 'river', matching(server.stories(), 'river'));
  await expect(box(page)).toHaveValue('river');
  await page.goBack();
  await expect(list(page)).toHaveAttribute('data-query', '');
  await expect(page).toHaveTitle('The Idlewire Courier');
});

test('Escape returns to where the front page was', async ({ page }) => {
  await open(page);
  await waitForMark(page, 'index-ready');
  const card = await reach(page, page.locator('.front [data-article-id]'), 200);
  const before = await top(card);
  await page.keyboard.type('/volcano');
  await expect(list(page)).toHaveAttribute('data-query', 'volcano');
  await page.keyboard.press('Escape');
  await expect(list(page)).toHaveAttribute('data-query', '');
  await expectAt(card, before);
});

test('Back returns to the page of results that was typed over', async ({ page }) => {
  await open(page, '/?q=the&page=3');
  await box(page).fill('volcano');
  await expect(page).toHaveURL(/\?q=volcano$/);
  await box(page).press('Enter');
  await page.goBack();
  await expect(page).toHaveURL(/\?q=the&page=3$/);
});
