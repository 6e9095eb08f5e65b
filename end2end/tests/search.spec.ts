import { expect, open, test, waitForMark } from './fixtures.ts';
import { box, expectResults, list, listedIds, watchSearches } from './support/results.ts';
import { items, matching } from './support/stories.ts';

for (const mode of ['scheduled', 'naive']) {
  test(`each query finds what the match rule says, in ${mode} mode`, async ({ page, server }) => {
    const stories = server.stories();
    await open(page, `/?mode=${mode}`);
    await waitForMark(page, 'index-ready');
    const asked = watchSearches(page);
    for (const query of ['e', 'CAFE', "world's", ' the  new ', 'ελπ', 'police report a', '"of the" river?', 'zqxjk']) {
      await box(page).clear();
      await box(page).pressSequentially(query);
      await expectResults(page, query, matching(stories, query));
    }
    await expect(page.getByRole('status')).toHaveText('No story matches');
    expect(asked, 'with the archive here, the server is not asked').toEqual([]);
  });
}

test('a stale search never shows, and keys are handled while a slow one runs', async ({ page }) => {
  await open(page, '/?slow=1');
  await waitForMark(page, 'index-ready');
  const shown = await page.evaluate(async () => {
    const [input, results] = [document.querySelector('input')!, document.querySelector<HTMLElement>('[data-results]')!];
    const queries: (string | undefined)[] = [];
    const done = new Promise((resolve) => {
      new MutationObserver(() => resolve(queries.push(results.dataset.query))).observe(results, { attributeFilter: ['data-query'] });
    });
    for (const text of ['v', 'vo', 'vol']) {
      input.value = text;
      input.dispatchEvent(new Event('input', { bubbles: true }));
      await new Promise(requestAnimationFrame);
    }
    await done;
    return queries;
  });
  expect(shown).toEqual(['vol']);
});

test("naive mode has filtered by the time the key's handler returns", async ({ page }) => {
  await open(page, '/?mode=naive');
  await waitForMark(page, 'index-ready');
  await page.evaluate(() => {
    addEventListener('input', () => Reflect.set(window, 'answered', document.querySelector<HTMLElement>('[data-results]')!.dataset.query));
  });
  await box(page).press('v');
  expect(await page.evaluate('answered')).toBe('v');
});

test('scrolling the results adds more, in order', async ({ page, server }) => {
  const ids = matching(server.stories(), 'the');
  await open(page, '/?q=the');
  await expectResults(page, 'the', ids);
  for (const count of [100, 150]) {
    await page.getByRole('link', { name: 'More results' }).scrollIntoViewIfNeeded();
    await expect.poll(async () => (await listedIds(page)).slice(0, count)).toEqual(ids.slice(0, count));
  }
});

test('the query is in the address, so reload and Back restore it and clearing brings the front page', async ({ page, server }) => {
  const ids = matching(server.stories(), 'café & a');
  await open(page);
  await box(page).fill('café & a');
  await expect(page).toHaveURL('/?q=caf%C3%A9+%26+a');
  await page.reload();
  await expectResults(page, 'café & a', ids);

  await box(page).fill('volcano');
  await expectResults(page, 'volcano', matching(server.stories(), 'volcano'));
  await list(page).getByRole('link').first().click();
  await expect(page).toHaveURL(/\/a\//);
  await page.goBack();
  await expect(box(page)).toHaveValue('volcano');
  await waitForMark(page, 'hydrated');
  await box(page).press('Escape');
  await expect(page.locator('[data-article-id]')).toHaveCount(500);
  await expect(page).toHaveURL('/');
});

test('Back within the page restores the query that the address had', async ({ page }) => {
  await open(page);
  await page.getByRole('link', { name: 'Skip to the stories' }).press('Enter');
  await box(page).fill('river');
  await expect(page).toHaveURL('/?q=river');
  await page.goBack();
  await expect(box(page)).toHaveValue('');
  await expect(list(page)).toHaveAttribute('data-query', '');
});

test('the links to other pages of results follow a new query', async ({ page }) => {
  await open(page, '/?q=the&page=2');
  await expect(page.getByRole('link', { name: 'Previous results' })).toBeVisible();
  await box(page).fill('a');
  await expect(page.getByRole('link', { name: 'Previous results' })).toHaveCount(0);
  await expect(page.getByRole('link', { name: 'More results' })).toHaveAttribute('href', /\/\?q=a&page=2$/);
});

test('text typed before hydration is kept and searched', async ({ page, server }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/*.wasm', (route) => held.then(() => route.continue()));
  await page.goto('/', { waitUntil: 'commit' });
  await box(page).pressSequentially('harbour');
  await expect(list(page)).toHaveAttribute('data-query', '');
  release();
  await expectResults(page, 'harbour', matching(server.stories(), 'harbour'));
});

test('results can be sorted by newest and narrowed to a section, as the server gives them', async ({ page, server }) => {
  await open(page);
  await box(page).fill('river');
  await page.getByLabel('Order').selectOption('newest');
  await expectResults(page, 'river', matching(server.stories(), 'river', { sort: 'newest' }));
  await page.getByLabel('Section', { exact: true }).selectOption('World');
  const narrowed = matching(server.stories(), 'river', { sort: 'newest', section: 'World' });
  await expectResults(page, 'river', narrowed);
  await expect(page).toHaveURL('/?q=river&sort=newest&section=World');
  await open(page, page.url());
  await expectResults(page, 'river', narrowed);
  await expect(page.getByLabel('Section', { exact: true })).toHaveValue('World');
});

test('a query with no match offers a near spelling that has one', async ({ page, server }) => {
  await open(page);
  await box(page).fill('volcnao');
  await expect(page.locator('[data-suggestion]')).toHaveText('volcano');
  await page.locator('[data-suggestion]').click();
  await expectResults(page, 'volcano', matching(server.stories(), 'volcano'));
  await expect(box(page)).toHaveValue('volcano');
  await expect(page).toHaveTitle(/^volcano · /);
});

test('an article has the search box', async ({ page, server }) => {
  await open(page, `/a/${server.stories()[0].id}`);
  await page.keyboard.type('/volcano\n');
  await expectResults(page, 'volcano', matching(server.stories(), 'volcano'));
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });

  test('the same form gives the same results, a page at a time', async ({ page, server }) => {
    const ids = matching(server.stories(), 'é The');
    await page.goto('/');
    await box(page).fill('é The');
    await box(page).press('Enter');
    await expectResults(page, 'é The', ids);
    await page.getByRole('link', { name: 'More results' }).press('Enter');
    await expect(page).toHaveURL(/page=2/);
    await expect.poll(() => listedIds(page)).toEqual(ids.slice(50, 100));
  });
});

test.describe('on a small feed', () => {
  test.use({ feed: { items: items(['Crème <img src=x> brûlée', '東京 and/or 大阪', 'とうきょう']) } });

  test('matches are marked and counted, slash focuses the box and Escape clears it', async ({ page }) => {
    await open(page);
    await page.keyboard.type('/creme <img');
    await expect(list(page).locator('mark')).toHaveText(['Crème', '<img']);
    await expect(page.getByRole('status')).toHaveText('1 story matches');
    await expect(page.getByText('大阪')).toBeHidden();
    await page.keyboard.press('Escape');
    await expect(page.getByText('大阪')).toBeVisible();
    await page.keyboard.type('d/o');
    await expect(list(page).locator('mark')).toHaveText(['d/o']);
  });

  test('filtering goes on during composition, and Escape is left to the IME', async ({ page, context }) => {
    await open(page);
    await box(page).focus();
    const cdp = await context.newCDPSession(page);
    await cdp.send('Input.imeSetComposition', { text: 'とう', selectionStart: 2, selectionEnd: 2 });
    await expect(list(page).locator('mark')).toHaveText(['とう']);
    await box(page).dispatchEvent('keydown', { key: 'Escape', isComposing: true });
    await expect(box(page)).toHaveValue('とう');
    await cdp.send('Input.insertText', { text: '東京' });
    await expect(list(page).locator('mark')).toHaveText(['東京']);
  });
});
