import type { Page } from '@playwright/test';
import { expect, expectAccessible, test, waitForMark } from './fixtures.ts';
import { inspect, named, saveTrace, see } from './support/inspector.ts';
import { box, expectResults } from './support/results.ts';
import { items, matching } from './support/stories.ts';

test.use({ serverOptions: '--sample 2000' });

const row = (page: Page, name: string) => page.getByRole('row').filter({ has: page.getByRole('rowheader', { name }) }).getByRole('cell');

/** The first number in each mode's cell. */
async function figures(page: Page, name: string): Promise<Record<string, number>> {
  const [naive, debounce, worker, scheduled] = (await row(page, name).allInnerTexts()).map(Number.parseFloat);
  return { naive, debounce, worker, scheduled };
}

/** Presses real keys at the script's pace, whether or not the page keeps up, and gives the worst delay. */
async function typeLikeTheScript(page: Page, mode: string): Promise<number> {
  await inspect(page, `mode=${mode}&slow=1`);
  await waitForMark(page, 'index-ready');
  await box(page).focus();
  const session = await page.context().newCDPSession(page);
  const press = async (key: string, place: number) => {
    await new Promise((resolve) => setTimeout(resolve, 120 * place + (place > 3 ? 100 : 0)));
    await session.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
  };
  await Promise.all('the harbour'.split('').map(press));
  return Math.max(...named(await saveTrace(page), 'key').map(({ args }) => args.delay_ms!));
}

test('one press plays every mode, counts nothing, and agrees with real keys', async ({ page, server }) => {
  test.slow();
  await page.goto('/compare?stories=1000&cost=240');
  await page.getByRole('button', { name: 'Run all four' }).click();
  for (const mode of ['1 of 4: Naive', '2 of 4: Debounce', '3 of 4: Worker', '4 of 4: Scheduled']) {
    await expect(page.getByRole('complementary', { name: 'Comparison' })).toContainText(`${mode} · replayed input`);
  }
  await expect(page.getByRole('columnheader')).toHaveText(['Naive', 'Debounce', 'Worker', 'Scheduled']);
  await expect(page).toHaveURL('/compare?stories=1000&cost=240');
  await expect(page.getByText('Replayed input, on 1,000 sample stories, a synthetic 240 ms in each search.')).toBeVisible();
  await expect(page.locator('canvas')).toHaveCount(4);
  await expect(row(page, 'Answered by')).toHaveText(Array(4).fill('the index'));
  await expect(page.locator('[data-worker]')).toHaveText(/ms to start, [\d.]+ MB of memory, \d+ messages/);
  for (const name of ['input delay, taps', 'Time to results', 'Observer time']) await expect(row(page, name)).toHaveText(Array(4).fill(/^[\d.]+ ms$/));
  await expect(row(page, 'Beacons').first()).toHaveText(/^([1-9]\d+) for \1 seen$/);
  const [beacons, long, wasted] = await Promise.all(['Beacons', 'Long tasks', 'thrown away'].map((name) => figures(page, name)));
  expect(beacons.scheduled).toBeLessThan(beacons.naive);
  expect([long.naive >= 11, long.debounce >= 1, wasted.scheduled > 0, wasted.worker > 0]).toEqual([true, true, true, true]);
  expect(await server.stats()).toMatchObject({ batches: 0, impressions: 0, articles: [] });
  const replayed = await figures(page, 'input delay, keys');
  await expectAccessible(page);

  // In naive mode the delay is the synthetic cost, which goes by the clock, so a slow machine moves both alike.
  const real = { naive: await typeLikeTheScript(page, 'naive'), scheduled: await typeLikeTheScript(page, 'scheduled') };
  test.info().annotations.push({ type: 'worst key delay', description: JSON.stringify({ real, replayed }) });
  expect(Math.abs(replayed.naive - real.naive)).toBeLessThan(real.naive / 3);
  expect(Math.abs(replayed.scheduled - real.scheduled)).toBeLessThan(real.naive / 10);
});

for (const mode of ['debounce', 'worker']) {
  test(`${mode} mode finds the same stories, and counts as the scheduled page does`, async ({ page, server }) => {
    await inspect(page, `mode=${mode}`);
    await waitForMark(page, 'index-ready');
    const { id } = await see(page, 40);
    await expect.poll(() => server.counted()).toContain(id);
    const asked: string[] = [];
    page.on('request', (request) => request.url().includes('/api/search') && asked.push(request.url()));
    await box(page).pressSequentially('harbour');
    await expectResults(page, 'harbour', matching(server.stories(), 'harbour'));
    expect(asked).toEqual([]);

    const trace = await saveTrace(page);
    const lanesOf = (name: string) => [...new Set(named(trace, name).map(({ cat }) => cat))];
    expect([lanesOf('search').includes('worker'), lanesOf('index').includes('worker')]).toEqual([mode === 'worker', mode === 'worker']);
    expect(page.workers()).toHaveLength(mode === 'worker' ? 1 : 0);
  });
}

test('debounce mode searches once for keys that come together', async ({ page, server }) => {
  await inspect(page, 'mode=debounce&slow=1');
  await waitForMark(page, 'index-ready');
  await box(page).evaluate(async (input: HTMLInputElement) => {
    for (const text of ['t', 'th', 'the']) {
      input.value = text;
      input.dispatchEvent(new InputEvent('input', { bubbles: true }));
      await scheduler.postTask(() => {}, { priority: 'user-blocking' });
    }
  });
  await expectResults(page, 'the', matching(server.stories(), 'the'));
  expect(named(await saveTrace(page), 'search').filter(({ args }) => args.long)).toHaveLength(1);
});

test.describe(() => {
  test.use({ expectedErrors: /search-worker|Failed to load/ });

  test('if the worker cannot start, the server answers', async ({ page, server }) => {
    await page.context().route('**/search-worker.js', (route) => route.abort());
    await inspect(page, 'mode=worker');
    await box(page).fill('harbour');
    await expectResults(page, 'harbour', matching(server.stories(), 'harbour'));
    await expect(page.locator('[data-answered-by]')).toHaveText('The server answered the last search.');
  });
});

test('a setting outside its list is refused with the cause', async ({ request }) => {
  const response = await request.get('/compare?stories=7');
  expect([response.status(), (await response.text()).includes('one of 1000, 10000, 100000')]).toEqual([400, true]);
});

test.describe('with a feed and no bar', () => {
  test.use({ serverOptions: '', feed: { items: items(['Harbour opens']) } });

  test('there is no comparison, no sample edition and no widget', async ({ page, request }) => {
    for (const path of ['/compare', '/sample/1000/archive/manifest', '/api/most-read']) expect((await request.get(path)).status(), path).toBe(404);
    await inspect(page);
    await expect(page.locator('.ticker, .most-read, a[href="/compare"]')).toHaveCount(0);
  });
});
