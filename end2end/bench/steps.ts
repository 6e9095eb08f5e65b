// The steps of a run. Each is one visit or one burst of requests, and yields the outcomes of its parts.
import type { Browser } from '@playwright/test';
import { get, post } from './http/wrk.ts';
import type { Options } from './options.ts';
import type { Oracle } from './oracle.ts';
import type { Cell, Part } from './plan.ts';
import { load, startTrace } from './probe/load.ts';
import { memory } from './probe/memory.ts';
import { scroll } from './probe/scroll.ts';
import { cold, skipCold, warm } from './probe/search.ts';
import { HYDRATED, openTab, type Tab } from './probe/visit.ts';
import type { Outcome } from './results.ts';
import type { Server } from './servers.ts';

export interface Turn extends Cell {
  run: number;
  server: Server;
  oracle: Oracle;
  options: Options;
  browser: Browser;
  record(part: Part, outcome: Outcome): void;
}

async function inTab(turn: Turn, visit: (tab: Tab) => Promise<void>) {
  const tab = await openTab(turn.browser);
  try {
    await visit(tab);
  } catch (error) {
    tab.errors.push((error as Error).message);
  }
  await tab.close();
  if (tab.errors.length) throw new Error(tab.errors.join('; '));
}

const read = (turn: Turn) => inTab(turn, async (tab) => {
  const { contender, parts, server, options, record } = turn;
  const before = contender === 'floor' ? null : await server.stats();
  if (parts.includes('load')) await startTrace(tab);
  await tab.throttle(options.throttle);
  await tab.go(server.url);
  if (parts.includes('load')) record('load', await load(tab));
  if (parts.includes('scroll')) record('scroll', await scroll(tab, server, before));
});

const search = (turn: Turn) => inTab(turn, async (tab) => {
  const { contender, parts, server, options, record } = turn;
  const oracle = contender === 'floor' ? null : turn.oracle;
  if (parts.includes('cold')) await tab.throttle(options.throttle);
  await tab.go(server.url);
  await tab.call('focusAfter', HYDRATED);
  if (parts.includes('cold')) record('cold', await cold(tab, options.coldQuery, oracle));
  else await skipCold(tab, options.coldQuery, options.throttle);
  if (parts.includes('warm')) record('warm', await warm(tab, options.queries, oracle));
  if (parts.includes('memory')) record('memory', await memory(tab));
});

export const STEPS: { parts: Part[]; take(turn: Turn): Promise<void> }[] = [
  { parts: ['load', 'scroll'], take: read },
  { parts: ['cold', 'warm', 'memory'], take: search },
  {
    parts: ['get'],
    take: async ({ contender, run, server, record }) => record('get', await get(server, run === 1, contender === 'idlewire')),
  },
  { parts: ['post'], take: async ({ run, server, record }) => record('post', await post(server, run === 1)) },
];
