// The site as plain `cargo leptos watch` builds and serves it.
import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { collectErrors, open, waitForMark } from '../tests/fixtures.ts';
import { box, list } from '../tests/support/results.ts';

test('the worker starts from the same files', async ({ page }) => {
  await open(page, '/?mode=worker&inspect=1');
  await waitForMark(page, 'index-ready');
  await box(page).fill('volcano');
  await expect(page.locator('[data-answered-by]')).toHaveText("The worker's index answered the last search.");
});

test("it hydrates from cargo-leptos's files, counts, searches, and reloads on an edit", async ({ page, context, request }) => {
  const errors = collectErrors(context);
  await Promise.all([page.waitForResponse('/pkg/idlewire.wasm'), page.waitForEvent('websocket'), open(page)]);
  await expect.poll(async () => (await (await request.get('/api/stats')).json()).impressions).toBeGreaterThan(0);
  await waitForMark(page, 'index-ready');
  await box(page).fill('volcano');
  await expect(list(page).locator('mark').first()).toHaveText(/volcano/i);
  expect(errors).toEqual([]);

  const file = new URL('../../public/watch-test.txt', import.meta.url);
  try {
    await Promise.all([page.waitForEvent('load'), writeFileSync(file, 'edited')]);
    expect(await (await request.get('/watch-test.txt')).text()).toBe('edited');
  } finally {
    rmSync(file);
  }
});
