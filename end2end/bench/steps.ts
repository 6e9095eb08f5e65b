// The steps of a run. Each is one visit or one burst of requests, and yields the outcomes of its parts.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from '@playwright/test';
import type { Engine } from '../engines/webdriver.ts';
import { newStory, writeNews } from './edition.ts';
import { get, post } from './http/wrk.ts';
import { type Link, openLink } from './link.ts';
import type { Options } from './options.ts';
import type { Oracle } from './oracle.ts';
import type { Cell, Part } from './plan.ts';
import { clickIn } from './probe/engines.ts';
import { list } from './probe/list.ts';
import { load, startTrace } from './probe/load.ts';
import { memory } from './probe/memory.ts';
import { scroll } from './probe/scroll.ts';
import { cold, skipCold, warm } from './probe/search.ts';
import { READING_MS, slowClick, slowLoad, slowSearch } from './probe/slow-link.ts';
import { HYDRATED, openTab, type Tab } from './probe/visit.ts';
import type { Outcome } from './results.ts';
import { type Server, startServer } from './servers.ts';

export interface Turn extends Cell {
  run: number;
  /** The file of its stories, and the folder of all that the benchmark has built. */
  feed: string;
  folder: string;
  server: Server;
  oracle: Oracle | null;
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
  const { parts, server, oracle, options, record } = turn;
  if (parts.includes('cold')) await tab.throttle(options.throttle);
  await tab.go(server.url);
  await tab.call('focusAfter', HYDRATED);
  if (parts.includes('cold')) record('cold', await cold(tab, options.coldQuery, oracle));
  else await skipCold(tab, options.coldQuery, options.throttle);
  if (parts.includes('warm')) record('warm', await warm(tab, options.queries, oracle));
  if (parts.includes('memory')) record('memory', await memory(tab));
});

async function onSlowLink(turn: Turn, visit: (tab: Tab, link: Link) => Promise<void>): Promise<void> {
  const link = await openLink(turn.server.url);
  await inTab(turn, async (tab) => {
    await tab.throttle(turn.options.throttle);
    await tab.go(link.url);
    await visit(tab, link);
  }).finally(link.close);
}

const readSlowly = (turn: Turn) => onSlowLink(turn, async (tab) => {
  if (turn.parts.includes('slow-load')) turn.record('slow-load', await slowLoad(tab));
  if (turn.parts.includes('slow-click')) turn.record('slow-click', await slowClick(tab));
});

const searchSlowly = (part: Part, readingMs: number) => (turn: Turn) => onSlowLink(turn, async (tab, link) => {
  const barePath = turn.contender === 'idlewire' ? '/api/search?q=' : undefined;
  await tab.call('mark', HYDRATED);
  await sleep(readingMs);
  turn.record(part, await slowSearch(tab, link, turn.options.coldQuery, turn.oracle, barePath));
});

const clickSlowlyIn = (engine: Engine) => async ({ server, record }: Turn) => {
  const link = await openLink(server.url);
  record(`${engine}-click`, await clickIn(engine, link.url).finally(link.close));
};

/** A plain list takes seconds to come back after each query. */
const LIST_QUERIES = 3;

const typeIntoList = (turn: Turn) => inTab(turn, async (tab) => {
  const { server, size, oracle, options, record } = turn;
  await tab.go(server.url);
  await tab.call('focusAfter', HYDRATED);
  record('list', await list(tab, size, options.queries.slice(0, LIST_QUERIES), oracle, options.throttle));
});

/** It has a server of its own, since its stories would change the answers of the other steps. */
async function publish(turn: Turn): Promise<void> {
  const news = join(turn.folder, 'news.json');
  writeNews(news, 0);
  const server = await startServer(turn, [turn.feed, news], turn.folder, turn.options.baseline);
  turn.record('new-story', await newStory(server, news).finally(server.stop));
}

export const STEPS: { parts: Part[]; take(turn: Turn): Promise<void> }[] = [
  { parts: ['load', 'scroll'], take: read },
  { parts: ['cold', 'warm', 'memory'], take: search },
  { parts: ['slow-load', 'slow-click'], take: readSlowly },
  { parts: ['slow-search'], take: searchSlowly('slow-search', 0) },
  { parts: ['later-search'], take: searchSlowly('later-search', READING_MS) },
  { parts: ['firefox-click'], take: clickSlowlyIn('firefox') },
  { parts: ['webkit-click'], take: clickSlowlyIn('webkit') },
  { parts: ['list'], take: typeIntoList },
  { parts: ['new-story'], take: publish },
  {
    parts: ['get'],
    take: async ({ contender, run, server, record }) => record('get', await get(server, run === 1, contender === 'idlewire')),
  },
  { parts: ['post'], take: async ({ run, server, record }) => record('post', await post(server, run === 1)) },
];
