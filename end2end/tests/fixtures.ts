// Every test gets a real server of its own, and fails on any error in the console.
import AxeBuilder from '@axe-core/playwright';
import { test as base, type BrowserContext, expect, type Page } from '@playwright/test';
import { Server } from './support/server.ts';

export { expect };

interface Fixtures {
  /** The server's command line: `test.use({ serverOptions: '--sample 600' })`. */
  serverOptions: string;
  /** If there are any, the server reads a JSON Feed of them in place of the sample edition. */
  feed: { items: object[] } | undefined;
  /** Errors that the test provokes. */
  expectedErrors: RegExp | undefined;
  server: Server;
}

export function collectErrors(context: BrowserContext): string[] {
  const errors: string[] = [];
  context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  context.on('weberror', (error) => errors.push(String(error.error().stack)));
  return errors;
}

export const test = base.extend<Fixtures>({
  serverOptions: ['', { option: true }],
  feed: [undefined, { option: true }],
  expectedErrors: [undefined, { option: true }],
  async server({ serverOptions, feed }, use) {
    const server = new Server();
    await server.start([...serverOptions.split(' ').filter(Boolean), ...(feed ? ['--feed', server.writeFeed(feed.items)] : [])]);
    await use(server);
    await server.dispose();
  },
  baseURL: ({ server }, use) => use(server.url),
  async context({ context, expectedErrors }, use) {
    const errors = collectErrors(context);
    await use(context);
    expect(errors.filter((error) => !expectedErrors?.test(error)), 'errors in the console').toEqual([]);
  },
});

type Mark = 'watching' | 'hydrated' | 'index-ready';

export const hasMark = (page: Page, name: Mark): Promise<boolean> =>
  page.evaluate((mark) => performance.getEntriesByName(mark).length > 0, `idlewire:${name}`);

export const waitForMark = (page: Page, name: Mark): Promise<void> =>
  expect.poll(() => hasMark(page, name), { intervals: [30], message: `the mark ${name}` }).toBe(true);

/** Loads a page and waits until it is hydrated. */
export async function open(page: Page, path = '/'): Promise<void> {
  await page.goto(path);
  await waitForMark(page, 'hydrated');
}

/** WCAG 2.2 AA with nothing overflowing sideways, light and dark, on a phone and a desktop. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const width of [360, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      const tags = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
      const { violations } = await new AxeBuilder({ page }).withTags(tags).analyze();
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
      expect(found, `${width} px, ${colorScheme}`).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
}
