// Which headlines count, and how they leave the page.
import type { Page } from '@playwright/test';
import { waitForMark } from './fixtures.ts';
import { expect, expectCounted, expectExactlyOnce, openWatched, poll, pollViewable, test } from './support/counting.ts';
import { glimpsed, onScreen, scroll, seen } from './support/witness.ts';

async function search(page: Page, text: string): Promise<void> {
  await page.getByRole('searchbox').fill(text);
  await expect(page.locator(`[data-results][data-query="${text}"]`)).toHaveAttribute('aria-busy', 'false');
}

test.describe('on the sample edition', () => {
  test.use({ feed: undefined, serverOptions: '--sample 500' });

  test('a scroll arrives as a few batches that hold exactly the headlines seen', async ({ page, server }) => {
    await openWatched(page);
    await scroll(page, 8000);
    await scroll(page, -2000);
    await expectExactlyOnce(server, [page]);

    const [ids, batches] = [await seen(page), server.batches()];
    expect(ids.length).toBeGreaterThan(60);
    expect(ids.length).toBeLessThan(250);
    expect(batches.length, 'at most one a second').toBeLessThanOrEqual(1 + (await page.evaluate(() => performance.now())) / 1000);
    await poll(() => server.batches().flatMap((batch) => batch.ids).toSorted(), 'the log').toEqual(ids);
    expect(new Set(batches.map(({ view }) => view)).size).toBe(1);
    expect(await page.context().cookies()).toEqual([]);
  });
});

test('a headline is viewable once it has stayed for a second, and not if it was only glimpsed', async ({ page, server }) => {
  await openWatched(page);
  await scroll(page, 4000, 400);
  const resting = await onScreen(page);
  await pollViewable(server, page).toEqual(expect.arrayContaining(resting));

  const [viewable, passed] = [await server.counted('viewable'), await glimpsed(page)];
  expect(passed).not.toEqual([]);
  expect(viewable.filter((id) => passed.includes(id))).toEqual([]);
  expect(viewable).toEqual([...new Set(viewable)]);
  expect(await seen(page)).toEqual(expect.arrayContaining(viewable));
});

test('a page with no idle time hydrates, and delivers on the timeout', async ({ page, server }) => {
  await page.addInitScript(() => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => {
      port2.postMessage(0);
      for (const end = performance.now() + 4; performance.now() < end; );
    });
    port1.start();
    port2.postMessage(0);
    requestIdleCallback(() => performance.mark('idle'));
  });
  await openWatched(page);
  await scroll(page, 1000);
  await expectCounted(server, await seen(page));

  await poll(() => [...new Set(server.batches().map(({ reason }) => reason))]).toEqual(['timeout']);
  expect(await page.evaluate(() => performance.getEntriesByName('idle').length), 'idle periods').toBe(0);
});

test('naive mode sends a beacon and a prefetch for each headline, and its counts are right', async ({ page, server }) => {
  await openWatched(page, '/?mode=naive');
  await scroll(page, 1600);
  await scroll(page, -1600);
  await expectExactlyOnce(server, [page]);

  const ids = await seen(page);
  await poll(() => server.batches().map((batch) => `${batch.reason} ${batch.ids}`).toSorted()).toEqual(ids.map((id) => `naive ${id}`));
  await poll(() => server.counted('prefetches')).toEqual(ids);
});

test('results count once in a view, wherever else they showed, and the cards that they cover do not', async ({ page, server }) => {
  await openWatched(page);
  const front = await onScreen(page);
  await page.getByRole('searchbox').focus();
  await waitForMark(page, 'index-ready');
  await search(page, 'cafe');
  const results = await onScreen(page);
  expect(results.filter((id) => front.includes(id)), 'results that the front page showed').not.toEqual([]);
  expect(results.filter((id) => !front.includes(id)), 'new results').not.toEqual([]);
  await scroll(page, 2000);
  await scroll(page, -2000);
  await search(page, 'cafe owners');
  await onScreen(page);
  // So short a list leaves most of the screen to where the front page was.
  await search(page, 'round 299');
  await expectExactlyOnce(server, [page]);

  await search(page, '');
  await scroll(page, 600);
  await expectExactlyOnce(server, [page]);
});

test('results that the server rendered count, and so does the front page that follows them', async ({ page, server }) => {
  await openWatched(page, '/?q=ferry');
  await scroll(page, 600);
  await scroll(page, -600);
  await search(page, '');
  await expect(page.locator('.front [data-article-id]')).toHaveCount(300);
  await scroll(page, 1000);
  await expectExactlyOnce(server, [page]);
});

test.describe('a card taller than the screen', () => {
  test.use({ viewport: { width: 360, height: 400 } });

  /** Puts the top of the tenth card this far above the bottom of the screen, and gives it a height. */
  const placeCard = (page: Page, inside: number, height = ''): Promise<string> =>
    page.locator('[data-article-id]').nth(9).evaluate(
      async (card, place) => {
        while (card.getBoundingClientRect().top > innerHeight + 200) await witness.frames(1, 100);
        card.style.height = place.height;
        await witness.frames(1, card.getBoundingClientRect().top - innerHeight + place.inside);
        return card.dataset.articleId!;
      },
      { inside, height },
    );

  test('counts when it fills half the screen, and not before', async ({ page, server }) => {
    await openWatched(page);
    const id = await placeCard(page, 180, '3000px');
    await expectExactlyOnce(server, [page]);
    expect(await server.counted()).not.toContain(id);

    await scroll(page, 40, 40);
    await expectExactlyOnce(server, [page]);
    await pollViewable(server, page).toContain(id);
  });

  test('counts when one flick brings it in and stops', async ({ page, server }) => {
    await openWatched(page);
    const id = await placeCard(page, -20, '3000px');
    await page.evaluate(() => witness.frames(10));
    await scroll(page, 300, 150);
    await expectExactlyOnce(server, [page]);
    expect(await server.counted()).toContain(id);
  });

  test('counts when it grows so tall after load, with no scroll', async ({ page, server }) => {
    await openWatched(page);
    const id = await placeCard(page, 250, '700px');
    await expectExactlyOnce(server, [page]);
    expect(await server.counted()).not.toContain(id);

    await page.locator(`[data-article-id="${id}"]`).evaluate((card) => (card.style.height = '3000px'));
    await expectExactlyOnce(server, [page]);
    expect(await server.counted()).toContain(id);
  });
});

test('viewability makes no batch of its own, and rides with the next', async ({ page, server }) => {
  await openWatched(page);
  const top = await onScreen(page);
  await poll(() => server.counted('prefetches')).toEqual(top);
  await scroll(page, 600);
  await poll(() => server.counted('viewable')).toEqual(expect.arrayContaining(top));
  expect(server.batches().filter(({ ids }) => ids.length === 0)).toEqual([]);
});

test.describe('with the bar', () => {
  test.use({ serverOptions: '--bar', viewport: { width: 400, height: 700 } });

  test('a card that it covers does not count', async ({ page, server }) => {
    await openWatched(page);
    const id = await page.locator('[data-article-id]').nth(14).evaluate(async (card) => {
      while (card.getBoundingClientRect().top > innerHeight + 200) await witness.frames(1, 100);
      const { top, height } = card.getBoundingClientRect();
      await witness.frames(1, top + 0.55 * height - innerHeight);
      return card.dataset.articleId!;
    });
    await expectExactlyOnce(server, [page]);
    expect(await server.counted()).not.toContain(id);
    await scroll(page, 100, 100);
    await poll(() => server.counted()).toContain(id);
  });
});
