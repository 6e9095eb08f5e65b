// Typing while the index is built (cold) and once it is ready (warm).
import { setTimeout as sleep } from 'node:timers/promises';
import type { Oracle } from '../oracle.ts';
import type { Outcome } from '../results.ts';
import { max, quantile } from '../statistics.ts';
import { CLEAR, KEY_MS } from './input.ts';
import type { Log } from './recorder.ts';
import { READY, type Tab } from './visit.ts';

/** Event Timing reports after the frame is presented. */
const PRESENT_MS = 100;

const letters = (text: string) => text.replace(/[\s\p{C}]/gu, '');

/** For each key: its wait, its paint (16 stands for "16 or less"), and the first frame final for it or a later key. */
export function keyFigures({ keys, events, frames }: Log, texts: string[]) {
  return keys.map(({ at, delay }, n) => {
    const final = frames.find((frame) =>
      keys.some((key, k) => k >= n && key.at + key.delay < frame.at && texts[k] === frame.query))!;
    const paint = Math.max(16, ...events.filter((event) => Math.abs(event.at - at) < 1).map((event) => event.ms));
    return { at, delay, paint, final: final.at - at };
  });
}

/** Checks every total that a frame showed as final. */
export function wrongTotals(frames: Log['frames'], oracle: Oracle | null) {
  if (!oracle) return [];
  const wrong = frames.filter(({ query, total }) => query.trim() && total !== oracle(query).total);
  return [...new Set(wrong.map(({ query, total }) => `found ${total} for "${query}", not ${oracle(query).total}`))];
}

/** Checks which stories the list shows, and their order. Titles are compared, since each contender has its own ids. */
export async function wrongStories(tab: Tab, query: string, oracle: Oracle | null) {
  if (!oracle) return [];
  const { titles, total } = oracle(query);
  const cards = await tab.call('results', titles.length);
  const wrong = titles.findIndex((title, n) => !letters(cards[n] ?? '').includes(letters(title)));
  if (wrong >= 0) return [`result ${wrong + 1} for "${query}" is not "${titles[wrong]}"`];
  return cards.length > total ? [`showed ${cards.length} stories for "${query}", which matches ${total}`] : [];
}

export async function cold(tab: Tab, query: string, oracle: Oracle | null): Promise<Outcome> {
  await tab.type([...query]);
  await tab.call('mark', READY);
  await sleep(PRESENT_MS);
  const log = await tab.call('read');
  const keys = keyFigures(log, tab.texts);
  const stories = await wrongStories(tab, query, oracle);
  await tab.type([CLEAR]);
  const figures = {
    delayMaxMs: max(keys.map((key) => key.delay)),
    paintMaxMs: max(keys.map((key) => key.paint)),
    firstFinalMs: keys[0].final,
    lastFinalMs: keys.at(-1)!.final,
    indexReadyMs: Math.max(0, log.marks[READY] - log.focused),
    keysBeforeReady: keys.filter((key) => key.at < log.marks[READY]).length,
  };
  return { figures, problems: [...wrongTotals(log.frames, oracle), ...stories] };
}

/** Leaves the page as `cold` does, with its search code warmed up, but builds the index at full speed. */
export async function skipCold(tab: Tab, query: string, throttle: number) {
  await tab.call('mark', READY);
  await tab.type([...query]);
  await tab.type([CLEAR]);
  await tab.throttle(throttle);
}

export async function warm(tab: Tab, queries: string[], oracle: Oracle | null): Promise<Outcome> {
  const first = tab.texts.length;
  const stories = [];
  for (const query of queries) {
    await sleep(KEY_MS);
    await tab.type([...query]);
    stories.push(...(await wrongStories(tab, query, oracle)));
    await sleep(KEY_MS);
    await tab.type([CLEAR]);
  }
  await sleep(PRESENT_MS);
  const log = await tab.call('read');
  const keys = keyFigures(log, tab.texts).slice(first);
  const of = (name: 'delay' | 'paint' | 'final', q: number) => quantile(keys.map((key) => key[name]), q);
  const figures = {
    delayP50Ms: of('delay', 0.5),
    delayP95Ms: of('delay', 0.95),
    paintP95Ms: of('paint', 0.95),
    finalP50Ms: of('final', 0.5),
    finalP95Ms: of('final', 0.95),
  };
  const frames = log.frames.filter(({ at }) => at > keys[0].at);
  return { figures, problems: [...wrongTotals(frames, oracle), ...stories] };
}
