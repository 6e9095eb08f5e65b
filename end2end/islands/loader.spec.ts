// The island loader's triggers, on a page whose module is a stand-in that notes what it is asked to do.
import { readFileSync } from 'node:fs';
import { expect, type Page, test } from '@playwright/test';

const LOADER = readFileSync(new URL('../../crates/leptos/src/islands/loader.js', import.meta.url));
const EMPTY_WASM = Buffer.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
const MODULE = `
  export default async () => {};
  export const hydrate = () => {};
  export function Widget(island) {
    log.push('hydrated ' + island.id);
    island.addEventListener('click', ({ target }) => log.push('click on ' + target.localName));
  }`;

/** What `<Hydrate>` renders around an island. */
function island(id: string, when?: object): string {
  const markup = `<leptos-island id="${id}" data-component="Widget"><button>${id}</button><input type="checkbox"></leptos-island>`;
  const never = { idle: null, visible: null, interaction: null, restored: false, events: ['pointerdown', 'click'] };
  return when ? `<div data-hydrate='${JSON.stringify({ ...never, ...when })}'>${markup}</div>` : markup;
}

/** The module arrives once `arrival` has resolved. */
async function load(page: Page, body: string, arrival?: Promise<void>): Promise<void> {
  const html = `<!doctype html>
    <script>log = []; document.addEventListener('click', () => log.push('click on the page'))</script>
    <script type="module" src="/loader.js" data-island-loader="/app.js" data-wasm="/app.wasm"></script>${body}`;
  const files: Record<string, [string, string | Buffer]> = {
    '/': ['text/html', html],
    '/loader.js': ['text/javascript', LOADER],
    '/app.js': ['text/javascript', MODULE],
    '/app.wasm': ['application/wasm', EMPTY_WASM],
  };
  await page.route('**/*', async (route) => {
    const path = new URL(route.request().url()).pathname;
    if (path === '/app.js') await arrival;
    const [contentType, content] = files[path] ?? ['text/plain', ''];
    await route.fulfill({ contentType, body: content });
  });
  await page.goto('http://islands.localhost/', { waitUntil: 'domcontentloaded' });
}

const expectLog = (page: Page, log: string[]) => expect.poll(() => page.evaluate('log')).toEqual(log);

test('an island waits for its interaction, and the click that woke it happens once', async ({ page }) => {
  let arrive!: () => void;
  const body = island('menu', { interaction: '*' }) + island('other', { interaction: '*' });
  await load(page, body, new Promise((resolve) => (arrive = resolve)));
  await page.getByText('menu').click();
  await expectLog(page, []);
  arrive();
  const click = ['click on button', 'click on the page'];
  await expectLog(page, ['hydrated menu', ...click]);
  await page.getByText('menu').click();
  await expectLog(page, ['hydrated menu', ...click, ...click]);
});

test('a click that the browser acts on is not replayed', async ({ page }) => {
  let arrive!: () => void;
  await load(page, island('menu', { interaction: '*' }), new Promise((resolve) => (arrive = resolve)));
  await page.getByRole('checkbox').click();
  arrive();
  await expectLog(page, ['click on the page', 'hydrated menu']);
  await expect(page.getByRole('checkbox')).toBeChecked();
});

test('an island hydrates as it comes near the viewport, and a farther one still waits', async ({ page }) => {
  const gap = '<div style="height: 3000px"></div>';
  const [near, far] = ['near', 'far'].map((id) => gap + island(id, { visible: '400px' }));
  await load(page, island('top') + near + far);
  await expectLog(page, ['hydrated top']);
  await page.evaluate(() => scrollTo(0, 3000 - innerHeight - 200));
  await expectLog(page, ['hydrated top', 'hydrated near']);
  await expect(page.getByText('near')).not.toBeInViewport();
});

test('an idle island hydrates by its timeout on a page that is never idle', async ({ page }) => {
  await page.addInitScript('requestIdleCallback = () => 0');
  await load(page, island('later', { idle: 100 }) + island('first'));
  await expectLog(page, ['hydrated first', 'hydrated later']);
});
