// Seeded programs of tasks that post, yield, abort and change priority. The specification fixes the order
// of all of these. Delays are left out: when a timer ends, beside tasks that are running, is up to the browser.

import type { Priority, Steps, Tasks } from "./tasks.ts";

type Action =
  | { kind: "post"; name: string; priority?: Priority; controller?: number; body: Action[] }
  | { kind: "yield" }
  | { kind: "setPriority"; controller: number; priority: Priority }
  | { kind: "abort"; controller: number };

const PRIORITIES: Priority[] = ["user-blocking", "user-visible", "background"];
const CONTROLLERS = 4;

function generate(seed: number): Action[] {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  let tasks = 0;
  const post = (depth: number): Action => ({
    kind: "post",
    name: `t${tasks++}`,
    priority: below(2) ? PRIORITIES[below(3)] : undefined,
    controller: below(3) ? below(CONTROLLERS) : undefined,
    body: Array.from({ length: below(6) }, () => action(depth + 1)),
  });
  const action = (depth: number): Action => {
    const roll = below(40);
    if (roll < 1) return { kind: "abort", controller: below(CONTROLLERS) };
    if (roll < 9) return { kind: "setPriority", controller: below(CONTROLLERS), priority: PRIORITIES[below(3)] };
    return roll < 22 && depth < 3 ? post(depth) : { kind: "yield" };
  };
  return Array.from({ length: 3 + below(6) }, () => post(0));
}

export interface Outcome {
  /** Each task as it starts, and each continuation. */
  order: string[];
  /** What each task returned, or why it was aborted. */
  results: unknown[];
}

export async function runProgram(tasks: Tasks, seed: number): Promise<Outcome> {
  const controllers = Array.from({ length: CONTROLLERS }, (_, n) => new tasks.Controller(PRIORITIES[n % 3]));
  const order: string[] = [];
  const posted: Promise<unknown>[] = [];

  function* perform(name: string, body: Action[], own?: number): Steps {
    order.push(name);
    for (const action of body) {
      if (action.kind === "yield") {
        yield "yield";
        order.push(`${name} continues`);
      } else if (action.kind === "post") {
        const poster = action.controller === undefined ? tasks : controllers[action.controller];
        const steps = perform(action.name, action.body, action.controller);
        posted.push(poster.post({ priority: action.priority }, steps).catch((reason) => reason));
      } else if (action.kind === "setPriority") {
        controllers[action.controller].setPriority(action.priority);
      } else {
        controllers[action.controller].abort(`aborted by ${name}`);
        // Only in its first slice does the browser report that a task aborted itself, unless it then yields.
        if (action.controller === own) yield "yield";
      }
    }
    return `${name} returned`;
  }

  perform("main", generate(seed)).next();
  const results: unknown[] = [];
  for (const task of posted) results.push(await task);
  return { order, results };
}
