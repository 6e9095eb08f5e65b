// A first visit on slow 4G: how soon it counts, a first search, and a click after a dwell.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Link } from '../link.ts';
import type { Oracle } from '../oracle.ts';
import type { Outcome } from '../results.ts';
import { keyFigures, wrongStories, wrongTotals } from './search.ts';
import { HYDRATED, type Tab, WATCHING } from './visit.ts';

/** From hydration to a click, or to a later search. A dwell is 1 s of it. */
export const READING_MS = 3000;

export async function slowLoad(tab: Tab): Promise<Outcome> {
  await tab.call('mark', HYDRATED);
  const { marks } = await tab.call('read');
  // A peer starts to count as it hydrates.
  return { figures: { watchingMs: marks[WATCHING] ?? marks[HYDRATED], hydratedMs: marks[HYDRATED] }, problems: [] };
}

/** `barePath` answers the same query with nothing else to do. */
export async function slowSearch(tab: Tab, link: Link, query: string, oracle: Oracle | null, barePath?: string): Promise<Outcome> {
  await tab.call('focusAfter', HYDRATED);
  const before = link.bytes();
  await tab.type([...query]);
  const receivedKB = (link.bytes() - before) / 1000;
  const log = await tab.call('read');
  const problems = [...wrongTotals(log.frames, oracle), ...(await wrongStories(tab, query, oracle))];
  const figures: Outcome['figures'] = { lastFinalMs: keyFigures(log, tab.texts).at(-1)!.final, receivedKB };
  if (barePath) {
    await tab.page.goto(`${link.url}/healthz`);
    figures.bareMs = await tab.call('timeRequest', barePath + encodeURIComponent(query));
  }
  return { figures, problems };
}

export async function slowClick(tab: Tab): Promise<Outcome> {
  await tab.call('mark', HYDRATED);
  await sleep(READING_MS);
  await tab.page.locator('[data-article-id] a').first().click();
  await tab.page.waitForURL('**/a/*');
  await tab.call('mark', 'first-contentful-paint');
  return { figures: { shownMs: (await tab.call('read')).marks['first-contentful-paint'] }, problems: [] };
}
