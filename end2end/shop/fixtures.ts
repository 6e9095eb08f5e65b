// Every test gets the example's real server to itself. `./dev end2end shop/` builds it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Page } from '@playwright/test';
import { inTarget } from '../programs.ts';
import { test as base, expect } from '../tests/fixtures.ts';

export { expect };

/** A line that the server printed. */
interface Line {
  receipt?: { view: string; seq: number };
  payload?: { ids?: string[]; product?: number };
  described?: string;
}

export class Shop {
  readonly lines: Line[] = [];
  url = '';

  /** The impressions of each page view, sorted. */
  views(): string[][] {
    const views = new Map<string, string[]>();
    for (const { receipt, payload } of this.lines) {
      if (receipt && payload?.ids) views.set(receipt.view, [...(views.get(receipt.view) ?? []), ...payload.ids].toSorted());
    }
    return [...views.values()];
  }

  orders(): number[] {
    return this.lines.flatMap(({ payload }) => payload?.product ?? []);
  }

  described(): string[] {
    return this.lines.flatMap(({ described }) => described ?? []).toSorted();
  }
}

export const test = base.extend<{ shop: Shop }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async shop({}, use) {
    const shop = new Shop();
    const env = { LEPTOS_OUTPUT_NAME: 'shop', LEPTOS_SITE_ROOT: inTarget('shop-site'), LEPTOS_SITE_ADDR: '127.0.0.1:0' };
    const child = spawn(inTarget('debug/shop'), { env, stdio: ['ignore', 'pipe', 'inherit'] });
    shop.url = await new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', () => reject(new Error('the shop ended')));
      createInterface(child.stdout).on('line', (line) => {
        if (line.startsWith('{')) shop.lines.push(JSON.parse(line));
        else resolve(line.slice(line.indexOf('http:')));
      });
    });
    await use(shop);
    if (child.kill()) await once(child, 'close');
  },
  baseURL: ({ shop }, use) => use(shop.url),
});

/** Waits until the index is built, and the list is whole and up to date. */
export async function settle(page: Page): Promise<void> {
  await expect(page.locator('main:has([data-indexed]):not(:has([aria-busy=true]))')).toBeAttached();
}

export async function open(page: Page, path = '/'): Promise<void> {
  await page.goto(path);
  await settle(page);
}

export const chooseSize = (page: Page, size: number): Promise<void> => page.getByLabel(String(size), { exact: true }).check();

/** The products of which half shows below the form, by their boxes after the next frame. Sorted. */
export const onScreen = (page: Page): Promise<string[]> =>
  page.evaluate(async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
    const cards = [...document.querySelectorAll('.cards li')].filter((card) => {
      const { top, bottom, height } = card.getBoundingClientRect();
      return Math.min(bottom, innerHeight) - Math.max(top, covered) >= height / 2;
    });
    return cards.map((card) => card.querySelector('a')!.pathname.slice('/p/'.length)).toSorted();
  });

export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())].toSorted();
