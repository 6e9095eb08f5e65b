// The benchmark's page. `?contender=` names the one scheduler that it loads.

import { loadCrate } from "./crate.ts";

/** Posts `count` tasks that fold their numbers into a checksum, and one more that hands it to `done`. */
type PostMany = (count: number, done: (checksum: number) => void) => void;

function postManyWith(post: (task: () => void) => unknown): PostMany {
  return (count, done) => {
    let checksum = 0;
    for (let number = 0; number < count; number++) {
      post(() => {
        checksum = (Math.imul(checksum, 31) + number) | 0;
      });
    }
    post(() => done(checksum));
  };
}

const CONTENDERS = {
  "idlewire-scheduler": async () => (await loadCrate()).postMany,
  "React's scheduler": async () => {
    const { unstable_scheduleCallback: schedule, unstable_NormalPriority: normal } = await import("scheduler");
    return postManyWith((task) => schedule(normal, task));
  },
  "scheduler-polyfill": async () => {
    // It installs itself only where the browser has no scheduler.
    Reflect.deleteProperty(globalThis, "scheduler");
    await import("scheduler-polyfill");
    return postManyWith((task) => scheduler.postTask(task));
  },
  "native postTask": async () => postManyWith((task) => scheduler.postTask(task)),
} satisfies Record<string, () => Promise<PostMany>>;

export type Contender = keyof typeof CONTENDERS;

declare global {
  /** Milliseconds from the first post to the end of the last task, summed over `rounds`. */
  function timeTasks(count: number, rounds: number): Promise<number>;
}

const loaded = CONTENDERS[new URLSearchParams(location.search).get("contender") as Contender]();

globalThis.timeTasks = async (count, rounds) => {
  const postMany = await loaded;
  let expected = 0;
  for (let number = 0; number < count; number++) expected = (Math.imul(expected, 31) + number) | 0;

  const start = performance.now();
  for (let round = 0; round < rounds; round++) {
    const checksum = await new Promise((done) => postMany(count, done));
    if (checksum !== expected) throw new Error("tasks were lost, doubled or out of order");
  }
  return performance.now() - start;
};
