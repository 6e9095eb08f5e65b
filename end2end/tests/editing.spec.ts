// From a reader's click to the editor's decision, and back to the reader.
import type { Locator, Page } from '@playwright/test';
import { expect, expectAccessible, open, test } from './fixtures.ts';
import { type Server, TOKEN } from './support/server.ts';

/** The body is long, so the further stories under it are not seen until they are scrolled to. */
const text = { summary: 'Boats came in. '.repeat(9), content_text: 'Boats came in.\n\n'.repeat(30) };
const items = Array.from({ length: 40 }, (_, n) => ({ id: `${n}`, title: `Harbour story ${n}`, ...text }));
test.use({ feed: { items } });

const card = (page: Page, id: string): Locator => page.locator(`.front [data-article-id="${id}"]`);
const lead = (page: Page): Locator => page.locator('[data-article-id]').first();
const ids = (server: Server): string[] => server.stories().map(({ id }) => id);
const counted = (server: Server, figure: 'impressions' | 'clicks' | 'reads' | 'prefetches') => expect.poll(() => server.counted(figure), { message: figure });

async function openOverlay(page: Page): Promise<void> {
  await page.goto(`/?overlay=1&token=${TOKEN}`);
  await expect(page.getByRole('status')).toHaveText('Live');
}

async function surface(page: Page, name: string): Promise<Locator> {
  await page.goto(`/stats?token=${TOKEN}`);
  return page.locator(`[data-surface=${name}] td`);
}

test('readers click, the overlay shows it, the editor pins, and a new reader sees that after a restart', async ({ page, context, server }) => {
  const [first, , liked] = ids(server);
  await openOverlay(page);
  await expect(page).toHaveURL('/?overlay=1');
  await expect(card(page, liked)).toContainText('0 impressions');
  for (const [n, id] of [liked, liked, first, liked].entries()) {
    const reader = await context.newPage();
    await open(reader);
    await expect(card(page, liked)).toContainText(`${n + 1} impression`);
    await card(reader, id).getByRole('link').click();
    await counted(server, 'reads').toHaveLength(n + 1);
    await reader.close();
  }
  await expect(card(page, liked)).toContainText('75.0%');
  await expect(card(page, first)).toContainText('25.0%');

  await card(page, liked).getByRole('button', { name: 'Make lead' }).click();
  await expect(lead(page)).toHaveAttribute('data-article-id', liked);
  await expect(page.getByRole('status')).toHaveText('Live');
  await expectAccessible(page);
  await page.close();
  await server.stop();
  await server.start();
  const reader = await context.newPage();
  await open(reader);
  await expect(lead(reader)).toHaveAttribute('data-article-id', liked);
  await expect.poll(async () => (await server.counted()).filter((id) => id === liked)).toHaveLength(5);
  await expect(lead(reader)).toHaveAttribute('data-place', 'front:1');
  await openOverlay(reader);
  await expect(card(reader, liked).locator('[data-figure=click-through]')).toContainText('60.0%');
  await reader.getByRole('button', { name: 'Undo' }).click();
  await expect(lead(reader)).toHaveAttribute('data-article-id', first);
});

test('a story can be taken off the front page or withdrawn, and put back', async ({ page, request, server }) => {
  const [id] = ids(server);
  await openOverlay(page);
  for (const [name, status, isFound] of [['Take off front page', 200, true], ['Withdraw', 410, false]] as const) {
    await card(page, id).getByRole('button', { name }).click();
    await expect(page.getByLabel('Your changes')).toContainText('Harbour story 0');
    expect(await (await request.get('/')).text()).not.toContain(`data-article-id="${id}"`);
    expect((await request.get(`/a/${id}`)).status()).toBe(status);
    expect((await (await request.get('/?q=harbour')).text()).includes(`data-article-id="${id}"`)).toBe(isFound);
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(card(page, id)).toContainText('0 impressions');
  }
});

test('a click by pointer, keyboard or middle button counts once, and a direct load is only a read', async ({ page, context, server }) => {
  const [byMiddle, byControl, byKeyboard, direct] = ids(server);
  await open(page);
  for (let turn = 0; turn < 2; turn++) {
    await Promise.all([context.waitForEvent('page'), card(page, byMiddle).getByRole('link').click({ button: 'middle' })]);
  }
  await Promise.all([context.waitForEvent('page'), card(page, byControl).getByRole('link').click({ modifiers: ['ControlOrMeta'] })]);
  await card(page, direct).getByRole('link').click({ button: 'right' });
  await card(page, byKeyboard).getByRole('link').press('Enter');
  await page.waitForURL(`/a/${byKeyboard}`);
  await open(page, `/a/${direct}`);
  await counted(server, 'reads').toContain(direct);
  await counted(server, 'clicks').toEqual([byMiddle, byControl, byKeyboard].toSorted());
  await expect((await surface(page, 'front')).nth(1)).toHaveText('3');
});

test('a click in search results has that surface, and one on an unseen headline earns its impression', async ({ page, server }) => {
  const last = String(ids(server).at(-1));
  await open(page, '/?q=harbour');
  await page.locator(`[data-results] [data-article-id="${last}"] a`).evaluate((link: HTMLElement) => link.click());
  await counted(server, 'clicks').toEqual([last]);
  expect(await server.counted()).toContain(last);
  await expect((await surface(page, 'search')).nth(1)).toHaveText('1');
});

test('a click before the WASM has arrived is counted', async ({ page, server }) => {
  const [id] = ids(server);
  await page.route('**/*.wasm', () => {});
  await page.goto('/', { waitUntil: 'commit' });
  await page.waitForFunction(() => performance.getEntriesByName('idlewire:watching').length > 0);
  await card(page, id).getByRole('link').click({ noWaitAfter: true });
  await counted(server, 'clicks').toEqual([id]);
});

test('the overlay and the figures count for nothing, nor do the articles opened from them', async ({ page, server }) => {
  const [id, direct] = ids(server);
  await fetch(`${server.url}/i`, { method: 'POST', headers: { connection: 'close' }, body: JSON.stringify({ id }) });
  for (const path of ['/?overlay=1&', '/stats?']) {
    await page.goto(`${path}token=${TOKEN}`);
    await expect(page.getByRole('status')).toHaveText('Live');
    await page.getByRole('link', { name: 'Harbour story 0' }).click();
    await page.waitForFunction(() => location.pathname.startsWith('/a/') && performance.getEntriesByName('idlewire:hydrated').length > 0);
    await page.locator('[data-place="article:4"]').hover();
  }
  await open(page, `/a/${direct}`);
  await counted(server, 'reads').toEqual([direct]);
  expect([await server.counted('clicks'), await server.counted('prefetches')]).toEqual([[], []]);
  expect(await server.counted()).toEqual([id]);
});

test('a prefetch is used only if the article that is shown came by it', async ({ page, server }) => {
  const [id] = ids(server);
  const unfetched = String(ids(server).at(-1));
  await open(page);
  await page.waitForFunction((path) => performance.getEntriesByType('resource').some(({ name }) => name.endsWith(path)), `/a/${id}`);
  await card(page, id).getByRole('link').click();
  await counted(server, 'reads').toEqual([id]);
  await page.reload();
  await counted(server, 'reads').toEqual([id, id]);
  await open(page, `/a/${unfetched}`);
  await counted(server, 'reads').toHaveLength(3);
  await page.goto(`/stats?token=${TOKEN}`);
  await expect(page.locator('[data-live=prefetches]')).toContainText(/[^\d]1 of \d+ were shown/);
});

test('a story that beats its place is marked, and one that only has a good place is not', async ({ page, server }) => {
  const [usual, liked, other, disliked] = ids(server);
  for (let n = 0; n < 200; n++) {
    for (const [id, place, every] of [[usual, 'front:1', 4], [liked, 'front:2', 5], [other, 'front:1', 4], [disliked, 'front:2', 50]] as const) {
      const clicks = n % every === 0 ? { clicks: [id], click_places: [place] } : {};
      await fetch(`${server.url}/i`, { method: 'POST', body: JSON.stringify({ ids: [id], places: [place], ...clicks }) });
    }
  }
  await openOverlay(page);
  await expect(card(page, usual)).toContainText('25.0% click-through100% of what its place usually gets');
  await expect(card(page, liked)).toContainText('20.0% click-through▲ Over: 1000% of');
  await expect(page.locator('[data-standing]')).toHaveCount(2);
  await expectAccessible(page);
});

test.describe('without the token', () => {
  test.use({ expectedErrors: /401/ });

  test('the overlay asks for it, and a reader downloads none of the overlay', async ({ page, server }) => {
    const asked: string[] = [];
    page.on('request', (request) => asked.push(request.url()));
    await open(page);
    await counted(server, 'impressions').not.toEqual([]);
    expect(asked.filter((url) => /overlay|stats|figures/i.test(url))).toEqual([]);

    expect((await page.goto('/?overlay=1'))?.status()).toBe(401);
    await page.getByLabel('Token').fill(` ${TOKEN} `);
    await page.keyboard.press('Enter');
    await expect(lead(page)).toContainText('1 impression');
  });
});
