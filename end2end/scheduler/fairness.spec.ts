// Each stream runs until what it might starve has happened, so starvation shows as a timeout.

import { CRATE_PATHS, expect, type Path, type Scenario, test } from "./fixtures.ts";
import type { Priority, Steps } from "./page/tasks.ts";

type Stream = "yields" | "tasks" | "tasks posted from microtasks" | "yields outside a task";

const pageLivesBeside: Scenario<string[], [Stream, Priority]> = async (harness, [stream, priority]) => {
  const { crate, call, spend } = harness;
  const seen = new Set<string>();
  const step = (): boolean => {
    spend(0.5);
    return seen.size < 3;
  };
  const repeat = (then: (again: () => void) => void, name: string, times = 3): void =>
    then(() => (times > 1 ? repeat(then, name, times - 1) : seen.add(name)));
  repeat((again) => requestAnimationFrame(again), "frames");
  repeat((again) => setTimeout(again, 1), "timers");
  repeat((again) => void fetch("/empty").then(again), "fetches");

  function* yields(): Steps {
    while (step()) yield "yield";
  }
  const next = (done: () => void): unknown => crate.post({ priority }, call(() => void (step() ? next(done) : done())));
  if (stream === "yields") await crate.post({ priority }, yields());
  if (stream === "tasks") await new Promise<void>(next);
  if (stream === "tasks posted from microtasks") while (await crate.post({ priority }, call(step)));
  if (stream === "yields outside a task") while (step()) await crate.yieldNow();
  return [...seen].toSorted();
};

const STREAMS: [Stream, Priority][] = [
  ["yields", "user-blocking"],
  ["yields", "user-visible"],
  ["yields outside a task", "user-visible"],
  ["tasks", "user-blocking"],
  ["tasks posted from microtasks", "user-blocking"],
];
for (const stream of STREAMS) {
  test(`${stream[1]} ${stream[0]} leave room for frames, timers and fetches`, async ({ paths }) => {
    await paths.expectOn(CRATE_PATHS, pageLivesBeside, ["fetches", "frames", "timers"], stream);
  });
}

/** Resolves to the order in which two background tasks, one with a deadline, and the page's own stream end. */
const besideThePagesStream: Scenario<string[], Priority> = async ({ crate, call, spend }, priority) => {
  const order: string[] = [];
  function* slices(): Steps {
    for (let item = 0; item < 30; item++) {
      spend(1);
      yield "checkpoint";
    }
    order.push("with a deadline");
  }
  const stream = new Promise((done) => {
    const next = (): void => {
      spend(1);
      if (order.length === 0) void scheduler.postTask(next, { priority });
      else done(undefined);
    };
    void scheduler.postTask(next, { priority });
  });
  await Promise.all([
    stream,
    crate.post({ priority: "background" }, call(() => order.push("without"))),
    crate.post({ priority: "background", deadline: 20 }, slices()),
  ]);
  return order;
};

for (const priority of ["user-visible", "user-blocking"] as const) {
  test(`a deadline gets a background task past the page's own ${priority} stream`, async ({ paths }) => {
    const withPostTask: Path[] = ["the crate", "the crate without yield"];
    await paths.expectOn(withPostTask, besideThePagesStream, ["with a deadline", "without"], priority);
  });
}

test("a task posted in a frame's input runs before that frame is painted", async ({ paths }) => {
  const order = await paths.run("the crate", async ({ crate, call }) => {
    const events: string[] = [];
    // A scroll event is sent within a frame, so no task can come between it and the paint.
    document.body.style.height = "300vh";
    scrollBy(0, 1);
    await new Promise((done) => {
      const respond = (): void => {
        void crate.post({ beforePaint: true }, call(() => events.push("task"))).then(done);
        requestAnimationFrame(() => events.push("end of frame"));
      };
      addEventListener("scroll", respond, { once: true });
    });
    await new Promise(requestAnimationFrame);
    return events;
  });
  expect(order).toEqual(["task", "end of frame"]);
});
