// Typing into a list that holds every story.
import type { Oracle } from '../oracle.ts';
import type { Outcome } from '../results.ts';
import { quantile } from '../statistics.ts';
import { CLEAR } from './input.ts';
import { keyFigures, wrongStories, wrongTotals } from './search.ts';
import type { Tab } from './visit.ts';

/** Each query starts from the whole list, rendered. Only its own keys are slowed and timed. */
export async function list(tab: Tab, rows: number, queries: string[], oracle: Oracle | null, throttle: number): Promise<Outcome> {
  const stories = [];
  for (const query of queries) {
    if (tab.texts.length) await tab.type([CLEAR]);
    await tab.call('rendered', rows);
    await tab.throttle(throttle);
    await tab.type([...query]);
    await tab.throttle(1);
    stories.push(...(await wrongStories(tab, query, oracle)));
  }
  const log = await tab.call('read');
  const keys = keyFigures(log, tab.texts).filter((_, n) => tab.texts[n]);
  const of = (name: 'delay' | 'final', q: number) => quantile(keys.map((key) => key[name]), q);
  const figures = { delayP95Ms: of('delay', 0.95), finalP50Ms: of('final', 0.5), finalP95Ms: of('final', 0.95) };
  return { figures, problems: [...wrongTotals(log.frames, oracle), ...stories] };
}
