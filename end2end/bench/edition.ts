// The server's work for one new story. The story comes in a small feed of its own, so that parsing has no part in it.
import { readFileSync, renameSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFeed } from './feed.ts';
import type { Outcome } from './results.ts';
import { fetchOk, type Server } from './servers.ts';

const STORIES = 4;
const TICK_MS = 10;
const TIMEOUT_MS = 30_000;

/** As Linux counts it. */
function cpuMs(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * TICK_MS;
}

/** Writes stories 0 to `last`, each newer than the one before and than any in the large feed. */
export function writeNews(file: string, last: number): void {
  const items = Array.from({ length: last + 1 }, (_, n) => ({ id: `news-${n}`, title: `Breaking ${n}.`, summary: `Update ${n}`, tags: [] }));
  writeFeed(`${file}.new`, items.toReversed(), last + 1);
  renameSync(`${file}.new`, file);
}

/** It includes rendering each new front page. */
export async function newStory({ url, pid }: Server, newsFile: string): Promise<Outcome> {
  async function publish(n: number): Promise<void> {
    writeNews(newsFile, n);
    const isShown = async () => (await (await fetchOk(url, { 'accept-encoding': 'br' })).text()).includes(`Breaking ${n}.`);
    for (const end = Date.now() + TIMEOUT_MS; !(await isShown()); await sleep(250)) {
      if (Date.now() > end) throw new Error(`story ${n} did not reach the front page`);
    }
  }
  // By the end of this one, the work of starting up is over.
  await publish(1);
  const before = cpuMs(pid);
  for (let n = 0; n < STORIES; n++) await publish(2 + n);
  return { figures: { cpuMs: (cpuMs(pid) - before) / STORIES }, problems: [] };
}
