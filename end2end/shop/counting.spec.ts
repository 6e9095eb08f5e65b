// Impressions, prefetch and delivery under a client-side router.
import type { Page } from '@playwright/test';
import { savedBatches } from '../tests/support/witness.ts';
import { expect, onScreen, open, settle, type Shop, test, union } from './fixtures.ts';

const expectViews = (shop: Shop, views: string[][]) => expect.poll(() => shop.views(), 'impressions').toEqual(views);

async function openProduct(page: Page, id: number): Promise<void> {
  await page.locator(`[href="/p/${id}"]`).click();
  await expect(page.getByText(`Model ${id} is`)).toBeVisible();
}

test('cards count once in a view, also those that are added later or come back', async ({ page, shop }) => {
  await open(page);
  const first = await onScreen(page);
  await page.getByLabel('Filter').fill('teal');
  await expect(page.getByRole('status')).toHaveText('50 found');
  const teal = await onScreen(page);
  await page.getByLabel('Filter').clear();
  await settle(page);
  await page.evaluate(() => scrollTo(0, 20_000));
  const far = await onScreen(page);

  expect(union(first, teal, far).length).toBeGreaterThan(first.length + far.length);
  await expectViews(shop, [union(first, teal, far)]);
});

test('each route is a new view, and what the last one had not sent still arrives', async ({ page, shop }) => {
  await open(page);
  const views = [await onScreen(page)];
  await page.evaluate(() => Object.assign(window, { isSameDocument: true }));
  for (const id of [1, 2]) {
    await openProduct(page, id);
    views.push(await onScreen(page));
  }
  await page.getByRole('link', { name: 'Stride' }).click();
  await settle(page);

  expect(views.slice(1)).toEqual([['2', '3', '4', '5'], ['3', '4', '5', '6']]);
  await expectViews(shop, [...views, views[0]]);
  expect(await page.evaluate('isSameDocument')).toBe(true);
});

test('a dwell warms the data, and the click then asks for none', async ({ page, shop }) => {
  await open(page);
  const dwelt = await onScreen(page);
  await expect.poll(() => shop.described()).toEqual(dwelt);
  await openProduct(page, 0);
  expect(shop.described().filter((id) => id === '0')).toEqual(['0']);
});

test.describe('an order', () => {
  test.use({ expectedErrors: /ERR_FAILED/ });

  async function order(page: Page): Promise<void> {
    await open(page);
    await openProduct(page, 3);
    const failure = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/orders'));
    await page.getByRole('button', { name: 'Order' }).click();
    await failure;
  }

  async function expectOnce(page: Page, shop: Shop): Promise<void> {
    await expect.poll(async () => (await savedBatches(page)).filter((name) => name.includes('/orders'))).toEqual([]);
    await expect.poll(() => shop.orders()).toEqual([3]);
  }

  test('whose answer is lost is sent again, and reaches the sink once', async ({ page, shop }) => {
    await page.route('/orders', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await order(page);
    await expectOnce(page, shop);
  });

  test('that outlives its page goes with the next use of the endpoint', async ({ page, shop }) => {
    await page.route('/orders', (route) => route.abort());
    await order(page);
    await page.goBack();
    await settle(page);
    await page.unroute('/orders');
    await openProduct(page, 0);
    await expectOnce(page, shop);
  });
});
