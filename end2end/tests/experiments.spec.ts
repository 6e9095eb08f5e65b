import type { Page } from '@playwright/test';
import { expect, expectAccessible, hasMark, open, test, waitForMark } from './fixtures.ts';
import { button, cells, inspect, inspector, link, named, saveTrace, see, unfold } from './support/inspector.ts';
import { box, expectResults, list } from './support/results.ts';
import { items, matching } from './support/stories.ts';

test.use({ serverOptions: '--sample 2000' });

const outcome = (page: Page) => inspector(page).locator('[data-outcome]');
const run = (page: Page, query: string) => inspect(page, `experiment=${query}`);

test('slow search: shorter slices cut the same work into more pieces, beside the forecast', async ({ page }) => {
  await run(page, 'slow-search');
  await waitForMark(page, 'index-ready');
  // The empty box was searched again as the archive arrived.
  let [text, earlier] = ['', named(await saveTrace(page), 'search').length];
  // A busy machine can only add slices to these.
  for (const [column, [label, fewest]] of ([['No slices', 1], ['40 ms', 6], ['16 ms', 14], ['5 ms', 38]] as const).entries()) {
    await link(page, label).click();
    await expect(cells(page, 'Model').nth(column)).toHaveText('–');
    await box(page).press('e');
    text += 'e';
    await expect(list(page)).toHaveAttribute('data-query', text);
    await expect(list(page)).toHaveAttribute('aria-busy', 'false');
    await expect(cells(page, 'Measured').nth(column)).toHaveText(/^\d+ \/ \d+$/);
    await expect(cells(page, 'Model').nth(column)).toHaveText('0 / 0');

    const slices = named(await saveTrace(page), 'search').slice(earlier);
    earlier += slices.length;
    if (fewest === 1) expect(slices.map(({ args }) => args.long)).toEqual([true]);
    expect(slices.length, label).toBeGreaterThanOrEqual(fewest);
  }
  await page.reload();
  await expect(link(page, '5 ms')).toHaveAttribute('aria-current', 'true');
});

test('busy on load: ranked, the hero comes first; all at once, it comes last in one long task', async ({ page }) => {
  const synthetic = async () => (await saveTrace(page)).filter(({ name }) => name.endsWith('(synthetic)'));
  await run(page, 'busy-load');
  await expect(outcome(page).locator('b')).toHaveText(['hero', 'list', 'index', 'analytics']);
  const lanes = (await synthetic()).map(({ cat }) => cat);
  expect([...new Set(lanes)]).toEqual(['user-blocking', 'user-visible', 'background', 'idle']);
  expect(lanes.length).toBeGreaterThan(60);

  await link(page, 'All at once (naive)').click();
  await expect(outcome(page).locator('b')).toHaveText(['analytics', 'index', 'list', 'hero']);
  expect((await synthetic()).map(({ args }) => args.long)).toEqual([true]);
});

test('busy on load: the real hero waits for its job, and so does a real tap', async ({ page }) => {
  await run(page, 'busy-load&mode=naive');
  const hero = page.locator('.top [data-article-id] a').first();
  await expect(outcome(page).locator('b').last()).toHaveText('hero');
  await expect(hero).toBeVisible();
  const whileWaiting = hero.evaluate(
    (element) =>
      new Promise((resolve) => {
        new MutationObserver(() => resolve(getComputedStyle(element).visibility)).observe(element.closest('[data-awaits]')!, { attributes: true });
      }),
  );
  await expect(hero).toBeVisible();
  await button(page, 'Tap while it loads').click();
  expect(await whileWaiting).toBe('hidden');
  await expect(inspector(page).locator('[data-first-tap]')).toHaveText(/^The first tap waited [\d.]+ ms\.$/);
  await expect(hero).toBeVisible();
});

test('the first key starts the index of 100,000 sample stories, whose articles open', async ({ page, server }) => {
  test.slow();
  await run(page, 'build-index');
  await expect(outcome(page)).toHaveText('The archive is here. Type now.', { timeout: 90_000 });
  await box(page).pressSequentially('the');
  await expect(outcome(page)).toHaveText('Index: 100,000 of 100,000 stories.', { timeout: 60_000 });
  const trace = await saveTrace(page);
  expect(named(trace, 'index').length).toBeGreaterThan(1);
  expect(named(trace, 'index')[0].ts).toBeGreaterThan(named(trace, 'key')[0].ts);
  expect((await server.stats()).batches).toBe(0);

  const { stories } = await (await page.request.get('/sample/100000/api/search?q=the&sort=newest&first=50000&count=1')).json();
  await open(page, `/a/${stories[0].id}`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(stories[0].title);
  await expect(page.getByText('every story is fiction').first()).toBeVisible();
  const [answer] = await Promise.all([page.waitForResponse('**/i'), page.locator('[data-article-id]').last().scrollIntoViewIfNeeded()]);
  expect(new URL(answer.url()).pathname).toBe('/sample/100000/i');
});

test('no idle time: batches leave on their timeout until the animation stops', async ({ page, server }) => {
  const reasonFor = (id: string) => server.batches().find(({ ids }) => ids.includes(id))?.reason;
  await run(page, 'no-idle');
  const { id } = await see(page, 40);
  await expect.poll(() => reasonFor(id)).toBe('timeout');
  await expect(outcome(page)).toHaveText(/^[1-9].* on the timeout, 0 in idle time\.$/);

  await link(page, 'Animation off').click();
  const later = await see(page, 120);
  await expect.poll(() => reasonFor(later.id)).toBe('idle');
});

test('with reduced motion the animation stands still', async ({ page }) => {
  await run(page, 'no-idle');
  const marker = page.locator('.synthetic-load i');
  await expect(marker).not.toHaveCSS('translate', 'none');
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect(marker).toHaveCSS('translate', 'none');
});

test('runaway banner: the index starves and search scans, until the banner is demoted', async ({ page, server }) => {
  const expected = matching(server.stories(), 'the');
  await run(page, 'runaway-banner');
  await unfold(page, 'Queues');
  // Until the archive is here, the server answers.
  await expect(outcome(page)).toHaveText('Index: 0 of 2,000 stories.');
  await box(page).fill('the');
  await expectResults(page, 'the', expected);
  // A thousand of the banner's slices outlast the deadline that the index would otherwise have.
  await expect(cells(page, 'user-blocking').last()).toHaveText(/^\d,\d{3}$/, { timeout: 40_000 });
  await expect(outcome(page)).toHaveText('Index: 0 of 2,000 stories. The last search scanned.');
  expect(await hasMark(page, 'index-ready')).toBe(false);

  await link(page, 'Demote banner').click();
  await waitForMark(page, 'index-ready');
  await box(page).fill('the ');
  await expectResults(page, 'the ', expected);
  await expect(outcome(page)).toHaveText('Index: 2,000 of 2,000 stories. The last search used it.');
});

test('runaway banner: with a deadline the index finishes while the banner runs on', async ({ page }) => {
  await run(page, 'runaway-banner');
  await link(page, 'Index deadline').click();
  await expect(outcome(page)).toHaveText('Index: 2,000 of 2,000 stories.');
  const trace = await saveTrace(page);
  const [index, banner] = [named(trace, 'index'), named(trace, 'banner (synthetic)')];
  expect([...new Set(index.map(({ args }) => args.promoted))]).toEqual([true]);
  expect([...new Set(banner.map(({ cat }) => cat))]).toEqual(['user-blocking']);
  expect(banner.at(-1)!.ts).toBeGreaterThan(index.at(-1)!.ts);
});

test('older browser: the stand-ins count, prefetch and search', async ({ page, server }) => {
  const apis = ['scheduler.postTask', 'scheduler.yield', 'requestIdleCallback'];
  await inspect(page, '', 'Experiments', 'Queues');
  for (const api of apis) await expect(cells(page, api)).toHaveText('native');
  await link(page, 'Older browser').click();
  await expect(outcome(page)).toBeVisible();
  await unfold(page, 'Queues');
  for (const api of apis) await expect(cells(page, api)).toContainText('missing');
  expect(await page.evaluate('[typeof scheduler, typeof requestIdleCallback]')).toEqual(['undefined', 'undefined']);

  const { id } = await see(page, 40);
  await expect.poll(() => server.counted()).toContain(id);
  await expect.poll(() => server.counted('prefetches')).toContain(id);
  await box(page).fill('the');
  await expectResults(page, 'the', matching(server.stories(), 'the'));
});

for (const mode of ['scheduled', 'naive']) {
  test(`Save-Data, ${mode}: impressions go on and prefetches stop`, async ({ page, server }) => {
    await run(page, `save-data&mode=${mode}`);
    const { card, id } = await see(page, 40);
    await expect(card).toHaveAttribute('data-card-state', 'seen · sent · viewable');
    // A later batch is stored, so the prefetch has had its turn.
    await see(page, 80);
    await expect.poll(() => server.counted('viewable')).toContain(id);
    expect(await server.counted('prefetches')).toEqual([]);
    await expect(outcome(page)).toHaveText(/^[1-9]\d* headlines seen, 0 prefetched\.$/);
  });
}

test('server unreachable: batches wait, and each is counted once when it can be reached', async ({ page, server }) => {
  await run(page, 'unreachable');
  const { card } = await see(page, 0);
  await see(page, 40);
  await expect(inspector(page).getByText(/not reached, will retry \(try \d\)/).first()).toBeAttached();
  await expect(card).toHaveAttribute('data-card-state', /queued/);
  expect(server.batches()).toEqual([]);

  await link(page, 'Reconnect').click();
  await expect(outcome(page)).toHaveText(/^0 batches waiting/);
  await expect(page.locator('[data-card-state*=queued]')).toHaveCount(0);
  const seen = await page.locator('[data-card-state]').evaluateAll((cards) => cards.map((each) => each.dataset.articleId!));
  expect(await server.counted()).toEqual(seen.toSorted());
});

const NAMES = ['slow-search', 'busy-load', 'no-idle', 'runaway-banner', 'older-browser', 'save-data', 'unreachable'];

test.describe('with a feed', () => {
  test.use({ serverOptions: '', feed: { items: items(['Harbour opens', 'Ferry returns', 'Harbour closes']) } });

  for (const name of NAMES) {
    test(`${name} is labelled, is accessible, and reports its view as synthetic`, async ({ page }) => {
      await run(page, name);
      await expect(inspector(page).locator(`[data-experiment=${name}]`)).toBeVisible();
      await expect(inspector(page).getByText('Synthetic', { exact: true })).toBeVisible();
      await box(page).fill('harbour');
      await expect(list(page)).toHaveAttribute('data-total', '2');
      // The checker would otherwise share the main thread with a load that never ends.
      for (const relief of ['Animation off', 'Demote banner', 'Reconnect']) {
        if (await link(page, relief).isVisible()) await link(page, relief).click();
      }
      await expectAccessible(page);

      // A view's report leaves with its last batch, which stays saved since sendBeacon gives no answer.
      await page.goto('/model');
      await expect.poll(() => page.evaluate(() => Object.values(localStorage).join())).toContain('"group":"synthetic"');
    });
  }

  test('an address that names no experiment says so, and runs none', async ({ page }) => {
    await run(page, '<b>fast');
    await expect(inspector(page).getByRole('alert')).toHaveText('The address names no experiment. Choose one below.');
    await expect(inspector(page).getByText('No synthetic load')).toBeVisible();
  });
});
