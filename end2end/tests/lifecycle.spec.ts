// Tabs that are closed, hidden, opened behind another and restored, with the browser's own events.
import { expect, expectCounted, expectExactlyOnce, poll, sentOnLeaving } from './support/counting.ts';
import { test } from './support/tabs.ts';
import { impressionsOf, onScreen, run, scroll, seen, stopTimers, type Tab, views, watch } from './support/witness.ts';

const expectVisibility = (tab: Tab, state: DocumentVisibilityState) => poll(() => run(tab, () => document.visibilityState)).toBe(state);

async function travel(tab: Tab, steps: number, path: string): Promise<void> {
  await run(tab, (by) => void setTimeout(() => history.go(by)), steps);
  // A script fails if its page goes away under it, so this asks until the other page answers.
  await expect(async () => expect(await run(tab, () => location.pathname)).toBe(path)).toPass({ intervals: [50], timeout: 15_000 });
}

test('a tab closed mid-scroll delivers the rest by beacon', async ({ openTab, server, relay }) => {
  const tab = await openTab('/');
  await watch(tab);
  await expectExactlyOnce(server, [tab]);
  await stopTimers(tab);
  await run(tab, async () => {
    addEventListener('pagehide', () => navigator.sendBeacon('/witness', JSON.stringify(witness.views)));
    await witness.frames(10, 200);
    void witness.frames(Infinity, 40);
  });
  await tab.close();

  await poll(() => relay.testimony.length).toBe(1);
  await expectCounted(server, impressionsOf(JSON.parse(relay.testimony[0])));
  await poll(() => sentOnLeaving(server)).not.toEqual([]);
  expect(relay.posts.filter(({ byBeacon }) => byBeacon)).not.toEqual([]);
});

test('hiding a tab loses nothing and takes one beacon, and showing it again is the same view', async ({ openTab, server, relay }) => {
  const tab = await openTab('/');
  await run(tab, () => void (window.requestIdleCallback = () => 0));
  await watch(tab);
  await scroll(tab, 1000);
  const ids = await seen(tab);
  await openTab('/robots.txt');
  await expectVisibility(tab, 'hidden');
  await expectCounted(server, ids);
  await poll(() => server.batches().map(({ reason }) => reason)).toContain('hidden');

  await tab.show();
  await scroll(tab, -1000);
  await scroll(tab, 2000);
  await expectExactlyOnce(server, [tab]);
  expect(new Set(server.batches().map(({ view }) => view)).size).toBe(1);
  expect(relay.posts.filter(({ byBeacon }) => byBeacon)).toHaveLength(1);
  expect(await run(tab, () => witness.errors)).toEqual([]);
});

test('tabs opened in the background count nothing until they are shown', async ({ openTab, server, relay }) => {
  const story = server.stories().at(-1)!.id;
  const front = await openTab('/', { background: true });
  const article = await openTab(`/a/${story}`, { background: true });
  for (const tab of [front, article]) {
    await watch(tab);
    await expectVisibility(tab, 'hidden');
  }
  // By the time that a tab opened after them has prefetched on a dwell, they would have spoken too.
  const shown = await openTab('/');
  await watch(shown);
  await poll(() => server.counted('prefetches')).toEqual(await onScreen(shown));
  await expectExactlyOnce(server, [shown]);
  expect(new Set(relay.posts.map(({ batch }) => batch.view)).size).toBe(1);

  const earlier = await seen(shown);
  await front.show();
  await expectExactlyOnce(server, [front], earlier);
  expect(await server.counted('reads')).toEqual([]);
  await article.show();
  await poll(() => server.counted('reads')).toEqual([story]);
});

test('two tabs at once, the later one resending what the other saved', async ({ openTab, server, relay }) => {
  relay.fault = 'answer lost';
  const first = await openTab('/');
  await watch(first);
  await poll(() => relay.posts.length).toBeGreaterThan(0);
  const second = await openTab('/?second', { newWindow: true });
  await watch(second);
  await Promise.all([scroll(first, 3000), scroll(second, 2000)]);
  await poll(() => relay.posts.some(({ body, from }) => body === relay.posts[0].body && from?.endsWith('?second'))).toBe(true);

  relay.fault = undefined;
  await Promise.all([scroll(first, 1000), scroll(second, 1000)]);
  await expectExactlyOnce(server, [first, second]);
});

test('a page restored from the back/forward cache works, and is a new view', async ({ openTab, server, relay }) => {
  const tab = await openTab('/');
  await watch(tab);
  await scroll(tab, 2000);
  const [story] = await onScreen(tab);
  await tab.goto(`${relay.url}/a/${story}`);
  await watch(tab);
  await poll(() => server.counted('reads')).toEqual([story]);
  const further = await seen(tab);

  await travel(tab, -1, '/');
  expect(await views(tab), 'the witness outlived the visit to the article').toHaveLength(2);
  await scroll(tab, 1000);
  await expectExactlyOnce(server, [tab], further);
  expect((await server.counted()).filter((id) => id === story)).toHaveLength(2);
  expect(await run(tab, () => witness.errors)).toEqual([]);

  await travel(tab, 1, `/a/${story}`);
  expect(await views(tab), 'the article was restored too').toHaveLength(2);
  await poll(() => server.counted('reads')).toEqual([story, story]);
});
