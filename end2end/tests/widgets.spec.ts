import type { Page } from '@playwright/test';
import { expect, open, test } from './fixtures.ts';

test.use({ serverOptions: '--sample 600' });

const ticker = (page: Page) => page.getByRole('complementary', { name: 'Top stories' });
const motion = (page: Page) => ticker(page).locator('ul').evaluate((list) => list.getAnimations().map(({ playState }) => playState));

test('"Most read" wakes as it nears the viewport, and lists only headlines of the front page', async ({ page, request, server }) => {
  const stories = server.stories();
  const [second, first, archived] = [stories[3], stories[200], stories[550]];
  for (const reads of [[second, first, archived], [first, archived], [archived]]) {
    await request.post('/i', { data: { reads: reads.map(({ id }) => id) } });
  }
  const asked: string[] = [];
  page.on('request', (each) => each.url().includes('most-read') && asked.push(each.url()));
  await open(page);
  await expect.poll(() => server.counted('prefetches')).not.toEqual([]);
  expect(asked).toEqual([]);

  const widget = page.getByRole('complementary', { name: 'Most read' });
  await widget.scrollIntoViewIfNeeded();
  await expect(widget.getByRole('link')).toHaveText([first.title, second.title]);
  expect(await (await request.get('/api/most-read')).json()).toEqual([first, second].map(({ id, title }) => ({ id, title, revision: 0 })));
});

test('the ticker pauses off screen, on request and under reduced motion', async ({ page }) => {
  await open(page);
  await expect.poll(() => motion(page)).toEqual(['running']);
  // All observers are told in one task, in no fixed order, so this one looks in the next.
  const onLeaving = await ticker(page).evaluate(
    (element) =>
      new Promise((resolve) => {
        const look = () => resolve(element.hasAttribute('data-running'));
        new IntersectionObserver((entries) => entries.at(-1)!.isIntersecting || setTimeout(look)).observe(element);
        scrollTo(0, 2000);
      }),
  );
  expect([onLeaving, await motion(page)]).toEqual([false, ['paused']]);

  await ticker(page).getByRole('button', { name: 'Pause the ticker' }).click();
  await expect(ticker(page).getByRole('button')).toHaveText('Play the ticker');
  expect(await motion(page)).toEqual(['paused']);
  await ticker(page).getByRole('button').click();
  await expect.poll(() => motion(page)).toEqual(['running']);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(() => motion(page)).toEqual([]);
});
