import type { Page } from '@playwright/test';
import { expect, hasMark, open, test, waitForMark } from './fixtures.ts';
import { box, expectResults, list } from './support/results.ts';
import { items, matching } from './support/stories.ts';

const titles = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n} of ${(n * 7919).toString(36)}`);

/** The size of each chunk that the page fetches, before compression. */
function watchChunks(page: Page) {
  const sizes: Promise<number>[] = [];
  page.on('response', (response) => {
    if (response.url().includes('/archive/')) sizes.push(response.body().then((body) => body.length));
  });
  return sizes;
}

test('results are right while the index is still being built', async ({ page, server }) => {
  const stories = server.stories();
  // Background wakes and the clock are held, so the index gets no turn and no deadline passes until each is let go.
  await page.addInitScript(() => {
    const post = scheduler.postTask.bind(scheduler);
    const now = performance.now.bind(performance);
    const held: (() => void)[] = [];
    let time: number | undefined = 0;
    performance.now = () => time ?? now();
    scheduler.postTask = (task: () => void, options?: SchedulerPostTaskOptions) => {
      const isHeld = options?.priority === 'background' && time !== undefined;
      return isHeld ? new Promise<void>((go) => held.push(go)).then(task) : post(task, options);
    };
    Object.assign(window, {
      advance: (ms: number) => (time! += ms),
      release: () => ((time = undefined), held.forEach((go) => go())),
    });
  });
  await open(page);
  // Past the download's deadline, and well short of the index's.
  await page.evaluate('advance(200)');
  for (const query of ['volcano', 'e th']) {
    await box(page).fill(query);
    await expectResults(page, query, matching(stories, query));
  }
  expect(await hasMark(page, 'index-ready')).toBe(false);
  await page.evaluate('release()');
  await waitForMark(page, 'index-ready');
  await box(page).fill('volcano');
  await expectResults(page, 'volcano', matching(stories, 'volcano'));
});

test.describe("with a publisher's long archive", () => {
  test.use({ feed: { items: items(titles(20_000, 'Item')) } });

  test('a reader downloads one small chunk until the box is focused', async ({ page, server }) => {
    const sizes = watchChunks(page);
    await open(page);
    await expect.poll(() => server.counted('prefetches')).not.toEqual([]);
    expect(sizes).toHaveLength(1);
    expect(await sizes[0]).toBeLessThanOrEqual(256 * 1024);
    expect(await hasMark(page, 'index-ready')).toBe(false);
    await box(page).focus();
    await waitForMark(page, 'index-ready');
    expect(sizes.length).toBeGreaterThan(1);
  });

  test('under Save-Data none of it comes until the reader searches', async ({ page, server }) => {
    await page.setExtraHTTPHeaders({ 'Save-Data': 'on' });
    const sizes = watchChunks(page);
    await open(page);
    await expect.poll(() => server.counted('viewable')).not.toEqual([]);
    expect(sizes).toEqual([]);
    await box(page).fill('1999');
    await expectResults(page, '1999', matching(server.stories(), '1999'));
  });

  test('a damaged chunk is fetched again, and until then the list says that it is incomplete', async ({ page, server }) => {
    await page.route('**/archive/*/1', (route) => route.fulfill({ body: 'Sign in to the Wi-Fi' }));
    await open(page);
    await box(page).fill('999');
    await expect(page.getByRole('status')).toContainText('incomplete');
    await expect(list(page)).toHaveAttribute('aria-busy', 'true');
    await expect(page.getByRole('progressbar')).toBeVisible();
    await page.unrouteAll();
    await expectResults(page, '999', matching(server.stories(), '999'));
    await expect(page.getByRole('progressbar')).toBeHidden();
  });

  test("the server's own list says so too, when it cannot grow", async ({ page }) => {
    await page.route('**/archive/*/1', (route) => route.fulfill({ body: '' }));
    await open(page, '/?q=item');
    const more = page.getByRole('link', { name: 'More results' });
    await more.scrollIntoViewIfNeeded();
    await expect(page.getByRole('status')).toContainText('incomplete');
    await more.click();
    await expect(page).toHaveURL('/?q=item&page=2');
  });

  test('a result keeps the focus while later chunks add to the list', async ({ page, server }) => {
    await page.route('**/archive/*/1', (route) => route.fulfill({ body: '' }));
    await open(page);
    await box(page).fill('999');
    const first = list(page).getByRole('link').first();
    await expect(page.getByRole('status')).toContainText('incomplete');
    await first.focus();
    await page.unrouteAll();
    await expectResults(page, '999', matching(server.stories(), '999'));
    await expect(first).toBeFocused();
  });

  test('a page from two editions ago still searches, opens articles and reports', async ({ page, server }) => {
    await open(page);
    const editions = () => server.log.filter((line) => line.includes('new edition')).length;
    for (const count of [1, 2]) {
      server.writeFeed(items(titles(count, 'Fresh')));
      await expect.poll(editions).toBe(count);
    }
    await box(page).fill('fresh');
    await expect(list(page)).toHaveAttribute('data-total', '2');
    await box(page).fill('item 19999');
    await list(page).getByRole('link', { name: 'Item 19999 of' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toContainText('Item 19999');
    await expect.poll(() => server.counted('reads')).toEqual([page.url().split('/').at(-1)]);
  });
});
