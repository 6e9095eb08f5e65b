// `use_deferred` and `SlicedFor`. A page's own script acts between the slices, so nothing here depends on speed.
import type { Page } from '@playwright/test';
import { expectAccessible } from '../tests/fixtures.ts';
import { chooseSize, expect, onScreen, open, settle, test } from './fixtures.ts';

const cards = (page: Page) => page.locator('.cards li');

/** Holds the WASM back until the function that it gives is called. */
async function holdWasm(page: Page): Promise<() => void> {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/*.wasm', (route) => released.then(() => route.continue()));
  return release;
}

/** Chooses a size, and gives each card on screen with its position, as the list first changes and once it is whole. */
const refill = (page: Page, size: number, jumpTo?: number) =>
  page.evaluate(
    async ([value, y]) => {
      const list = document.querySelector('.cards')!;
      const frame = () => new Promise(requestAnimationFrame);
      const look = () => ({
        rendered: list.children.length,
        shown: [...list.children].flatMap((card) => {
          const { left, top, bottom } = card.getBoundingClientRect();
          return bottom > 0 && top < innerHeight ? [`${card.textContent} at ${Math.round(left)},${Math.round(top)}`] : [];
        }),
      });
      document.querySelector<HTMLElement>(`[value="${value}"]`)!.click();
      await new Promise((changed) => new MutationObserver(changed).observe(list, { attributeFilter: ['aria-busy'] }));
      if (y !== undefined) scrollTo(0, y);
      await frame();
      const first = look();
      while (list.ariaBusy === 'true') await frame();
      return { first, last: look() };
    },
    [size, jumpTo] as const,
  );

test('a tap before the WASM has arrived is answered, and then filters', async ({ page }) => {
  const release = await holdWasm(page);
  await page.goto('/', { waitUntil: 'domcontentloaded' });
  await chooseSize(page, 42);
  await page.getByLabel('Filter').fill('teal');
  await expect(cards(page)).toHaveCount(24);
  release();
  await expect(page.getByRole('status')).toHaveText('43 found in size 42');
  await expect(cards(page)).toHaveCount(43);
});

test('a tap while the cards are still coming is answered before the next of them', async ({ page }) => {
  const release = await holdWasm(page);
  await page.goto('/', { waitUntil: 'domcontentloaded' });
  const answered = page.evaluate(async () => {
    const [list, status] = [document.querySelector('.cards')!, document.querySelector('output')!];
    const changed = (node: Node) =>
      new Promise((done) => new MutationObserver(done).observe(node, { childList: true, subtree: true }));
    await changed(list);
    await new Promise((later) => setTimeout(later));
    const atTap = list.children.length;
    document.querySelector<HTMLElement>('[value="42"]')!.click();
    await changed(status);
    return { atTap, atAnswer: list.children.length, text: status.textContent, isPending: status.ariaBusy };
  });
  // Scripts run in order, so that one is watching by now.
  await page.evaluate('0').then(release);
  const { atTap, ...answer } = await answered;
  expect(atTap).toBeLessThan(500);
  expect(answer).toEqual({ atAnswer: atTap, text: '500 found in size 42', isPending: 'true' });
  await settle(page);
  await expect(cards(page)).toHaveCount(428);
});

test('the server computes the first value, and the browser hydrates it', async ({ page, request }) => {
  const path = '/?q=TEAL+su&size=42';
  const html = await (await request.get(path)).text();
  const links = [...html.matchAll(/href="(\/p\/\d+)"/g)].map(([, link]) => link);
  expect(links).toEqual([15, 65, 115, 165, 215, 265, 365, 415, 465].map((id) => `/p/${id}`));
  expect(html).not.toContain('aria-busy="true"');
  await open(page, path);
  expect(await cards(page).getByRole('link').evaluateAll((all) => all.map((a) => a.getAttribute('href')))).toEqual(links);
});

test('a newer input replaces the work, and the older result never shows', async ({ page }) => {
  await open(page);
  const states = await page.evaluate(async () => {
    const [box, status] = [document.querySelector('input')!, document.querySelector('output')!];
    const seen: string[] = [];
    const type = (value: string) => Object.assign(box, { value }).dispatchEvent(new Event('input', { bubbles: true }));
    await new Promise<void>((done) => {
      new MutationObserver(() => {
        seen.push(`${status.textContent}, ${status.ariaBusy === 'true' ? 'pending' : 'settled'}`);
        if (status.ariaBusy === 'false') done();
        else if (box.value === 'teal') type('racer');
      }).observe(status, { attributes: true, characterData: true, subtree: true });
      type('teal');
    });
    return [...new Set(seen)];
  });
  expect(states).toEqual(['500 found, pending', '123 found, settled']);
});

for (const [name, style] of [
  ['as tall as their room', ''],
  ['taller than their room', '.cards li { height: 333px }'],
]) {
  test(`far down, the cards in view come first and stay put, when they are ${name}`, async ({ page }) => {
    await open(page);
    await page.addStyleTag({ content: `/* ${name} */ ${style}` });
    await page.evaluate(() => scrollTo(0, 15_000));
    const { first, last } = await refill(page, 41);
    expect(first.rendered).toBeLessThan(40);
    expect(first.shown.length).toBeGreaterThan(8);
    expect(last).toEqual({ rendered: 428, shown: first.shown });
  });
}

test('a jump into the room of cards to come finds cards there', async ({ page }) => {
  await open(page);
  const { first, last } = await refill(page, 41, 20_000);
  expect(first.rendered).toBeLessThan(100);
  expect(first.shown.length).toBeGreaterThan(8);
  expect(last.shown).toEqual(first.shown);
});

test('leaving in the middle of its work cleans the page up, and coming back starts again', async ({ page }) => {
  await open(page);
  await page.evaluate(async () => {
    const list = document.querySelector('.cards')!;
    const choose = (size: number) => document.querySelector<HTMLElement>(`[value="${size}"]`)!.click();
    choose(42);
    await new Promise((changed) => new MutationObserver(changed).observe(list, { childList: true }));
    choose(41);
    list.querySelector('a')!.click();
  });
  await expect(page.getByText(/Model \d+ is/)).toBeVisible();
  // The fixture fails the test if a listener or a task touches what was disposed of.
  await page.evaluate(() => dispatchEvent(new Event('scroll')));
  await page.goBack();
  await settle(page);
  await expect(page.getByLabel('41', { exact: true })).toBeChecked();
  await expect(cards(page)).toHaveCount(428);
  expect(await onScreen(page)).not.toEqual([]);
});

test('both pages are accessible', async ({ page }) => {
  await open(page, '/?q=teal+suede');
  await expectAccessible(page);
  await page.goto('/p/7');
  await expectAccessible(page);
});
