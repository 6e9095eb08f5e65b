// What loading costs. Tasks come from a trace, since the Long Tasks API misses most that are only layout.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome } from '../results.ts';
import { max, sum } from '../statistics.ts';
import { HYDRATED, type Tab } from './visit.ts';

const AFTER_MS = 2000;
const LONG_TASK_MS = 50;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
}

export const startTrace = ({ browser, page }: Tab) =>
  browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing'] });

/** Needs `startTrace` before the navigation. */
export async function load(tab: Tab): Promise<Outcome> {
  let trace: Buffer;
  try {
    await tab.call('mark', HYDRATED);
    await sleep(AFTER_MS);
  } finally {
    trace = await tab.browser.stopTracing();
  }
  const hydratedMs = (await tab.call('read')).marks[HYDRATED];
  const events: TraceEvent[] = JSON.parse(trace.toString()).traceEvents;
  const mark = events.find(({ name }) => name === HYDRATED)!;
  const tasks = events
    .filter(({ name, pid, tid }) => name === 'RunTask' && pid === mark.pid && tid === mark.tid)
    .filter(({ ts }) => ts > mark.ts - hydratedMs * 1000 && ts < mark.ts + AFTER_MS * 1000)
    .map(({ dur = 0 }) => dur / 1000);
  const figures = {
    hydratedMs,
    blockingMs: sum(tasks.map((ms) => Math.max(0, ms - LONG_TASK_MS))),
    longestTaskMs: max(tasks),
    firstCodeKB: (await tab.call('codeBytesBefore', hydratedMs)) / 1000,
    codeKB: (await tab.bytes((type) => /javascript|wasm/.test(type))) / 1000,
    htmlKB: (await tab.bytes((_, request) => request.isNavigationRequest())) / 1000,
  };
  return { figures, problems: [] };
}
