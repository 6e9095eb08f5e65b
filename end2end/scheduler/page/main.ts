// Runs in the test page and in its worker. `?without=` names the APIs to remove before the crate starts.

import { type Crate, loadCrate } from "./crate.ts";
import { native } from "./native.ts";
import { runProgram } from "./programs.ts";
import { call, type Tasks } from "./tasks.ts";

/** Keeps the thread busy, as work would. */
function spend(ms: number): void {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

let skipped = 0;
let stoppedAt: number | undefined;
const realNow = performance.now.bind(performance);
performance.now = () => stoppedAt ?? realNow() + skipped;

/** Runs `work` after a pause and with the clock stopped, so that no stall of the machine can end a slice. */
async function atOneInstant<Result>(work: () => Promise<Result>): Promise<Result> {
  skipped += 1000;
  stoppedAt = performance.now();
  return work().finally(() => (stoppedAt = undefined));
}

function outcomes(tasks: Promise<unknown>[]): Promise<unknown[]> {
  return Promise.all(tasks.map((task) => task.catch((reason) => `aborted: ${reason}`)));
}

const helpers = { atOneInstant, call, outcomes, runProgram, spend };
export type Harness = typeof helpers & { tasks: Tasks; crate: Crate };

declare global {
  var schedulerHarness: Promise<Harness>;
}

const query = new URLSearchParams(location.search);
for (const name of query.getAll("without")) {
  const owner = name === "postTask" || name === "yield" ? scheduler : globalThis;
  Object.defineProperty(owner, name, { value: undefined });
}

globalThis.schedulerHarness = loadCrate().then((crate) => ({
  ...helpers,
  crate,
  tasks: query.has("native") ? native : crate,
}));

if (!("document" in globalThis)) postMessage("started");
