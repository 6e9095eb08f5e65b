// The real server, on its own port and data folder, and what it says that it received.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from '@playwright/test';
import { findServer } from '../../programs.ts';

export const TOKEN = 'test-token';

export interface Batch {
  view: string;
  seq: number;
  reason: string;
  ids: string[];
  viewable: string[];
  reads: string[];
}

export interface Stats {
  batches: number;
  impressions: number;
  articles: { id: string; title: string; impressions: number; viewable: number; prefetches: number; clicks: number; reads: number }[];
}

export interface Story {
  id: string;
  title: string;
  summary: string;
}

/** `cargo leptos end-to-end` sets some of these for a server of its own. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(LEPTOS|IDLEWIRE)_/.test(name)));

export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), 'idlewire-test-'));
  readonly log: string[] = [];
  /** With no slash at the end. */
  url = '';
  #child?: ChildProcess;
  #options: string[] = [];

  /** Starts it, or starts it again on the same port and data. */
  async start(options: string[] = this.#options): Promise<void> {
    this.#options = options;
    const address = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const fixed = ['--addr', address, '--data', join(this.folder, 'data')];
    const token = options.includes('--feed') ? ['--stats-token', TOKEN] : [];
    const child = spawn(findServer(), [...fixed, ...token, ...options], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    this.#child = child;
    this.url = await new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', () => reject(new Error(`the server ended:\n${this.log.join('\n')}`)));
      createInterface(child.stdout).on('line', (line) => {
        this.log.push(line);
        const url = /serving .* at (http:\S+)\//.exec(line)?.[1];
        if (url) resolve(url);
      });
    });
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (this.#child?.kill(signal)) await once(this.#child, 'close');
  }

  async dispose(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  /** Writes a JSON Feed in its folder, or rewrites it, and returns the path. */
  writeFeed(items: object[], name = 'feed.json'): string {
    const path = join(this.folder, name);
    writeFileSync(path, JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title: 'Test Times', items }));
    return path;
  }

  /** Rewrites its feed, and waits for the edition that comes of it. */
  async publish(items: object[]): Promise<void> {
    const editions = () => this.log.filter((line) => line.includes('new edition')).length;
    const before = editions();
    this.writeFeed(items);
    await expect.poll(editions, 'a new edition').toBeGreaterThan(before);
  }

  /** What `idlewire stories` prints for its sources. */
  stories(): Story[] {
    const sources = this.#options.flatMap((option, n) => (/^--(feed|sample)$/.test(option) ? [option, this.#options[n + 1]] : []));
    const lines = execFileSync(findServer(), ['stories', ...sources], { env, encoding: 'utf8', maxBuffer: 2 ** 28 });
    return lines.trim().split('\n').map((line) => JSON.parse(line));
  }

  /** The stored batches, from the log. */
  batches(): Batch[] {
    return this.log.filter((line) => line.includes('impression batch')).map((line) => {
      const field = (name: string) => new RegExp(` ${name}=(\\S*)`).exec(line)?.[1] ?? '';
      const [ids, viewable, reads] = ['ids', 'viewable', 'reads'].map((name) => field(name).split(',').filter(Boolean));
      return { view: field('view'), seq: Number(field('seq')), reason: field('reason'), ids, viewable, reads };
    });
  }

  async stats(): Promise<Stats> {
    const headers = { authorization: `Bearer ${TOKEN}`, connection: 'close' };
    return (await fetch(`${this.url}/api/stats`, { headers })).json();
  }

  /** Each story's id as many times as it was counted, sorted. */
  async counted(figure: 'impressions' | 'viewable' | 'prefetches' | 'clicks' | 'reads' = 'impressions'): Promise<string[]> {
    const { articles } = await this.stats();
    return articles.flatMap((article) => Array<string>(article[figure]).fill(article.id)).toSorted();
  }
}
