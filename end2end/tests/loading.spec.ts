// What is downloaded when, and what the page does until it has arrived.
import type { Page } from '@playwright/test';
import { hasMark, open, waitForMark } from './fixtures.ts';
import { expect, expectCounted, poll, test } from './support/counting.ts';
import { box, expectResults } from './support/results.ts';
import { matching } from './support/stories.ts';
import { scroll, seen, watch } from './support/witness.ts';

const SEARCH_PART = /search_loader.*\.wasm$/;

/** Holds back the requests that match, until the result is called. */
async function hold(page: Page, pattern: string | RegExp): Promise<() => void> {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(pattern, (route) => held.then(() => route.continue()));
  return release;
}

test("a reader loads the first download and the search, and none of the instruments", async ({ page }) => {
  const files = new Set<string>();
  page.on('request', (request) => request.url().includes('/assets/') && files.add(request.url().split('/').at(-1)!.replace(/_\d+|\._+/, '')));
  await open(page);
  await waitForMark(page, 'index-ready');
  const names = [...files].map((name) => name.replace(/^split_/, '')).filter((name) => !['icon.svg', 'chunk.wasm'].includes(name));
  expect(names.toSorted()).toEqual(['__wasm_split.js', 'idlewire.css', 'idlewire.js', 'idlewire.wasm', 'loader.js', 'search_loader.wasm']);
});

test('an order that is chosen before the search has loaded is kept', async ({ page, server }) => {
  const release = await hold(page, SEARCH_PART);
  await open(page, '/?q=the');
  await page.getByLabel('Order').selectOption('newest');
  release();
  await expect(page).toHaveURL(/sort=newest/);
  await expectResults(page, 'the', matching(server.stories(), 'the', { sort: 'newest' }));
});

test('headlines that pass by before the WASM has arrived are counted', async ({ page, server }) => {
  const release = await hold(page, '**/idlewire.wasm');
  await page.goto('/', { waitUntil: 'domcontentloaded' });
  await watch(page, 'watching');
  await scroll(page, 3000);
  expect(await hasMark(page, 'hydrated')).toBe(false);
  release();
  await expectCounted(server, await seen(page));
});

test('and so are they if the reader leaves before it has', async ({ page, server, relay }) => {
  relay.withheld = /idlewire\.wasm$/;
  await page.goto('/', { waitUntil: 'domcontentloaded' });
  await watch(page, 'watching');
  await scroll(page, 1000);
  const ids = await seen(page);
  await page.goto('/robots.txt');
  await expectCounted(server, ids);
});

test('counting does not wait for the search, which catches up with what was typed', async ({ page, server }) => {
  const release = await hold(page, SEARCH_PART);
  await open(page);
  await page.keyboard.type('/ferry');
  await poll(() => server.counted()).not.toEqual([]);
  release();
  await expectResults(page, 'ferry', matching(server.stories(), 'ferry'));
});

test.describe('a lazy part that fails to load', () => {
  test.use({ expectedErrors: /^Failed to load resource/ });

  test('is tried again', async ({ page, server }) => {
    await page.route(SEARCH_PART, (route) => route.fulfill({ status: 503 }), { times: 2 });
    await open(page);
    await box(page).fill('ferry');
    await expectResults(page, 'ferry', matching(server.stories(), 'ferry'));
  });

  test('leaves the form working', async ({ page, server }) => {
    await page.route(SEARCH_PART, (route) => route.abort());
    await open(page);
    await box(page).fill('ferry');
    await box(page).press('Enter');
    await expectResults(page, 'ferry', matching(server.stories(), 'ferry'));
  });
});

test('behind a proxy that hides Host over plain HTTP, batches are still taken', async ({ page, server, relay }) => {
  relay.isBareProxy = true;
  await page.addInitScript(() => Object.defineProperty(window, 'isSecureContext', { value: false }));
  await page.goto('/');
  await watch(page);
  await expectCounted(server, await seen(page));
  await page.goto('/robots.txt');
  await poll(() => relay.posts.find(({ batch }) => batch.vitals)?.status, 'the last batch').toBe(204);
  expect(server.log.filter((line) => line.includes('refused'))).toEqual([]);

  await fetch(`${relay.url}/i`, { method: 'POST', headers: { origin: 'http://other.example' }, body: '{"ids":[]}' });
  await poll(() => server.log.filter((line) => line.includes('refused'))).toHaveLength(1);
});
