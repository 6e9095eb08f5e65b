// Whatever befalls a batch on its way, each impression is counted once.
import { expect, expectCounted, expectExactlyOnce, openWatched, poll, sentOnLeaving, test } from './support/counting.ts';
import { savedBatches, scroll, seen, stopTimers } from './support/witness.ts';

test.use({ expectedErrors: /^Failed to load resource/ });

test('offline and back', async ({ page, context, server }) => {
  await openWatched(page);
  await expectExactlyOnce(server, [page]);
  const before = await server.counted();
  const failure = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/i'));
  await context.setOffline(true);
  await scroll(page, 3000);
  await failure;
  expect(await savedBatches(page)).not.toEqual([]);
  expect(await server.counted()).toEqual(before);

  await context.setOffline(false);
  await expectExactlyOnce(server, [page]);
});

test('the server is killed mid-scroll, and starts again', async ({ page, server, relay }) => {
  await openWatched(page);
  await expectCounted(server, await seen(page));
  await Promise.all([scroll(page, 3000, 100), server.stop('SIGKILL')]);
  const posted = relay.posts.length;
  await scroll(page, 1000);
  await poll(() => relay.posts.length, 'posts with no server').toBeGreaterThan(posted);

  await Promise.all([scroll(page, 2000, 100), server.start()]);
  await expectExactlyOnce(server, [page]);
});

test('after a 503 the same batch comes again, no sooner than it was asked to', async ({ page, server, relay }) => {
  relay.fault = 503;
  await openWatched(page);
  await scroll(page, 2000);
  const attempts = () => relay.posts.filter(({ batch }) => batch.seq === 0);
  await poll(() => attempts().length).toBeGreaterThan(1);
  const [first, second] = attempts();
  expect(second.body).toBe(first.body);
  expect(second.at - first.at).toBeGreaterThan(1990);
  expect(await server.counted()).toEqual([]);

  relay.fault = undefined;
  await expectExactlyOnce(server, [page]);
});

test('a batch that is refused for good is given up, and later ones arrive', async ({ page, server, relay }) => {
  relay.fault = 400;
  await openWatched(page);
  const refused = await seen(page);
  await poll(() => relay.posts.flatMap(({ batch }) => batch.ids).toSorted()).toEqual(refused);
  await poll(() => savedBatches(page)).toEqual([]);

  relay.fault = undefined;
  await scroll(page, 1000);
  await expectCounted(server, (await seen(page)).filter((id) => !refused.includes(id)));
});

test('answers are lost after the commit', async ({ page, server, relay }) => {
  relay.fault = 'answer lost';
  await openWatched(page);
  await scroll(page, 2000);
  await expectCounted(server, await seen(page));
  expect(await savedBatches(page)).not.toEqual([]);

  relay.fault = undefined;
  await expectExactlyOnce(server, [page]);
  expect(relay.posts.filter(({ batch, status }) => batch.seq === 0 && status === 204).length).toBeGreaterThan(1);
});

test('sendBeacon returns false as the page is left', async ({ page, server, relay }) => {
  await page.addInitScript(() => {
    navigator.sendBeacon = () => {
      sessionStorage.setItem('refused', 'yes');
      return false;
    };
  });
  await openWatched(page);
  await stopTimers(page);
  await scroll(page, 3000);
  const ids = await seen(page);
  await page.goto('/robots.txt');

  await expectCounted(server, ids);
  await poll(() => sentOnLeaving(server)).not.toEqual([]);
  expect(await page.evaluate(() => sessionStorage.getItem('refused'))).toBe('yes');
  expect(relay.posts.filter(({ byBeacon }) => byBeacon)).toEqual([]);
});

test('a later page delivers what a page that left in an outage could not, unless it is a day old', async ({ page, server, relay }) => {
  relay.fault = 503;
  await openWatched(page);
  await scroll(page, 2000);
  const earlier = await seen(page);
  await page.goto('/robots.txt');
  await poll(() => relay.posts.some(({ batch }) => batch.vitals), 'the last batch').toBe(true);
  await page.evaluate((id) => {
    const body = JSON.stringify({ view: 'yesterdays-view', seq: 0, ids: [id] });
    localStorage.setItem('idlewire:outbox:yesterdays-view:0', `${Date.now() - 25 * 3_600_000} ${body}`);
  }, earlier[0]);

  relay.fault = undefined;
  await openWatched(page);
  await expectExactlyOnce(server, [page], earlier);
});

const STORAGE_FAULTS = {
  blocked: () => {
    Object.defineProperty(window, 'localStorage', {
      get() {
        performance.mark('storage refused');
        throw new DOMException('Access is denied', 'SecurityError');
      },
    });
  },
  full: () => {
    Storage.prototype.setItem = () => {
      performance.mark('storage refused');
      throw new DOMException('The quota is exceeded', 'QuotaExceededError');
    };
  },
};

for (const [state, spoil] of Object.entries(STORAGE_FAULTS)) {
  test(`storage is ${state}, and the first posts fail`, async ({ page, server, relay }) => {
    await page.addInitScript(spoil);
    relay.fault = 503;
    await openWatched(page);
    await poll(() => relay.posts.length).toBeGreaterThan(0);
    relay.fault = undefined;
    await scroll(page, 2000);

    await expectCounted(server, await seen(page));
    expect(await page.evaluate(() => performance.getEntriesByName('storage refused').length)).toBeGreaterThan(0);
  });
}
