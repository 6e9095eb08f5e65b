// A click after a dwell in Firefox or WebKit. Neither can slow its CPU.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { Browser, type Engine } from '../../engines/webdriver.ts';
import type { Outcome } from '../results.ts';
import { READING_MS } from './slow-link.ts';
import { HYDRATED } from './visit.ts';

export async function clickIn(engine: Engine, url: string): Promise<Outcome> {
  const browser = new Browser();
  /** When the page at this path made the entry. */
  async function timeOf(path: string, name: string): Promise<number> {
    const read = () => browser.evaluate(`location.pathname.startsWith('${path}') && performance.getEntriesByName('${name}')[0]?.startTime || 0`);
    await expect.poll(read, { intervals: [500], timeout: 30_000 }).toBeGreaterThan(0);
    return Number(await read());
  }
  try {
    await browser.start(engine);
    await browser.goto(url);
    await timeOf('/', HYDRATED);
    await sleep(READING_MS);
    await browser.click('[data-article-id] a');
    return { figures: { shownMs: await timeOf('/a/', 'first-contentful-paint') }, problems: [] };
  } finally {
    await browser.stop();
  }
}
