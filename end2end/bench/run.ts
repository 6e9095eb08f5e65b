// Starts every contender once, and measures them in turns.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, totalmem } from 'node:os';
import { basename, join } from 'node:path';
import { scaledItems, writeFeed } from './feed.ts';
import { hanItem } from './han.ts';
import { findWrk } from './http/wrk.ts';
import { idlewireBinary, type Options } from './options.ts';
import { makeOracles, oracleFor } from './oracle.ts';
import { buildPeers } from './peers/build.ts';
import { buildLeptosPeers } from './peers/leptos.ts';
import { writePagefind } from './peers/pagefind-index.ts';
import { LEPTOS_PAGES, type Part } from './plan.ts';
import { launch } from './probe/visit.ts';
import type { Outcome, Results } from './results.ts';
import { startServer, stopServers } from './servers.ts';
import { STEPS } from './steps.ts';

const secondsSince = (start: number) => `${((performance.now() - start) / 1000).toFixed(1)} s`;

function describe({ feeds, han, queries, coldQuery, throttle }: Options, chromium: string | undefined) {
  const machine = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const browser = chromium ? `, Chromium ${chromium} with the CPU slowed ${throttle} times` : '';
  const stories = (feeds.map((feed) => basename(feed)).join(', ') || 'the sample edition') + (han ? ', rewritten in Han' : '');
  const typed = [coldQuery, ...queries].map((query) => `"${query}"`).join(', ');
  return `${machine}, Node ${process.versions.node}${browser}. Stories: ${stories}. Queries: ${typed}.`;
}

async function startContenders({ cells, feeds, han, baseline }: Options) {
  const folder = mkdtempSync(join(tmpdir(), 'idlewire-bench-'));
  process.on('exit', () => {
    stopServers();
    rmSync(folder, { recursive: true, maxRetries: 3 });
  });
  if (cells.some(({ contender }) => LEPTOS_PAGES[contender])) buildLeptosPeers(folder);
  await buildPeers(folder);
  const groups = [...new Set(cells.map(({ size }) => size))].map((size) => {
    const items = scaledItems(feeds, size).map((item) => (han ? hanItem(item) : item));
    const feed = join(folder, `feed-${size}.json`);
    writeFeed(feed, items);
    return { size, items, feed, oracles: makeOracles(items) };
  });
  for (const { size, items } of groups) {
    if (cells.some((cell) => cell.contender === 'pagefind' && cell.size === size)) await writePagefind(items, folder);
  }
  return Promise.all(groups.map(({ size, feed, oracles }) => Promise.all(cells
    .filter((cell) => cell.size === size)
    .map(async (cell) => ({
      ...cell,
      feed,
      folder,
      oracle: oracleFor(cell.contender, oracles),
      server: await startServer(cell, [feed], folder, baseline),
    })))));
}

export async function measure(options: Options): Promise<Results> {
  const { cells, runs, json } = options;
  const isHttp = (part: Part) => part === 'get' || part === 'post';
  const allParts = cells.flatMap(({ parts }) => parts);
  if (allParts.some(isHttp)) findWrk();
  if (cells.some(({ contender }) => contender === 'idlewire')) idlewireBinary();
  const browser = allParts.every(isHttp) ? undefined : await launch();
  const results: Results = { setting: describe(options, browser?.version()), samples: [] };
  const save = () => json && writeFileSync(json, `${JSON.stringify(results, null, 1)}\n`);
  save();

  console.error(`Starting ${cells.length} servers`);
  const groups = await startContenders(options);
  console.error(`Ready after ${secondsSince(0)}`);

  for (let run = 1; run <= runs; run++) {
    const runStart = performance.now();
    for (const group of groups) {
      for (const step of STEPS) {
        const rivals = group
          .map((entry) => ({ ...entry, parts: entry.parts.filter((part) => step.parts.includes(part)) }))
          .filter(({ parts }) => parts.length);
        // Each run starts with the next contender, so that none always has the same place.
        for (const turn of rivals.map((_, n) => rivals[(n + run - 1) % rivals.length])) {
          const { contender, size, parts } = turn;
          const start = performance.now();
          const outcomes = new Map<Part, Outcome>();
          const record = (part: Part, outcome: Outcome) => outcomes.set(part, outcome);
          await step.take({ ...turn, run, options, browser: browser!, record }).catch((error: Error) => {
            // The fault belongs to the part that was under way, or else to the last.
            const part = parts.find((each) => !outcomes.has(each)) ?? parts.at(-1)!;
            const { figures = {}, problems = [] } = outcomes.get(part) ?? {};
            record(part, { figures, problems: [...problems, error.message] });
          });
          console.error(`run ${run}/${runs}  ${contender} at ${size}: ${parts.join(', ')}  ${secondsSince(start)}`);
          for (const [part, outcome] of outcomes) {
            results.samples.push({ contender, size, run, part, ...outcome });
            for (const problem of outcome.problems) console.error(`  PROBLEM in ${part}: ${problem}`);
          }
          save();
        }
      }
    }
    console.error(`run ${run}/${runs} took ${secondsSince(runStart)}`);
  }
  await browser?.close();
  return results;
}
