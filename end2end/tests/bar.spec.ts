// The bar's counts agree with the server's, and it can be read at any size.
import type { Page } from '@playwright/test';
import { expect, open, test } from './fixtures.ts';
import { cells, inspect, inspector, link, see, typeAhead } from './support/inspector.ts';
import { test as withTabs } from './support/tabs.ts';
import { run, scroll, watch } from './support/witness.ts';

const bar = (page: Page) => page.getByRole('complementary', { name: 'Scheduling' });
const count = async (page: Page, name: string) => Number(await page.locator(`[data-count=${name}]`).innerText());

test.describe(() => {
  test.use({ serverOptions: '--sample 600' });

  test('on a warm cache a prefetch says so, and is not counted as one', async ({ page, server }) => {
    await inspect(page);
    await expect((await see(page, 40)).card).toHaveAttribute('data-card-state', /prefetched$/);
    await page.goto('/model');
    const before = (await server.counted('prefetches')).length;

    await inspect(page);
    await expect((await see(page, 40)).card).toHaveAttribute('data-card-state', /from cache$/);
    await expect((await see(page, 120)).card).toHaveAttribute('data-card-state', /prefetched$/);
    await expect.poll(async () => (await server.counted('prefetches')).length - (await count(page, 'prefetches'))).toBe(before);
    expect(await count(page, 'cached')).toBeGreaterThan(0);
  });

  test("a batch that an earlier page left is not counted as this one's", async ({ page, server }) => {
    await inspect(page, 'experiment=unreachable');
    await see(page, 0);
    await inspect(page, 'experiment=unreachable', 'Batches');
    await expect(inspector(page).getByText('left by an earlier page').first()).toBeAttached();
    await link(page, 'Reconnect').click();
    await expect.poll(() => new Set(server.batches().map(({ view }) => view)).size).toBe(2);
    const view = /view=(\S+)/.exec(await inspector(page).getByRole('listitem').filter({ hasNotText: 'earlier page' }).first().innerText())![1];
    await expect(async () => {
      const logged = server.batches().filter((batch) => batch.view === view).length;
      expect([await count(page, 'batches'), await page.locator('[data-tally]').innerText()]).toEqual([logged, `${logged} of ${logged} stored`]);
    }).toPass();
  });

  test('the scoreboard keeps runs through empty visits, and only beside runs under the same load', async ({ page }) => {
    for (const mode of ['naive', 'scheduled']) {
      await inspect(page, `mode=${mode}`);
      await typeAhead(page, 'the');
    }
    for (const mode of ['naive', 'scheduled']) await inspect(page, `mode=${mode}`);
    await expect(cells(page, 'Worst key delay')).toHaveText([/ms$/, /ms$/]);
    await bar(page).getByRole('switch').check();
    await expect(cells(page, 'Worst key delay')).toHaveText(['–', 'no key yet']);
  });

  test('a tap on a headline is timed, with what its prefetch saved', async ({ page }) => {
    await inspect(page);
    const { card, id } = await see(page, 40);
    await expect(card).toHaveAttribute('data-card-state', /prefetched$/);
    await card.getByRole('link').click();
    await page.waitForURL(`/a/${id}`);
    await page.goBack();
    await expect(cells(page, 'Worst tap delay').last()).toHaveText(/ms$/);
    await expect(cells(page, 'Click to article').last()).toHaveText(/ms, prefetch saved [\d.]+ ms$/);
    await expect(cells(page, 'Prefetches at once').last()).toHaveText(/^[12](,|$)/);
  });

  test('labels follow the switch and the mode, and closing an experiment ends it', async ({ page }) => {
    await inspect(page, 'experiment=slow-search&with=5&mode=naive');
    await expect(link(page, 'No slices')).toHaveAttribute('aria-current', 'true');
    await expect(inspector(page).getByRole('table', { name: 'Scoreboard' })).toContainText(/Synthetic 240 ms.*No slices/);
    await bar(page).getByRole('switch').uncheck();
    await expect(inspector(page)).not.toContainText('240 ms');

    await page.getByRole('link', { name: 'Close inspector' }).click();
    await page.getByRole('link', { name: 'Inspect', exact: true }).click();
    await expect(inspector(page).getByRole('heading', { name: 'Start here' })).toBeVisible();
  });

  test('nothing in it is clipped, and the page knows its height, at any width and with large text', async ({ page }) => {
    await open(page);
    for (const [width, text] of [[320, 100], [1024, 100], [1280, 100], [320, 200], [1024, 200], [1280, 200]]) {
      await page.setViewportSize({ width, height: 900 });
      await page.evaluate((size) => void (document.documentElement.style.fontSize = `${size}%`), text);
      const faults = () =>
        bar(page).evaluate((element: HTMLElement) => {
          const outer = element.getBoundingClientRect();
          const clipped = [...element.querySelectorAll('a, label, dt, dd')].filter((part) => {
            const { left, right, top, bottom } = part.getBoundingClientRect();
            return left < 0 || right > outer.right || top < outer.top || bottom > outer.bottom;
          });
          const covered = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingBottom);
          return [...clipped.map((part) => part.textContent), ...(covered === element.offsetHeight ? [] : ['its height'])];
        });
      await expect.poll(faults, `${width} px, ${text}%`).toEqual([]);
    }
  });

  test.describe(() => {
    test.use({ javaScriptEnabled: false });

    test('without JavaScript it is not shown', async ({ page }) => {
      await page.goto('/');
      await expect(page.locator('.bar')).toBeHidden();
    });
  });
});

withTabs.describe(() => {
  withTabs.use({ serverOptions: '--bar' });

  withTabs("after a restore from the back/forward cache its counts go on, and agree with the server's", async ({ openTab, server, relay }) => {
    const tab = await openTab('/');
    await watch(tab);
    await scroll(tab, 1000);
    await tab.goto(`${relay.url}/robots.txt`);
    await expect(async () => expect(await run(tab, () => location.pathname)).toBe('/robots.txt')).toPass();
    await run(tab, () => void setTimeout(() => history.back()));
    await expect(async () => expect(await run(tab, () => witness.views.length)).toBe(2)).toPass();
    await scroll(tab, 1000);

    await expect(async () => {
      const shown = await run(tab, () => ['seen', 'batches', 'prefetches'].map((name) => Number(document.querySelector(`[data-count=${name}]`)!.textContent)));
      const { impressions, batches } = await server.stats();
      expect([new Set(server.batches().map(({ view }) => view)).size, shown[2] > 0]).toEqual([2, true]);
      expect(shown).toEqual([impressions, batches, (await server.counted('prefetches')).length]);
    }).toPass();
  });
});
