// Section pages, further stories, and feeds that are not like the sample.
import { expectAccessible, open } from './fixtures.ts';
import { expect, expectCounted, openWatched, poll, STORIES, test } from './support/counting.ts';
import { onScreen, scroll, seen } from './support/witness.ts';

test.describe('with sections', () => {
  test.use({ feed: { items: STORIES.map((story, n) => ({ ...story, tags: [`Topic ${n}`, `Region ${n % 5}`] })) } });

  test('the cards of a section page are counted and prefetched', async ({ page, server, relay }) => {
    await openWatched(page, '/s/region-1?page=2');
    await scroll(page, 400);
    const dwelt = await onScreen(page);
    await expectCounted(server, await seen(page));
    await poll(() => relay.downloaded(), 'prefetches').toEqual(expect.arrayContaining(dwelt));
  });

  test('so are the stories under an article, whose section leads to older ones', async ({ page, server, relay }) => {
    await openWatched(page, `/a/${server.stories()[7].id}`);
    const further = [2, 12, 17, 22].map((n) => server.stories()[n].id).toSorted();
    await expectCounted(server, further);
    await poll(() => relay.downloaded(), 'prefetches').toEqual(expect.arrayContaining(further));

    await page.getByRole('link', { name: 'Region 2' }).click();
    await page.getByRole('link', { name: 'Older stories' }).click();
    await expect(page.locator('[data-article-id] h3').last()).toHaveText(STORIES[297].title);
    await expectAccessible(page);
  });
});

test.describe('with pictures that fail', () => {
  const image = (n: number) => `http://pictures.localhost/${n === 0 || n === 6 ? 'missing' : 'present'}-${n}.svg`;
  test.use({ feed: { items: STORIES.slice(0, 9).map((story, n) => ({ ...story, image: image(n) })) }, expectedErrors: /404/ });

  test('they leave no box, and their row no hole', async ({ page }) => {
    const body = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 2"/>';
    await page.route('**/present-*', (route) => route.fulfill({ contentType: 'image/svg+xml', body }));
    await page.route('**/missing-*', (route) => route.fulfill({ status: 404 }));
    await open(page);
    await page.locator('.block').scrollIntoViewIfNeeded();
    await expect(page.locator('img[src*=missing]')).toHaveCount(0);
    await expect(page.locator('.card img')).toHaveCount(7);
    const tops = await page.locator('.block h3').evaluateAll((all) => all.map((title) => title.getBoundingClientRect().top));
    expect(tops).toEqual([tops[0], tops[0], tops[2], tops[2]]);
  });
});

test.describe('in Hebrew', () => {
  test.use({ feed: { items: [{ id: '1', title: 'BBC: גשם ראשון בצפון', language: 'he' }, ...STORIES.slice(0, 3)] } });

  test('a story that starts in Latin letters reads from the right, in results too', async ({ page }) => {
    await open(page);
    await expect(page.locator('.card:dir(rtl)')).toHaveText([/^BBC/]);
    await page.getByRole('searchbox').fill('bbc');
    await page.locator('[data-results] .card:dir(rtl):lang(he) a').click();
    await expect(page.locator('html:dir(rtl):lang(he) h1')).toHaveText(/^BBC/);
    await expectAccessible(page);
  });
});
