// A reader's visit in Firefox and in WebKit. Each test's server has its own port, and so its own storage and cache.
import { test as base, expect, expectCounted, expectExactlyOnce, poll, pollViewable, sentOnLeaving, STORIES } from '../tests/support/counting.ts';
import { glimpsed, onScreen, run, scroll, seen, stopTimers, watch } from '../tests/support/witness.ts';
import { Browser, type Engine } from './webdriver.ts';

const test = base.extend<{ tab: Browser }, { engine: Engine; running: Browser }>({
  engine: ['firefox', { option: true, scope: 'worker' }],
  running: [
    async ({ engine }, use) => {
      const browser = new Browser();
      try {
        await browser.start(engine);
        await use(browser);
      } finally {
        await browser.stop();
      }
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  async tab({ running, relay }, use) {
    await running.goto(`${relay.url}/`);
    await watch(running);
    await use(running);
    expect(await running.evaluate('window.witness?.errors ?? []'), 'uncaught errors').toEqual([]);
    await running.goto('about:blank');
  },
});

const ESCAPE = '\uE00C';

/** What each engine lacks, and so which fallbacks the other tests prove. docs/browsers.md has the same list. */
const MISSING = {
  firefox: ['connection', 'longtask'],
  webkit: ['postTask', 'yield', 'requestIdleCallback', 'prefetch', 'connection', 'event', 'longtask'],
};

test('the page hydrates without the APIs that the engine lacks', async ({ tab, engine }) => {
  const missing = await run(tab, () => {
    const scheduler = Reflect.get(window, 'scheduler');
    const apis = {
      postTask: scheduler?.postTask,
      yield: scheduler?.yield,
      requestIdleCallback: window.requestIdleCallback,
      prefetch: document.createElement('link').relList.supports('prefetch'),
      connection: 'connection' in navigator,
      event: PerformanceObserver.supportedEntryTypes.includes('event'),
      longtask: PerformanceObserver.supportedEntryTypes.includes('longtask'),
    };
    return Object.entries(apis).flatMap(([name, api]) => (api ? [] : [name]));
  });
  expect(missing).toEqual(MISSING[engine]);
});

test('a scroll arrives as a few batches that hold exactly the headlines seen', async ({ tab, server }) => {
  await scroll(tab, 5000);
  await scroll(tab, -1000);
  await expectExactlyOnce(server, [tab]);

  expect((await seen(tab)).length).toBeGreaterThan(40);
  expect(server.batches().length, 'at most one a second').toBeLessThanOrEqual(1 + (await run(tab, () => performance.now())) / 1000);
  await poll(() => server.batches().map(({ reason }) => reason)).toContain('idle');
});

test('leaving delivers the rest', async ({ tab, server, relay }) => {
  await expectExactlyOnce(server, [tab]);
  await stopTimers(tab);
  await scroll(tab, 3000);
  const ids = await seen(tab);
  await tab.goto(`${relay.url}/robots.txt`);

  await expectCounted(server, ids);
  await poll(() => sentOnLeaving(server)).not.toEqual([]);
});

test('a batch whose answer was lost is sent again, and counted once', async ({ tab, server, relay }) => {
  relay.fault = 'answer lost';
  await scroll(tab, 1000);
  await expectCounted(server, await seen(tab));
  const last = relay.posts.at(-1)!;
  relay.fault = undefined;

  await expectExactlyOnce(server, [tab]);
  expect(relay.posts.filter(({ body }) => body === last.body).length).toBeGreaterThan(1);
});

test('headlines that are dwelt on are prefetched where the click gains by it, and a click counts one read', async ({ tab, engine, server, relay }) => {
  await scroll(tab, 3200, 400);
  const resting = await onScreen(tab);
  if (engine === 'webkit') {
    await pollViewable(server, tab).toEqual(expect.arrayContaining(resting));
    expect(relay.downloads).toEqual([]);
  } else {
    await poll(() => server.counted('prefetches')).toEqual(expect.arrayContaining(resting));
    await poll(() => run(tab, (id) => performance.getEntriesByName(`${location.origin}/a/${id}`).length, resting[0])).toBe(1);
  }
  const passed = await glimpsed(tab);
  expect(relay.downloaded().filter((id) => passed.includes(id))).toEqual([]);
  expect(await server.counted('reads')).toEqual([]);

  const id = resting[0];
  await tab.click(`[data-article-id="${id}"] a`);
  await poll(() => server.counted('reads')).toEqual([id]);
  expect(relay.downloaded().filter((other) => other === id), 'the article is downloaded once').toHaveLength(1);
});

test('search ignores accents either way, and its results are counted', async ({ tab, server }) => {
  const shown = () =>
    run(tab, () => {
      const list = document.querySelector<HTMLElement>('[data-results][aria-busy=false]');
      const titles = [...(list?.querySelectorAll('h3') ?? [])].map((title) => title.textContent);
      return { query: list?.dataset.query, total: Number(list?.dataset.total), titles };
    });
  /** The witness cannot measure a result in its first frame, so each list is left up for longer. */
  async function press(key: string, query: string): Promise<void> {
    await tab.type('input[type=search]', key);
    await poll(shown).toMatchObject({ query });
    await onScreen(tab);
  }

  await onScreen(tab);
  for (const [query, subject] of [['CAFE', 'Café'], ['férry', 'Ferry']]) {
    await press(ESCAPE, '');
    for (const [n, key] of [...query].entries()) await press(key, query.slice(0, n + 1));
    const titles = STORIES.map(({ title }) => title).filter((title) => title.startsWith(subject));
    await poll(shown).toEqual({ query, total: titles.length, titles });
    expect(await run(tab, () => document.querySelector('[data-results] mark')?.textContent)).toBe(subject);
  }
  await scroll(tab, 1000);
  await expectExactlyOnce(server, [tab]);
});
