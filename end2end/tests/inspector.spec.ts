import type { Page } from '@playwright/test';
import { expect, expectAccessible, open, test, waitForMark } from './fixtures.ts';
import { button, cells, inspect, inspector, link, named, saveTrace, see, typeAhead, unfold } from './support/inspector.ts';
import { box, list } from './support/results.ts';
import { items } from './support/stories.ts';

test.use({ serverOptions: '--sample 2000' });

/** The timeline, once any frame that it has asked for is drawn. */
const picture = (page: Page) =>
  inspector(page).locator('canvas').evaluate(async (canvas: HTMLCanvasElement) => {
    await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
  });

async function expectAnswered(page: Page, query: string): Promise<void> {
  await expect(list(page)).toHaveAttribute('data-query', query);
  await expect(list(page)).toHaveAttribute('aria-busy', 'false');
}

/** Whether any WASM that the page has loaded holds this text. */
async function hasLoaded(page: Page, text: string): Promise<boolean> {
  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const bodies = await Promise.all(urls.filter((url) => url.endsWith('.wasm')).map(async (url) => (await page.request.get(url)).body()));
  return bodies.some((body) => body.includes(text));
}

test('the bar opens it beside the page, on what has just happened, and its code loads only then', async ({ page }) => {
  await open(page);
  await waitForMark(page, 'index-ready');
  await expect(page.locator('[data-count=seen]')).not.toHaveText('0');
  await box(page).pressSequentially('the');
  await expectAnswered(page, 'the');
  await expect(inspector(page)).toHaveCount(0);
  expect(await hasLoaded(page, 'Save trace')).toBe(false);

  await page.getByRole('link', { name: 'Inspect', exact: true }).click();
  await expect(inspector(page).locator('[data-index]')).toHaveText('2,000 of 2,000 stories');
  await expect(inspector(page).locator('[data-answered-by]')).toHaveText("The browser's index answered the last search.");
  expect(await hasLoaded(page, 'Save trace')).toBe(true);
  const trace = await saveTrace(page);
  expect([named(trace, 'key').length, named(trace, 'index').length > 0]).toEqual([3, true]);
  const [main, dock] = await Promise.all([page.locator('main').boundingBox(), inspector(page).boundingBox()]);
  expect(main!.x + main!.width).toBeLessThanOrEqual(dock!.x);

  await expect(page).toHaveURL(/inspect=1/);
  await page.getByRole('link', { name: 'Close inspector' }).click();
  await expect(inspector(page)).toHaveCount(0);
  await expect(page).toHaveURL('/?q=the');
});

test('each batch is listed as the server logged it, and its cards say how far they have come', async ({ page, server }) => {
  await inspect(page, '', 'Batches', 'Queues');
  const { card, id } = await see(page, 40);
  await expect(card).toHaveAttribute('data-card-state', 'seen · sent · viewable · prefetched');
  expect(await server.counted('prefetches')).toContain(id);

  const { view, seq, reason, ids } = server.batches().find((batch) => batch.ids.includes(id))!;
  const row = inspector(page).getByRole('listitem').filter({ hasText: `view=${view} seq=${seq} size=${ids.length} reason=${reason}` });
  await expect(row).toContainText('204 stored');
  await expect(row).toContainText(`ids=${ids.join(',')}`);

  const label = () => card.evaluate((element) => getComputedStyle(element, '::after').content);
  expect(await label()).toContain('prefetched');
  await inspector(page).getByRole('checkbox').uncheck();
  expect(await label()).toBe('none');
});

test('older batches can be paged through', async ({ page }) => {
  await inspect(page, 'mode=naive', 'Batches');
  await see(page, 40);
  await see(page, 80);
  await expect(button(page, 'Older')).toBeEnabled();
  const rows = inspector(page).getByRole('listitem');
  await expect(rows).toHaveCount(5);
  const seqs = async () => (await rows.allTextContents()).map((text) => Number(/seq=(\d+)/.exec(text)![1]));
  await button(page, 'Older').click();
  const older = await seqs();
  await button(page, 'Newer').click();
  expect(Math.min(...(await seqs()))).toBeGreaterThan(older[0]);
});

test('the saved trace holds each kind of work in its lane, and each key with its times', async ({ page }) => {
  await inspect(page);
  await waitForMark(page, 'index-ready');
  await expect((await see(page, 0)).card).toHaveAttribute('data-card-state', /sent.*prefetched/);
  await box(page).pressSequentially('the');
  await expectAnswered(page, 'the');
  await expect(inspector(page).locator('[data-readout]')).toHaveText(/^Last key waited .* painted after/);

  const trace = await saveTrace(page);
  const work = trace.map(({ cat, name }) => `${cat}: ${name.split(' ')[0]}`);
  const expected = ['input: input', 'observer: observer', 'user-visible: search', 'background: index', 'idle: beacon'];
  expect(work).toEqual(expect.arrayContaining([...expected, 'network: POST', 'network: prefetch', 'network: archive']));
  expect(named(trace, 'key').map(({ args }) => args.to_paint_ms! >= args.delay_ms!)).toEqual([true, true, true]);
});

test('a paused timeline stays as it was, and can be zoomed and moved', async ({ page }) => {
  await inspect(page);
  await waitForMark(page, 'index-ready');
  await button(page, 'Pause').click();
  await expect(inspector(page).locator('[data-motion]')).toHaveText('Paused · 2 s');
  await see(page, 0);
  const paused = await picture(page);
  await box(page).pressSequentially('a');
  await expect(cells(page, 'Worst key delay').last()).toHaveText(/ms$/);
  expect(await picture(page)).toBe(paused);

  await button(page, 'Zoom in').click();
  await expect(inspector(page).locator('[data-motion]')).toHaveText('Paused · 1 s');
  await expect.poll(() => picture(page)).not.toBe(paused);
  const zoomed = await picture(page);
  await inspector(page).locator('canvas').press('ArrowLeft');
  await expect.poll(() => picture(page)).not.toBe(zoomed);

  expect(named(await saveTrace(page), 'key')).toHaveLength(0);
  await button(page, 'Resume').click();
  expect(named(await saveTrace(page), 'key')).toHaveLength(1);
});

test('a pointer names the work under it, and zooms and drags the timeline', async ({ page }) => {
  await inspect(page, 'mode=naive&slow=1');
  await waitForMark(page, 'index-ready');
  await box(page).pressSequentially('a');
  await expectAnswered(page, 'a');
  const [motion, readout] = ['[data-motion]', '[data-readout]'].map((hook) => inspector(page).locator(hook));
  await expect(motion).toContainText('Held');
  await button(page, 'Pause').click();
  await expect(motion).toContainText('Paused');

  // Along the input lane, which is the first below the keys.
  const canvas = (await inspector(page).locator('canvas').boundingBox())!;
  let x = canvas.x + canvas.width;
  while (x > canvas.x && !(await readout.textContent())!.startsWith('search')) await page.mouse.move((x -= 15), canvas.y + 95);
  await expect(readout).toHaveText(/^search · [\d,]+ ms, a long task$/);

  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await expect(motion).toHaveText('Paused · 1 s');
  const zoomed = await picture(page);
  await page.mouse.down();
  await page.mouse.move(x - 100, canvas.y + 95, { steps: 4 });
  await page.mouse.up();
  expect(await picture(page)).not.toBe(zoomed);
});

test('the scoreboard keeps the naive run beside the scheduled one, and stores no id', async ({ page, server }) => {
  await inspect(page, 'slow=1');
  await link(page, '1. Naive').click();
  await expect(link(page, '1. Naive')).toHaveAttribute('aria-current', 'true');
  await waitForMark(page, 'index-ready');
  await see(page, 0);
  await typeAhead(page, 'the');
  await expectAnswered(page, 'the');
  const searches = named(await saveTrace(page), 'search');
  expect(searches.slice(0, 3).map(({ cat, args }) => [cat, args.long])).toEqual(Array.from({ length: 3 }, () => ['input', true]));

  await link(page, 'Run it in scheduled mode').click();
  await expect(link(page, '2. Scheduled')).toHaveAttribute('aria-current', 'true');
  await expect(cells(page, 'Worst key delay')).toHaveText([/^[\d,]{3,} ms$/, 'no key yet']);
  // One for each headline, and the last, with the view's vitals.
  const [beacons, headlines] = (await cells(page, 'Beacons').first().innerText()).match(/\d+/g)!.map(Number);
  expect([beacons - headlines, headlines > 0]).toEqual([1, true]);

  const stored = await page.evaluate(() => JSON.stringify(sessionStorage));
  expect(stored).toContain('naive');
  const ids = server.batches().flatMap(({ view, ids: seen }) => [view, ...seen]);
  expect(ids).not.toEqual([]);
  expect(ids.filter((id) => stored.includes(id))).toEqual([]);
});

test('it says what a browser cannot measure, and works with storage blocked', async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(PerformanceObserver, 'supportedEntryTypes', { value: ['mark', 'resource'] });
    Object.defineProperty(window, 'sessionStorage', {
      get() {
        throw new DOMException('blocked', 'SecurityError');
      },
    });
  });
  await inspect(page, '', 'Queues');
  await expect(cells(page, 'Event Timing')).toHaveText('missing, so the next frame');
  await expect(cells(page, 'Long Tasks')).toHaveText('missing, so our script only');
  await box(page).pressSequentially('a');
  await expect(inspector(page).locator('[data-readout]')).toContainText('painted after');
});

test('on a phone it is a sheet that leaves the page usable, and folds away', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await inspect(page);
  const top = async () => (await inspector(page).boundingBox())!.y;
  const search = (await box(page).boundingBox())!;
  expect(await top()).toBeGreaterThan(Math.max(search.y + search.height, 0.4 * 740));
  await box(page).click();
  await page.keyboard.type('the');
  await expectAnswered(page, 'the');
  await button(page, 'Hide').click();
  expect(await top()).toBeGreaterThan(0.8 * 740);
  await button(page, 'Show').click();
  await expect(inspector(page).locator('canvas')).toBeInViewport();
});

test('a card behind the sheet is not counted until the sheet is folded away', async ({ page, server }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await inspect(page);
  const card = page.locator('.top [data-article-id]').nth(3);
  const id = await card.getAttribute('data-article-id');
  const sheet = (await inspector(page).boundingBox())!;
  await card.evaluate((element, top) => scrollBy(0, element.getBoundingClientRect().top - top), sheet.y - 10);
  await expect(page.locator('.top [data-article-id]').nth(2)).toHaveAttribute('data-card-state', /sent.*viewable/);
  expect(await server.counted()).not.toContain(id);
  await button(page, 'Hide').click();
  await expect.poll(() => server.counted()).toContain(id);
});

test('nothing shifts as it opens and fills, and it is accessible', async ({ page, server }) => {
  await inspect(page, 'mode=naive', 'Batches');
  await see(page, 0);
  await inspector(page).getByRole('region', { name: 'Batches' }).scrollIntoViewIfNeeded();
  const { id } = await see(page, 6);
  await expect.poll(() => server.counted()).toContain(id);
  await expect(inspector(page).getByRole('listitem').first()).toContainText('204 stored');
  const shifts = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    const entries = observer.takeRecords() as unknown as { sources: { node?: Node }[] }[];
    return entries.flatMap(({ sources }) => sources.map(({ node }) => node?.textContent?.slice(0, 60)));
  });
  expect(shifts).toEqual([]);
  await unfold(page, 'Experiments');
  await unfold(page, 'Queues');
  await expectAccessible(page);
});

test.describe('with a feed', () => {
  test.use({ serverOptions: '', feed: { items: items(['Harbour opens', 'Ferry returns', 'Harbour closes']) } });

  test('readers download none of it', async ({ page }) => {
    await open(page);
    await waitForMark(page, 'index-ready');
    for (const text of ['Save trace', 'idlewire:scoreboard', 'banner (synthetic)']) expect(await hasLoaded(page, text), text).toBe(false);
  });

  test("it watches a publisher's page too", async ({ page }) => {
    await inspect(page);
    await expect(inspector(page).locator('[data-index]')).toHaveText('3 of 3 stories');
    await expect(cells(page, 'Beacons').last()).toHaveText(/for 3 seen$/);
  });
});
