import { readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { expect, expectAccessible, test } from './fixtures.ts';
import { type Server, TOKEN } from './support/server.ts';

type Posted = Partial<Record<'ids' | 'viewable' | 'clicks' | 'reads', string[]>> & Record<string, unknown>;

const times = (count: number, id: string): string[] => Array<string>(count).fill(id);
const headlines = (page: Page): Locator => page.locator('[data-story] th');
const total = (page: Page, name: string): Locator => page.locator(`dt:text-is("${name}") + dd`);
const nextRefresh = (page: Page): Promise<unknown> => page.waitForEvent('requestfinished', (request) => request.url().includes('/stats/live'));

/** An id counts once in a batch, so its repeats go first, in batches of their own. */
async function post(server: Server, batch: Posted): Promise<void> {
  const lists = [batch.ids, batch.viewable, batch.clicks, batch.reads].map((list = []) => list.filter((id, n) => list.indexOf(id) < n));
  const [ids, viewable, clicks, reads] = lists;
  if (lists.flat().length > 0) await post(server, { ids, viewable, clicks, reads });
  const answer = await fetch(`${server.url}/i`, { method: 'POST', headers: { connection: 'close' }, body: JSON.stringify(batch) });
  expect(answer.status).toBe(204);
}

async function openLive(page: Page, path = `/stats?token=${TOKEN}`): Promise<void> {
  await page.goto(path);
  await expect(page.getByRole('status')).toHaveText('Live');
}

test.describe('with the sample edition', () => {
  test.use({ serverOptions: '--sample 100' });

  test('what a reader sees on the front page appears in an open page of figures', async ({ page, context, server }) => {
    await openLive(page, '/stats');
    await expect(page.getByText('Nothing has been counted')).toBeVisible();
    await expectAccessible(page);
    const reader = await context.newPage();
    await reader.goto('/');
    const id = await reader.locator('[data-article-id]').first().getAttribute('data-article-id');
    await expect(page.locator(`[data-story="${id}"] td`).nth(1)).toHaveText('1');
    await expect(page.locator('[data-live=batches]')).toContainText(`view=${server.batches()[0].view}`);
  });
});

test.describe('with a feed', () => {
  const [POPULAR, CLICKED, RARE] = ['Harbour reopens', '=Café <b>prices</b>, "at last"', 'Quiet day at the museum'];
  test.use({ feed: { items: [POPULAR, CLICKED, RARE].map((title, id) => ({ id: `${id}`, title, content_text: 'Text.' })) } });

  let popular: string, clicked: string, rare: string;
  test.beforeEach(async ({ server }) => {
    [popular, clicked, rare] = server.stories().map(({ id }) => id);
    await post(server, {
      ids: [...times(200, popular), ...times(100, clicked), rare],
      viewable: times(150, popular),
      clicks: [popular, ...times(10, clicked), rare],
      reads: [popular, ...times(10, clicked), rare],
    });
  });

  test('the figures update in place, and hold still while paused', async ({ page, server }) => {
    await openLive(page);
    const download = page.getByRole('link', { name: 'Download as CSV' });
    await download.focus();
    await post(server, { view: 'first-view', seq: 7, ids: times(1000, rare) });
    await expect(total(page, 'Impressions')).toHaveText('1,301');
    await expect(headlines(page)).toHaveText([RARE, POPULAR, CLICKED]);
    await expect(page.locator('[data-live=batches] li').first()).toContainText('view=first-view seq=7');
    await expect(download).toBeFocused();

    await page.clock.install();
    await nextRefresh(page);
    await page.getByRole('button', { name: 'Pause' }).click();
    const asked: string[] = [];
    page.on('request', (request) => asked.push(request.url()));
    await post(server, { id: rare });
    for (let turn = 0; turn < 5; turn++) await page.clock.runFor(1000);
    await expect(page.getByRole('status')).toHaveText('Paused');
    expect(asked).toEqual([]);
    await page.getByRole('button', { name: 'Resume' }).click();
    await expect(total(page, 'Impressions')).toHaveText('1,302');
  });

  test('a story keeps its place while its link has the keyboard', async ({ page, server }) => {
    await openLive(page);
    await page.getByRole('link', { name: 'Click-through' }).focus();
    await page.keyboard.press('Tab');
    await post(server, { ids: times(1000, rare) });
    await expect(total(page, 'Impressions')).toHaveText('1,301');
    await expect(page.locator(':focus')).toHaveText(POPULAR);
    await page.keyboard.press('Shift+Tab');
    await expect(headlines(page).first()).toHaveText(RARE);
  });

  test('the order and the range are kept in the address and through a refresh', async ({ page, server }) => {
    await openLive(page);
    await expect(page.locator(`[data-story="${popular}"] td`)).toHaveText([/^Peak of 200 at /, '200', '75.0%', '1', '1', '0.5%']);
    await expect(page.locator(`[data-story="${rare}"]`).getByRole('img', { name: 'small sample' })).toHaveCount(2);
    await page.getByRole('link', { name: 'Click-through' }).click();
    await expect(headlines(page)).toHaveText([CLICKED, POPULAR, RARE]);
    await page.getByRole('link', { name: '7 days' }).click();
    await expect(page).toHaveURL(/range=week&sort=ctr/);
    await post(server, { id: rare });
    await expect(total(page, 'Impressions')).toHaveText('302');
    await expect(headlines(page)).toHaveText([CLICKED, POPULAR, RARE]);
    await expect(page.locator('[aria-sort=descending]')).toHaveText('Click-through');
    await expect(page.getByRole('img', { name: /^Impressions over time/ }).locator('g')).toHaveCount(7);
  });

  test('the download is a CSV of every story, with titles as text', async ({ page }) => {
    await openLive(page);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download as CSV').click()]);
    expect(download.suggestedFilename()).toBe('idlewire-figures.csv');
    expect(readFileSync(await download.path(), 'utf8').split('\n')).toEqual([
      '\uFEFFid,title,impressions,viewable,prefetches,reads,viewable_share,click_through_rate,clicks',
      `${popular},${POPULAR},200,150,0,1,0.7500,0.0050,1`,
      `${clicked},"'=Café <b>prices</b>, ""at last""",100,0,0,10,0.0000,0.1000,10`,
      `${rare},${RARE},1,0,0,1,0.0000,1.0000,1`,
      '',
    ]);
  });

  test('the page is accessible with every section filled', async ({ page, server }) => {
    for (const group of ['assigned', 'picked', 'synthetic']) {
      await post(server, { vitals: { mode: 'naive', group, inp_ms: 1256, long_tasks: 12, index_ms: 12_400 } });
    }
    await openLive(page);
    await expect(page.locator('[data-group=assigned] [data-mode=naive]')).toContainText('1,256 ms');
    await expect(page.locator('[data-live=sources]')).toContainText('3 stories');
    await expectAccessible(page);
  });

  test.describe('and a refusal', () => {
    test.use({ expectedErrors: /401|ERR_CONNECTION|ERR_EMPTY_RESPONSE/ });

    test('the token is asked for once, and does not stay in the address', async ({ page }) => {
      expect((await page.goto('/stats'))?.status()).toBe(401);
      await expect(page.getByText(POPULAR)).toHaveCount(0);
      await expectAccessible(page);
      await page.getByLabel('Token').fill('wrong');
      await page.keyboard.press('Enter');
      await expect(page.getByRole('alert')).toHaveText('That is not the token.');
      await page.getByLabel('Token').fill(TOKEN);
      await page.keyboard.press('Enter');
      await expect(headlines(page)).toHaveCount(3);
      await expect(page).toHaveURL('/stats');
      expect((await page.reload())?.status()).toBe(200);
    });

    test('the page says when the server is away, and catches up when it is back', async ({ page, server }) => {
      await openLive(page);
      await server.stop();
      await expect(page.getByRole('status')).toHaveText('Reconnecting');
      await server.start();
      await post(server, { id: rare });
      await expect(total(page, 'Impressions')).toHaveText('302');
      await expect(page.getByRole('status')).toHaveText('Live');
    });
  });
});
