// Starts the contenders' servers, all alike: a free port, a new data folder, and the log in a file.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { idlewireBinary } from './options.ts';
import type { Cell } from './plan.ts';

const START_MS = 600_000;

export interface Stats {
  batches: number;
  impressions: number;
  articles: { id: string; impressions: number }[];
}

export interface Server {
  url: string;
  pid: number;
  stop(): void;
  stats(): Promise<Stats>;
}

const children: ChildProcess[] = [];

export function stopServers() {
  for (const child of children) child.kill('SIGKILL');
}

export async function fetchOk(url: string, headers: Record<string, string> = {}) {
  // A connection that is kept between runs may be closed by the server just as it is used again.
  const response = await fetch(url, { headers: { ...headers, connection: 'close' } });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

/** `folder` holds the built peers, and gets the server's data and log. */
export async function startServer({ contender, size }: Cell, feeds: string[], folder: string, baseline?: string): Promise<Server> {
  const data = mkdtempSync(join(folder, `${contender}-${size}-`));
  const logFile = `${data}.log`;
  const token = randomUUID();
  const binary = contender === 'idlewire' ? idlewireBinary() : contender === 'baseline' && baseline;
  const [program, ...args] = binary
    ? [binary, '--addr', '127.0.0.1:0', '--data', data, ...feeds.flatMap((feed) => ['--feed', feed]), '--stats-token', token]
    : [process.execPath, join(folder, 'serve.cjs'), contender, feeds[0], data];
  const log = openSync(logFile, 'w');
  const child = spawn(program, args, { stdio: ['ignore', log, log] });
  closeSync(log);
  children.push(child);
  let failure: string | undefined;
  child.on('error', (error) => (failure = error.message));
  child.on('exit', (code, signal) => (failure = `it ended with ${signal ?? `status ${code}`}`));

  for (const end = Date.now() + START_MS; ; await sleep(100)) {
    const output = readFileSync(logFile, 'utf8');
    if (Date.now() > end) failure = `it was not ready in ${START_MS / 1000} s`;
    if (failure) throw new Error(`cannot start ${contender}: ${failure}\n${output}`);
    const url = /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(output)?.[0];
    if (url && (await fetchOk(`${url}/healthz`).catch(() => false))) {
      const stats = async () => (await fetchOk(`${url}/api/stats`, { authorization: `Bearer ${token}` })).json();
      return { url, pid: child.pid!, stop: () => child.kill('SIGKILL'), stats };
    }
  }
}
