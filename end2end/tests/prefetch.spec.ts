// Which articles are fetched ahead, when, and whether the click gains by it.
import type { Page } from '@playwright/test';
import { expect, expectCounted, openWatched, poll, pollViewable, STORIES, test } from './support/counting.ts';
import { glimpsed, onScreen, scroll, seen } from './support/witness.ts';

/** Rests for longer than a dwell and then for idle time, so any prefetch that will start has started. */
async function dwell(page: Page): Promise<void> {
  await page.evaluate(async () => {
    for (const end = performance.now() + 1300; performance.now() < end; ) await witness.frames(1);
  });
  await page.evaluate(() => new Promise((idle) => requestIdleCallback(() => requestIdleCallback(idle))));
}

const links = (page: Page) => page.locator('link[rel=prefetch]');

test('a headline is prefetched once, after its dwell, and never if it was only glimpsed', async ({ page, server, relay }) => {
  await openWatched(page);
  const top = await onScreen(page);
  await poll(() => relay.downloaded()).toEqual(top);
  const start = performance.now();
  await scroll(page, 4000, 400);
  await poll(() => relay.downloaded()).toEqual(expect.arrayContaining(await onScreen(page)));

  expect(Math.min(...relay.downloads.slice(top.length).map(({ at }) => at - start))).toBeGreaterThan(1000);
  const passed = await glimpsed(page);
  expect(passed).not.toEqual([]);
  expect(relay.downloaded().filter((id) => passed.includes(id))).toEqual([]);
  await poll(() => server.counted('prefetches')).toEqual([...new Set(relay.downloaded())]);
  await expect(links(page)).toHaveCount(relay.downloads.length);
  expect(await server.counted('reads')).toEqual([]);
});

test('two run at once, and a headline that has left before its turn is skipped', async ({ page, relay }) => {
  const held: (() => void)[] = [];
  relay.held = held;
  await openWatched(page);
  const top = await onScreen(page);
  expect(top.length).toBeGreaterThan(3);
  await dwell(page);
  await poll(() => held.length).toBe(2);
  expect(await links(page).count()).toBe(2);
  held[0]();
  await poll(() => held.length).toBe(3);
  expect(await links(page).count()).toBe(3);

  await scroll(page, 2000, 400);
  relay.held = undefined;
  held.forEach((release) => release());
  await poll(() => relay.downloaded()).toEqual(expect.arrayContaining(await onScreen(page)));
  expect(relay.downloaded().filter((id) => top.includes(id))).toHaveLength(3);
});

test('a click uses what was prefetched, and counts one read', async ({ page, server, relay }) => {
  await openWatched(page);
  const top = await onScreen(page);
  await poll(() => page.evaluate(() => performance.getEntriesByType('resource').filter(({ name }) => name.includes('/a/')).length)).toBe(top.length);
  await expect(links(page)).toHaveCount(top.length);
  expect(await server.counted('reads')).toEqual([]);

  await page.locator(`[data-article-id="${top[0]}"] a`).click();
  await poll(() => server.counted('reads')).toEqual([top[0]]);
  expect(relay.downloaded()).toEqual(top);
  expect(await server.counted('prefetches')).toEqual(top);
  await poll(() => server.log.filter((line) => line.endsWith(` id=${top[0]}`)).map((line) => line.split(' ').at(-2))).toEqual(['prefetch', 'read']);
});

test('a corrected headline opens the corrected article, not the one that was prefetched', async ({ page, server }) => {
  await openWatched(page);
  const lead = page.locator('[data-article-id]').first();
  const id = await lead.getAttribute('data-article-id');
  await poll(() => page.evaluate((path) => performance.getEntriesByName(origin + path).length, `/a/${id}`)).toBe(1);

  await server.publish(STORIES.with(0, { ...STORIES[0], title: 'Harbour pilots do not meet' }));
  await openWatched(page);
  await lead.getByRole('link', { name: 'Harbour pilots do not meet' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Harbour pilots do not meet');
  await poll(() => server.counted('reads')).toEqual([id]);
});

test('a browser with no prefetch links, whose click would download the article again, makes none', async ({ page, server, relay }) => {
  await page.addInitScript(() => (DOMTokenList.prototype.supports = () => false));
  await openWatched(page);
  await dwell(page);
  await pollViewable(server, page).toEqual(await onScreen(page));
  expect(relay.downloads).toEqual([]);
});

test.describe('with the server away', () => {
  test.use({ expectedErrors: /^Failed to load resource/ });

  test('a prefetch that failed is made again on the next dwell', async ({ page, server, relay }) => {
    await openWatched(page);
    const top = await onScreen(page);
    await server.stop();
    await poll(() => [...new Set(relay.downloaded())]).toEqual(top);
    await expect(links(page)).toHaveCount(0);
    await server.start();
    await scroll(page, 2000, 1000);
    await scroll(page, -2000, 1000);
    await poll(() => server.counted('prefetches')).toEqual(expect.arrayContaining(top));
  });
});

const setConnection = (page: Page, connection: object) =>
  page.addInitScript((value) => Object.defineProperty(navigator, 'connection', { value }), connection);

const THRIFT: Record<string, (page: Page) => Promise<unknown>> = {
  'the Save-Data header': (page) => page.setExtraHTTPHeaders({ 'Save-Data': 'on' }),
  'connection.saveData': (page) => setConnection(page, { saveData: true, effectiveType: '4g' }),
  'a 2g connection': (page) => setConnection(page, { saveData: false, effectiveType: '2g' }),
};

for (const [name, apply] of Object.entries(THRIFT)) {
  test(`with ${name}, impressions go on and neither mode prefetches`, async ({ page, server, relay }) => {
    await apply(page);
    await openWatched(page);
    await dwell(page);
    expect(await links(page).count()).toBe(0);
    await pollViewable(server, page).toEqual(await onScreen(page));
    const earlier = await seen(page);

    await openWatched(page, '/?mode=naive');
    await expectCounted(server, [...earlier, ...(await seen(page))]);
    expect(await links(page).count()).toBe(0);
    expect(relay.downloads).toEqual([]);
  });
}
