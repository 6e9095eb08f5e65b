// Requests a second, measured with wrk.
import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { promisify } from 'node:util';
import { findProgram } from '../../programs.ts';
import type { Outcome } from '../results.ts';
import { fetchOk, type Server } from '../servers.ts';

const GET_SECONDS = 2;
const POST_SECONDS = 3;
const BATCH_IDS = 12;
const BROTLI = ['--header', 'Accept-Encoding: br'];

export const findWrk = () => findProgram('wrk', 'install it, or leave out get and post with --only');

async function wrk(script: string, seconds: number, ...args: string[]) {
  const options = ['--threads', '1', '--connections', '32', '--duration', `${seconds}s`, '--script', script];
  const { stdout } = await promisify(execFile)(findWrk(), [...options, ...args], { cwd: import.meta.dirname });
  const report: Record<'answers' | 'refused' | 'broken' | 'seconds', number> =
    JSON.parse(stdout.slice(stdout.lastIndexOf('{')));
  if (report.broken) throw new Error(`${report.broken} connections broke`);
  return { ...report, accepted: report.answers - report.refused };
}

/** `first` warms the server up beforehand: Node compiles hot code as it runs. */
export async function get({ url }: Server, first: boolean, withFloor: boolean): Promise<Outcome> {
  const page = await fetchOk(url, { 'accept-encoding': 'br' });
  const problems = page.headers.get('content-encoding') === 'br' ? [] : ['the front page came without brotli'];
  if (!(await page.text()).includes('data-article-id')) problems.push('the front page has no cards');
  async function rate(path: string, duration: number) {
    const { accepted, refused, seconds } = await wrk('report.lua', duration, ...BROTLI, url + path);
    if (refused) problems.push(`${refused} requests for ${path} were refused`);
    return accepted / seconds;
  }
  if (first) await rate('/', 1);
  const figures: Outcome['figures'] = { perSecond: await rate('/', GET_SECONDS) };
  if (withFloor) figures.emptyPerSecond = await rate('/healthz', 1);
  return { figures, problems };
}

export async function post(server: Server, first: boolean): Promise<Outcome> {
  // Each contender has ids of its own.
  const page = await (await fetchOk(server.url)).text();
  const ids = [...new Set(Array.from(page.matchAll(/data-article-id="([^"]+)"/g), ([, id]) => id))];
  if (ids.length < BATCH_IDS) throw new Error(`the front page has ${ids.length} cards, too few for a batch`);
  const lists = Array.from({ length: ids.length / BATCH_IDS }, (_, n) =>
    JSON.stringify(ids.slice(n * BATCH_IDS, (n + 1) * BATCH_IDS)));
  const send = (seconds: number) =>
    wrk('batches.lua', seconds + 1, `${server.url}/i`, '--', String(seconds), String(randomInt(2 ** 40)), ...lists);

  if (first) await send(1);
  const before = await server.stats();
  const { accepted, refused } = await send(POST_SECONDS);
  const after = await server.stats();
  const batches = after.batches - before.batches;
  const impressions = after.impressions - before.impressions;
  const right = batches === accepted && impressions === accepted * BATCH_IDS;
  return {
    figures: { perSecond: accepted / POST_SECONDS, refused },
    problems: right ? [] : [`acknowledged ${accepted} batches of ${BATCH_IDS}, but counts ${batches} with ${impressions} ids`],
  };
}
