import type { Locator, Page } from '@playwright/test';
import { expect, expectAccessible, open, test } from './fixtures.ts';

test.use({ serverOptions: '--sample 20' });

const figures = (page: Page): Locator => page.locator('.model-figures strong');
const reason = (page: Page): Locator => page.getByRole('status');
const task = (page: Page, name: string): Locator => page.getByRole('group', { name, exact: true });
const queue = (page: Page, name: string): Locator =>
  page.getByRole('row').filter({ has: page.getByRole('rowheader', { name }) }).getByRole('listitem');
const press = (page: Page, name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();

async function enter(field: Locator, text: string): Promise<void> {
  await field.fill(text);
  await field.press('Enter');
}

/** Where a time lies on the timeline of a run that ends at `end`, and the top of the canvas. */
async function place(page: Page, time: number, end: number): Promise<{ x: number; top: number }> {
  const { x, y, width } = await page.locator('canvas').evaluate((canvas) => canvas.getBoundingClientRect());
  const [gutter, margin, headroom] = [96, 8, 1.1];
  return { x: x + gutter + ((width - gutter - margin) * time) / (end * headroom), top: y };
}

/** The number of the canvas's pixels that have a lane's colour. */
const painted = (page: Page, lane: string): Promise<number> =>
  page.locator('canvas').evaluate((canvas: HTMLCanvasElement, name) => {
    const colour = getComputedStyle(canvas).getPropertyValue(`--lane-${name}`);
    const { buffer } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height).data;
    const wanted = Number.parseInt(`${colour.slice(1)}ff`, 16);
    const pixels = new DataView(buffer);
    return new Uint32Array(buffer).filter((_, index) => pixels.getUint32(index * 4) === wanted).length;
  }, lane);

test('each scenario is a link, and shows its own figures', async ({ page }) => {
  await open(page, '/model');
  await expect(figures(page)).toHaveText(['210 ms', '220 ms', '1', '3', '240 ms']);
  await page.getByRole('link', { name: 'Slices of 40 ms' }).click();
  await expect(figures(page)).toHaveText(['30 ms', '40 ms', '0', '3', '270 ms']);
  await expect(page).toHaveURL('/model?scenario=search-sliced-40');
});

test("on a phone the timeline is in view, whatever else is in the address, and an edit drops the preset's title", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await open(page, '/model?scenario=search-sliced-40&utm_source=x');
  await expect(page.locator('canvas')).toBeInViewport({ ratio: 0.5 });
  await expect(page.locator('.model-title')).toHaveText('Slices of 40 ms');
  await enter(page.getByLabel('Yield, ms'), '20');
  await expect(page.locator('.model-title')).toHaveText('Your scenario');
});

test('stepping shows the queues and the reason for each choice', async ({ page }) => {
  await open(page, '/model?scenario=priority-order');
  await press(page, 'Next step');
  await expect(reason(page)).toContainText('user-blocking, and hero-image is first in its line');
  await expect(queue(page, 'user-blocking')).toHaveAttribute('aria-current', 'true');
  await expect(queue(page, 'background')).toHaveText(['analytics, 20 ms left']);

  await press(page, 'Next step');
  await expect(reason(page)).toContainText('Run product-list, 10 to 40 ms');
  await expect(queue(page, 'user-blocking')).toHaveCount(0);
  await press(page, 'Back');
  await expect(reason(page)).toContainText('Run hero-image, 0 to 10 ms');

  await page.getByRole('slider', { name: 'Step' }).press('End');
  await expect(reason(page)).toContainText('Run analytics, 40 to 60 ms');
  await expect(page.getByRole('button', { name: 'Next step' })).toBeDisabled();
});

test('the slice length and the cost of a yield change the figures', async ({ page }) => {
  await open(page, '/model');
  await page.getByRole('slider', { name: 'Common slice lengths' }).press('ArrowLeft');
  await expect(page.getByLabel('Slice, ms')).toHaveValue('120');
  await enter(page.getByLabel('Slice, ms'), '16');
  await expect(figures(page)).toHaveText(['14 ms', '24 ms', '0', '3', '270 ms']);
  await enter(page.getByLabel('Yield, ms'), '1');
  await expect(figures(page).last()).toHaveText('284 ms');

  await page.getByRole('link', { name: 'Undo your changes' }).click();
  await expect(figures(page).first()).toHaveText('210 ms');
});

test('the continuation policy and a priority change the order', async ({ page }) => {
  await open(page, '/model?scenario=continuation-front&step=2');
  await expect(reason(page)).toContainText('Run A, 30 to 60 ms');
  await page.getByLabel('Continue at').selectOption('back');
  await expect(reason(page)).toContainText('Run B, 30 to 60 ms');
  await task(page, 'B').getByLabel('Priority').selectOption('background');
  await expect(reason(page)).toContainText('Run A, 30 to 60 ms');
});

test('a key can be dragged along the timeline, and a bar picks its step', async ({ page }) => {
  await open(page, '/model?scenario=search-sliced-40');
  const [from, to] = [await place(page, 150, 270), await place(page, 175, 270)];
  await page.mouse.move(from.x, from.top + 30);
  await page.mouse.down();
  await page.mouse.move(to.x, to.top + 30, { steps: 5 });
  await page.mouse.up();
  await expect(page.getByLabel('Time of key 3')).toHaveValue('175');
  await expect(figures(page).first()).toHaveText('10 ms');

  await page.mouse.click(from.x, from.top + 208);
  await expect(reason(page)).toContainText('Run search, 140 to 180 ms');
});

test('the timeline is painted again after an edit and in another colour scheme', async ({ page }) => {
  await open(page, '/model');
  await expect.poll(() => painted(page, 'user-visible')).toBeGreaterThan(5000);
  expect(await painted(page, 'user-blocking')).toBeLessThan(100);
  await task(page, 'search').getByLabel('Priority').selectOption('user-blocking');
  await expect.poll(() => painted(page, 'user-blocking')).toBeGreaterThan(5000);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => painted(page, 'user-blocking')).toBeGreaterThan(5000);
});

test('the address holds the whole scenario and the step', async ({ page }) => {
  await open(page, '/model?scenario=abort');
  await press(page, 'Remove search');
  await press(page, 'Add a task');
  await task(page, 'task-1').getByLabel('Change to').selectOption('background');
  await enter(task(page, 'task-1').getByLabel('Repeat until'), '90');
  await press(page, 'Add a key');
  await press(page, 'Remove key 1');
  await press(page, 'Next step');
  await expect(page).toHaveURL(
    '/model?scenario=abort&task=urgent,user-blocking,20,at:100&task=task-1,user-visible,30,until:90,change:50:background' +
      '&keys=180&slice=40&continue=front&yield=0&handler=6&step=1',
  );
  const before = await page.locator('.model-content').ariaSnapshot();
  await open(page, page.url());
  await expect.poll(() => page.locator('.model-content').ariaSnapshot()).toBe(before);
});

test('an endless edit is refused, and the last run stays until it is mended', async ({ page }) => {
  await open(page, '/model?scenario=starvation');
  const cost = task(page, 'banner').getByLabel('Cost');
  await enter(cost, '0');
  await expect(page.getByRole('alert')).toContainText('banner repeats and takes no time');
  await expect(page.getByRole('alert')).toBeInViewport();
  await expect(figures(page).last()).toHaveText('360 ms');
  await enter(cost, '200');
  await expect(page.getByRole('alert')).toBeEmpty();
  await expect(figures(page).last()).toHaveText('460 ms');
});

test('the page is accessible in the middle of a run, with a refused edit', async ({ page }) => {
  await open(page, '/model?scenario=idle&step=3');
  await expectAccessible(page);
  await enter(page.getByLabel('Slice, ms'), '0');
  await expect(page.getByRole('alert')).toContainText('without end');
  await expectAccessible(page);
});

test.describe(() => {
  test.use({ expectedErrors: /status of 400/ });

  test('an endless address is refused on an accessible page', async ({ page }) => {
    const response = await page.goto('/model?task=loop,background,5,until:inf');
    expect(response?.status()).toBe(400);
    await expect(page.getByRole('alert')).toContainText('without end');
    await expectAccessible(page);
  });
});

test("the front page loads none of the model's code", async ({ page }) => {
  const loadsModel = async (path: string): Promise<boolean> => {
    await open(page, path);
    const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    const modules = urls.filter((url) => url.endsWith('.wasm'));
    const bodies = await Promise.all(modules.map(async (url) => (await page.request.get(url)).body()));
    return bodies.some((body) => body.includes('search-unsliced'));
  };
  expect([await loadsModel('/'), await loadsModel('/model')]).toEqual([false, true]);
});
