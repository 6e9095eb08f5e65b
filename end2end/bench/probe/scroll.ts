// A reader scrolls past 500 cards, rests, and leaves.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome } from '../results.ts';
import type { Server, Stats } from '../servers.ts';
import { quantile, sum } from '../statistics.ts';
import { wheel } from './input.ts';
import { HYDRATED, type Tab } from './visit.ts';

const LEGS = 4;
const LEG_MS = 2000;
const REST_MS = 2000;
const DELIVERY_MS = 3000;

const counts = ({ articles }: Stats) => new Map(articles.map(({ id, impressions }) => [id, impressions]));

/** How many of the ids the server has not counted since `before`, once they have had time to arrive. */
async function undelivered(server: Server, before: Stats, ids: string[]) {
  const old = counts(before);
  for (const end = Date.now() + DELIVERY_MS; ; await sleep(100)) {
    const now = counts(await server.stats());
    const missing = ids.filter((id) => now.get(id) === old.get(id) || !now.get(id)).length;
    if (!missing || Date.now() > end) return missing;
  }
}

/** `before` is the server's count from before the navigation, or null for a page that is not meant to count. */
export async function scroll(tab: Tab, server: Server, before: Stats | null): Promise<Outcome> {
  await tab.call('mark', HYDRATED);
  const atLoad = (await tab.call('read')).callbacks.length;
  const cards = await tab.call('watchCards');
  // Each leg aims afresh: a page that is laid out as it nears the viewport changes its height on the way.
  for (let legs = LEGS; legs > 0; legs--) await wheel(tab.cdp, (await tab.call('toScroll')) / legs, LEG_MS);
  for (let n = 0, left; n < 10 && (left = await tab.call('toScroll')) > 0; n++) await wheel(tab.cdp, left, 200);
  await sleep(REST_MS);
  await tab.call('hide');
  await sleep(300);

  const log = await tab.call('read');
  const callbacks = log.callbacks.slice(atLoad);
  if (!callbacks.length) throw new Error('no observer callback ran');
  const lost = before ? await undelivered(server, before, log.seen) : 0;
  const problems = lost ? [`lost ${lost} of ${log.seen.length} impressions`] : [];
  if (log.seen.length < cards * 0.95) problems.push(`the scroll showed only ${log.seen.length} of ${cards} cards`);
  const paths = tab.requests.map((request) => new URL(request.url()).pathname);
  const figures = {
    callbackMeanMs: sum(callbacks) / callbacks.length,
    callbackP95Ms: quantile(callbacks, 0.95),
    callbackTotalMs: sum(callbacks),
    beacons: paths.filter((path) => path === '/i').length,
    prefetches: paths.filter((path) => path.startsWith('/a/')).length,
    seen: log.seen.length,
    lost,
  };
  return { figures, problems };
}
