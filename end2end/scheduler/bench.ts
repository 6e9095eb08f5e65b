// Times posting and running small tasks with the crate and with its peers, each in a page of its own.

import { cpus } from "node:os";
import type { Page } from "@playwright/test";
import { launch } from "../bench/probe/visit.ts";
import type { Contender } from "./page/bench.ts";
import { serve } from "./site.ts";

const OURS: Contender = "idlewire-scheduler";
const CONTENDERS: Contender[] = [OURS, "React's scheduler", "scheduler-polyfill", "native postTask"];
const TASKS = 100_000;
const QUEUE_LENGTHS = [1000, 10_000, 100_000, 1_000_000];
const RUNS = 7;

/** Runs the cases in turn, so that noise falls on all alike. Each one's first run is kept apart. */
async function interleave(cases: (() => Promise<number>)[]) {
  const times = cases.map((): number[] => []);
  for (let run = 0; run <= RUNS; run++) {
    process.stderr.write(".");
    for (const [place, measure] of cases.entries()) times[place].push(await measure());
  }
  process.stderr.write("\n");
  return times.map(([first, ...rest]) => {
    const sorted = rest.toSorted((a, b) => a - b);
    return { first, median: sorted[RUNS >> 1], range: `${sorted[0].toFixed(0)}-${sorted[RUNS - 1].toFixed(0)}` };
  });
}

function time(page: Page, count: number, rounds: number): Promise<number> {
  return page.evaluate(([...load]) => timeTasks(...load), [count, rounds] as const);
}

function printTable(title: string, head: string[], rows: string[][]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log([title, "", ...lines, ""].join("\n"));
}

const site = await serve("bench.ts");
const browser = await launch();
try {
  const pages: Page[] = [];
  for (const contender of CONTENDERS) {
    const page = await browser.newPage();
    await page.goto(`${site.url}?${new URLSearchParams({ contender })}`);
    pages.push(page);
  }
  console.log(`Chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}, median of ${RUNS} runs\n`);

  const peers = await interleave(pages.map((page) => () => time(page, TASKS, 1)));
  printTable(
    `Posting and running ${TASKS.toLocaleString("en")} small tasks`,
    ["Scheduler", "ms", "Range", "First run", "Times ours"],
    peers.map(({ median, range, first }, place) => [
      CONTENDERS[place],
      median.toFixed(1),
      range,
      first.toFixed(1),
      (median / peers[0].median).toFixed(2),
    ]),
  );

  // Every length runs a million tasks in all, so milliseconds in all are nanoseconds a task.
  const lengths = await interleave(QUEUE_LENGTHS.map((count) => () => time(pages[0], count, 1_000_000 / count)));
  printTable(
    `The cost of a task with ${OURS}`,
    ["Queued", "ns a task", "Range"],
    lengths.map(({ median, range }, place) => [QUEUE_LENGTHS[place].toLocaleString("en"), median.toFixed(0), range]),
  );
} finally {
  await browser.close();
  site.close();
}
