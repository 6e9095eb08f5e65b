import type { Page, Route } from '@playwright/test';
import { expect, hasMark, open, test, waitForMark } from './fixtures.ts';
import { box, expectResults, list, watchSearches } from './support/results.ts';
import { ShapedLink } from './support/link.ts';
import { items, matching } from './support/stories.ts';

const titles = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n} of ${(n * 7919).toString(36)}`);

/** The size of each file of the archive that the page receives, before compression. */
function watchArchive(page: Page) {
  const sizes: Promise<number>[] = [];
  page.on('requestfinished', (request) => {
    if (request.url().includes('/archive/')) sizes.push(request.response().then(async (response) => (await response!.body()).length));
  });
  return async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

const CHUNK = /\/archive\/(?!manifest)/;
const idle = (page: Page) => page.evaluate(() => new Promise((done) => requestIdleCallback(() => requestIdleCallback(done))));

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
  const asked = watchSearches(page);
  // The server answers until the download is past its deadline, which is well short of the index's.
  await expect(async () => {
    asked.length = 0;
    await box(page).fill((await box(page).inputValue()) === 'river' ? 'ferry' : 'river');
    await expect(list(page)).toHaveAttribute('data-query', await box(page).inputValue());
    await page.evaluate('advance(110)');
    expect(asked).toEqual([]);
  }).toPass({ intervals: [1000] });
  for (const query of ['volcano', 'e th']) {
    await box(page).fill(query);
    await expect(list(page)).toHaveAttribute('data-query', query);
    await expect(list(page)).toHaveAttribute('data-total', String(matching(stories, query).length));
    await expect(list(page).locator('[data-article-id]').first()).toHaveAttribute('data-article-id', matching(stories, query)[0]);
  }
  expect(asked).toEqual([]);
  expect(await hasMark(page, 'index-ready')).toBe(false);
  await page.evaluate('release()');
  await waitForMark(page, 'index-ready');
  await box(page).fill('volcano');
  await expectResults(page, 'volcano', matching(stories, 'volcano'));
});

test.describe("with a publisher's long archive", () => {
  test.use({ feed: { items: items(titles(20_000, 'Item')) } });

  test('a reader downloads little of it until the box is focused', async ({ page, server }) => {
    const received = watchArchive(page);
    await open(page);
    await expect.poll(() => server.counted('prefetches')).not.toEqual([]);
    await expect.poll(received).toBeGreaterThan(100_000);
    await idle(page);
    expect(await received()).toBeLessThanOrEqual(256 * 1024);
    expect(await hasMark(page, 'index-ready')).toBe(false);
    await box(page).focus();
    await waitForMark(page, 'index-ready');
    expect(await received()).toBeGreaterThan(256 * 1024);
  });

  test('under Save-Data the search loads only on focus, the server answers, and none of the archive comes', async ({ page, server }) => {
    await page.setExtraHTTPHeaders({ 'Save-Data': 'on' });
    const urls: string[] = [];
    page.on('request', (request) => urls.push(request.url()));
    await open(page);
    await expect.poll(() => server.counted()).not.toEqual([]);
    await idle(page);
    expect(urls.filter((url) => url.includes('search'))).toEqual([]);
    await box(page).fill('1999');
    await expectResults(page, '1999', matching(server.stories(), '1999'));
    expect(urls.filter((url) => url.includes('/archive/'))).toEqual([]);
  });

  test('the server answers each key and stale requests are cancelled, until the archive takes over unseen', async ({ page, server }) => {
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route(CHUNK, (route) => held.then(() => route.continue()));
    await page.route('**/api/search?q=19&*', () => {});
    await open(page);
    await box(page).fill('1');
    await expectResults(page, '1', matching(server.stories(), '1'));
    await Promise.all([page.waitForRequest('**/api/search?q=19&*'), box(page).press('9')]);
    await expect(list(page)).toHaveAttribute('aria-busy', 'true');
    await Promise.all([page.waitForEvent('requestfailed', (request) => request.url().includes('q=19&')), box(page).press('9')]);
    await expectResults(page, '199', matching(server.stories(), '199'));

    const first = list(page).getByRole('link').first();
    await first.focus();
    const asked = watchSearches(page);
    release();
    await waitForMark(page, 'index-ready');
    await expect(first).toBeFocused();
    await box(page).fill('1999');
    await expectResults(page, '1999', matching(server.stories(), '1999'));
    expect(asked).toEqual([]);
  });

  test('a stale answer that is on its way is let arrive, so its connection stays open', async ({ page }) => {
    await page.route(CHUNK, () => {});
    const stale = Promise.withResolvers<Route>();
    await page.route('**/api/search?q=19&*', stale.resolve);
    await open(page);
    await box(page).fill('1');
    await expect(list(page)).toHaveAttribute('data-query', '1');
    // With the clock held, the wait before a request is cancelled never ends.
    await page.evaluate(() => ((time) => void (performance.now = () => time))(performance.now()));
    await box(page).press('9');
    const route = await stale.promise;
    await box(page).press('9');
    await expect(list(page)).toHaveAttribute('data-query', '199');
    await route.continue();
    expect((await route.request().response())?.status()).toBe(200);
    await expect(list(page)).toHaveAttribute('data-query', '199');
  });

  test('a returning reader fetches only what a new story changed', async ({ page, server }) => {
    const link = await ShapedLink.open(server.url);
    for (const round of [0, 1]) {
      link.archiveBytes = 0;
      await open(page, link.url);
      await box(page).focus();
      await waitForMark(page, 'index-ready');
      if (round === 0) await server.publish(items(['Fresh news', ...titles(20_000, 'Item')]));
      expect(link.archiveBytes < 30_000, `${link.archiveBytes} bytes`).toBe(round === 1);
    }
    link.close();
  });

  test('an open page offers new stories without moving, and searches them', async ({ page, server }) => {
    await open(page);
    await box(page).focus();
    await waitForMark(page, 'index-ready');
    await page.mouse.wheel(0, 900);
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(900);
    const fresh = items(titles(3, 'Fresh')).map((item) => ({ ...item, date_published: '2026-01-01T00:00:00Z' }));
    await server.publish([...fresh, ...items(titles(20_000, 'Item'))]);
    const notice = page.getByRole('link', { name: '3 new stories' });
    await expect(notice).toBeVisible();
    expect(await page.evaluate(() => scrollY)).toBe(900);
    await box(page).fill('fresh');
    await expect(list(page)).toHaveAttribute('data-total', '3');
    await notice.click();
    await expect(page.locator('.front [data-article-id]').first()).toContainText('Fresh');
  });

  test("an earlier edition's answer is not shown as final", async ({ page, server }) => {
    await open(page);
    await box(page).fill('fresh');
    await expectResults(page, 'fresh', []);
    await page.route(/\/api\/search|\/archive\//, () => {});
    await server.publish(items(['Fresh news', ...titles(20_000, 'Item')]));
    await Promise.all([page.waitForRequest('**/api/search*'), box(page).press('Enter')]);
    expect(await list(page).getAttribute('aria-busy')).toBe('true');
  });

  test('a page from two editions ago still searches, opens articles and reports', async ({ page, server }) => {
    await open(page);
    for (const count of [1, 2]) await server.publish(items([...titles(count, 'Fresh'), ...titles(20_000, 'Item')]));
    await box(page).fill('fresh');
    await expect(list(page)).toHaveAttribute('data-total', '2');
    await box(page).fill('item 19999');
    await list(page).getByRole('link', { name: 'Item 19999 of' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toContainText('Item 19999');
    await expect.poll(() => server.counted('reads')).toEqual([page.url().split('/').at(-1)]);
  });

  test.describe('and a failing side', () => {
    test.use({ expectedErrors: /503/ });

    for (const [fault, spoil] of Object.entries({ damaged: { body: 'Sign in to the Wi-Fi' }, refused: { status: 503 } })) {
      test(`chunks are ${fault}: the server answers, and they are fetched again`, async ({ page, server }) => {
        await page.route(CHUNK, (route) => route.fulfill(spoil));
        await open(page);
        await Promise.all([page.waitForResponse(CHUNK), box(page).focus()]);
        await page.keyboard.type('999\n');
        await expectResults(page, '999', matching(server.stories(), '999'));
        await page.unrouteAll();
        await waitForMark(page, 'index-ready');
      });
    }

    test('the server hangs: the archive answers', async ({ page, server }) => {
      await page.route('**/api/search*', () => {});
      await open(page);
      await box(page).fill('999');
      await expectResults(page, '999', matching(server.stories(), '999'));
    });

    test('both fail: the list says that it is incomplete until one is back', async ({ page, server }) => {
      await page.route(/\/api\/search|\/archive\//, (route) => route.fulfill({ status: 503 }));
      await open(page);
      await box(page).fill('999');
      await expect(page.getByRole('status')).toContainText('incomplete');
      await expect(list(page)).toHaveAttribute('aria-busy', 'true');
      await expect(page.getByRole('progressbar')).toBeVisible();
      await page.unrouteAll();
      await expectResults(page, '999', matching(server.stories(), '999'));
      await expect(page.getByRole('progressbar')).toBeHidden();
    });

    test("the server's own list says so too when it cannot grow, and its link still works", async ({ page }) => {
      await page.route(/\/api\/search|\/archive\//, (route) => route.fulfill({ status: 503 }));
      await open(page, '/?q=item');
      const more = page.getByRole('link', { name: 'More results' });
      await more.scrollIntoViewIfNeeded();
      await expect(page.getByRole('status')).toContainText('incomplete');
      await more.click();
      await expect(page).toHaveURL('/?q=item&page=2');
    });
  });
});

test.describe('over a slow link', () => {
  test.use({ serverOptions: '--sample 40000' });

  test('the server answers, and the download stops at 1 MiB', async ({ page, server }) => {
    const link = await ShapedLink.open(server.url, { archiveBitsPerSecond: 1_600_000 });
    await open(page, link.url);
    await box(page).fill('volcano');
    await expectResults(page, 'volcano', matching(server.stories(), 'volcano'));
    await expect.poll(() => link.archiveBytes).toBeGreaterThan(100_000);
    await expect.poll(() => link.quietMs(), { timeout: 30_000 }).toBeGreaterThan(3000);
    expect(link.archiveBytes).toBeLessThanOrEqual(1024 * 1024);
    expect(await hasMark(page, 'index-ready')).toBe(false);
    link.close();
  });
});
