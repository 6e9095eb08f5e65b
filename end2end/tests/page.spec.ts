import { expect, expectAccessible, open, test } from './fixtures.ts';
import { items } from './support/stories.ts';

test('the front page has the newest 500 stories, loads only nearby pictures and does not shift', async ({ page, server }) => {
  const pictures: string[] = [];
  page.on('request', (request) => request.resourceType() === 'image' && pictures.push(request.url()));
  await open(page);
  const ids = await page.locator('[data-article-id]').evaluateAll((cards) => cards.map((card) => card.getAttribute('data-article-id')));
  const newest = server.stories().slice(0, 500).map(({ id }) => id);
  expect(ids[0]).toBe(newest[0]);
  expect(ids.toSorted()).toEqual(newest.toSorted());
  await expect(page.getByText('every story is fiction')).toBeVisible();
  expect(pictures.length).toBeLessThan((await page.locator('img').count()) / 4);

  const shift = await page.evaluate(async () => {
    for (let frame = 0; frame < 60; frame++) {
      scrollBy(0, 200);
      await new Promise(requestAnimationFrame);
    }
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    return observer.takeRecords().reduce((sum, entry) => sum + entry.toJSON().value, 0);
  });
  expect(shift).toBeLessThan(0.001);
});

test('the bar counts what the server receives, and its switches keep each other', async ({ page, server }) => {
  await open(page);
  const agrees = async () => {
    const shown = await page.locator('.bar dd').allTextContents();
    const { impressions, batches } = await server.stats();
    return impressions > 0 && String(shown.slice(0, 3)) === String([impressions, batches, impressions]);
  };
  await expect.poll(agrees).toBe(true);
  await page.getByRole('switch', { name: 'synthetic' }).check();
  await page.getByRole('link', { name: 'Naive' }).click();
  await expect(page).toHaveURL('/?slow=1&mode=naive');
  await expect(page.getByRole('switch')).toBeChecked();
  await page.keyboard.press('/');
  await expect(page.locator('[data-count=delay]')).toHaveText(/\d ms/);
});

test.describe('every page is accessible', () => {
  test.use({ serverOptions: '--sample 60', expectedErrors: /404/ });

  for (const path of ['/', '/?q=the', '/a/FIRST', '/a/missing']) {
    test(path, async ({ page, server }) => {
      const response = await page.goto(path.replace('FIRST', server.stories()[0].id));
      expect(response?.status()).toBe(path.endsWith('missing') ? 404 : 200);
      await expectAccessible(page);
    });
  }
});

test.describe("a publisher's site", () => {
  const hostile = {
    id: 'x',
    title: 'x'.repeat(200),
    url: 'https://example.org/original',
    content_html: '<p onclick="ran()">Body<script>ran()</script><style>p{}</style><form></form><a href="javascript:ran()">link</a>',
  };
  test.use({ feed: { items: [hostile, ...items(['مرحبا بالعالم'])] }, serverOptions: '--title Bugle' });

  test('has its own title and no bar, and its articles hold no script', async ({ page }) => {
    await open(page);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Bugle');
    await expect(page.locator('.bar')).toHaveCount(0);
    await expect(page.getByText('مرحبا')).toHaveCSS('direction', 'rtl');
    await expectAccessible(page);
    await page.getByRole('link', { name: 'xxx' }).click();
    await expect(page.locator('.prose')).toHaveText('Bodylink');
    await expect(page.locator('.prose').locator('script, style, form, [onclick], [href]')).toHaveCount(0);
    await expect(page.getByRole('link', { name: 'Read the original' })).toHaveAttribute('href', hostile.url);
  });
});
