// What a page reports about itself, beside the `web-vitals` library's account of the same view.
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { open, waitForMark } from './fixtures.ts';
import { expect, poll, test } from './support/counting.ts';
import type { Relay } from './support/relay.ts';

declare const webVitals: typeof import('web-vitals');

const LIBRARY = readFileSync(new URL('../node_modules/web-vitals/dist/web-vitals.iife.js', import.meta.url), 'utf8');

/** Presses a key for each cost, whose handler takes that many ms, and waits until the slow ones have been timed. */
async function interact(page: Page, costs: number[]): Promise<void> {
  await page.evaluate((left) => {
    addEventListener('keydown', () => {
      for (const end = performance.now() + left.shift()!; performance.now() < end; );
    });
    new PerformanceObserver((list) => {
      if (list.getEntriesByName('keydown').length > 0) performance.mark('timed');
    }).observe({ type: 'event' });
  }, costs);
  for (const cost of costs) {
    if (cost > 0) await page.evaluate(() => performance.clearMarks('timed'));
    await page.keyboard.press('x');
    if (cost > 0) await poll(() => page.evaluate(() => performance.getEntriesByName('timed').length)).toBeGreaterThan(0);
  }
}

async function leave(page: Page, relay: Relay): Promise<Record<string, string | number>> {
  await page.goto('/robots.txt');
  const report = () => relay.posts.find(({ batch, status }) => batch.vitals && status === 204)?.batch.vitals;
  await poll(report, 'the stored report').toBeDefined();
  return report()!;
}

const VISITS = {
  'a few interactions': { costs: [120, 400, 200], least: 400 },
  'so many that the slowest is left out': { costs: [...Array<number>(50).fill(0), 600, 200], least: 200 },
};

for (const [name, { costs, least }] of Object.entries(VISITS)) {
  test(`INP agrees with web-vitals after ${name}`, async ({ page, relay }) => {
    await open(page);
    await page.evaluate(`${LIBRARY}; window.webVitals = webVitals; undefined`);
    await page.evaluate(() => webVitals.onINP(({ value }) => Reflect.set(window, 'inp', value), { durationThreshold: 16, reportAllChanges: true }));
    await interact(page, costs);
    // The library reads its entries in an idle callback, which it has asked for by now, and so before this one.
    const theirs = await page.evaluate(() => new Promise((read) => requestIdleCallback(() => read(Reflect.get(window, 'inp')))));

    const vitals = await leave(page, relay);
    expect(vitals.inp_ms).toBe(theirs);
    expect(vitals.inp_ms).toBeGreaterThanOrEqual(least);
    expect(vitals.long_tasks).toBeGreaterThanOrEqual(costs.filter((cost) => cost > 0).length);
    expect(vitals).toMatchObject({ mode: 'scheduled', group: 'assigned' });
  });
}

test('a view reports its wait for the index, a mode picked by hand, and no INP without an interaction', async ({ page, relay }) => {
  await open(page, '/?mode=naive');
  // So small an archive is indexed before anyone asks for it, and a wait of nothing is still a figure.
  await waitForMark(page, 'index-ready');
  await page.getByRole('searchbox').focus();

  expect(await leave(page, relay)).toEqual({ mode: 'naive', group: 'picked', long_tasks: expect.any(Number), index_ms: expect.any(Number) });
});
