// What the Prioritized Task Scheduling specification promises, as web-platform-tests checks it under
// scheduler/. Each scenario also runs on the browser's own scheduler, which vouches for the expectation.

import { EVERY_PATH, type Path, type Scenario, test } from "./fixtures.ts";
import type { Priority, Steps } from "./page/tasks.ts";

function everywhere<Result>(name: string, scenario: Scenario<Result>, expected: NoInfer<Result>): void {
  test(name, ({ paths }) => paths.expectOn(EVERY_PATH, scenario, expected));
}

everywhere(
  "tasks run by priority and then by age, user-visible unless told, and give their results",
  async ({ tasks, call }) => {
    const priorities = ["background", "user-visible", undefined, "user-blocking"] as const;
    let turn = 0;
    const posted = [...priorities, ...priorities].map((priority) => tasks.post({ priority }, call(() => turn++)));
    return Promise.all(posted);
  },
  [6, 2, 3, 0, 7, 4, 5, 1],
);

everywhere(
  "a delayed task is never early, also when its priority changes while it waits",
  async ({ tasks, call }) => {
    const controller = new tasks.Controller("background");
    const posted = performance.now();
    const waited = controller.post({ delay: 20 }, call(() => performance.now() - posted));
    await tasks.post({ delay: 5 }, call(() => controller.setPriority("user-blocking")));
    // The clock is coarsened to 0.1 ms at each end.
    return Number(await waited) >= 19.8;
  },
  true,
);

everywhere(
  "an abort reaches waiting, delayed, fixed-priority and later tasks with its reason, and no others",
  async ({ tasks, call, outcomes }) => {
    const [doomed, spared] = [new tasks.Controller("user-visible"), new tasks.Controller("user-visible")];
    const ran: number[] = [];
    const work = (name: number): Steps => call(() => ran.push(name) && "ran");
    const posted = [
      doomed.post({}, work(0)),
      spared.post({}, work(1)),
      doomed.post({ delay: 1 }, work(2)),
      doomed.post({ priority: "background" }, work(3)),
      tasks.post({ priority: "background", delay: 5 }, work(4)),
    ];
    doomed.abort("first");
    doomed.abort("second");
    return [await outcomes([...posted, doomed.post({}, work(5))]), ran];
  },
  [
    ["aborted: first", "ran", "aborted: first", "aborted: first", "ran", "aborted: first"],
    [1, 4],
  ],
);

everywhere(
  "an abort leaves a finished task's result alone",
  async ({ tasks, call }) => {
    const controller = new tasks.Controller("user-visible");
    const task = controller.post({}, call(() => "kept"));
    await task;
    controller.abort("too late");
    return task;
  },
  "kept",
);

everywhere(
  "a task that aborts itself as it runs is reported as aborted",
  ({ tasks, call, outcomes }) => {
    const controller = new tasks.Controller("user-visible");
    return outcomes([controller.post({}, call(() => controller.abort("by itself")))]);
  },
  ["aborted: by itself"],
);

everywhere(
  "a fixed priority outranks the controller's, before and after it changes",
  async ({ tasks, call }) => {
    const controller = new tasks.Controller("user-visible");
    let turn = 0;
    const work = (): Steps => call(() => turn++);
    const posted = [
      controller.post({}, work()),
      tasks.post({}, work()),
      controller.post({ priority: "user-blocking" }, work()),
    ];
    controller.setPriority("background");
    return Promise.all(posted);
  },
  [2, 1, 0],
);

everywhere(
  "a change of priority moves only that controller's tasks, which keep their age however often they move",
  async ({ tasks, call }) => {
    const controllers = [0, 1, 2, 3].map(() => new tasks.Controller("background"));
    let turn = 0;
    const posted = controllers.map((controller) => controller.post({}, call(() => turn++)));
    controllers[2].setPriority("user-blocking");
    for (const priority of ["user-visible", "user-blocking", "background"] as const) {
      controllers[1].setPriority(priority);
    }
    return Promise.all(posted);
  },
  [1, 2, 0, 3],
);

everywhere(
  "a continuation goes ahead of its own priority and behind higher ones, also after other awaits",
  async ({ tasks, call }) => {
    const priorities: Priority[] = ["user-blocking", "user-visible", "background"];
    const places: number[] = [];
    for (const waits of [false, true]) {
      for (const priority of priorities) {
        let ran = 0;
        let others: Promise<unknown>[] = [];
        function* steps(): Steps {
          if (waits) yield new Promise((done) => setTimeout(done));
          if (waits) yield fetch("/empty");
          others = priorities.map((other) => tasks.post({ priority: other }, call(() => ran++)));
          yield "yield";
          places.push(ran);
        }
        await tasks.post({ priority }, steps());
        await Promise.all(others);
      }
    }
    return places;
  },
  [0, 1, 2, 0, 1, 2],
);

everywhere(
  "a continuation follows a change of its controller's priority",
  async ({ tasks, call }) => {
    const controller = new tasks.Controller("user-visible");
    const order: string[] = [];
    function* steps(): Steps {
      void tasks.post({}, call(() => order.push("other")));
      yield "yield";
      order.push("before");
      controller.setPriority("background");
      yield "yield";
      order.push("after");
    }
    await controller.post({}, steps());
    return order;
  },
  ["before", "other", "after"],
);

everywhere(
  "an aborted task does not continue, whether the abort comes before its yield, during it or in another await",
  async ({ tasks, call, outcomes }) => {
    const continued: string[] = [];
    const posted = ["before", "during", "elsewhere"].map((when) => {
      const controller = new tasks.Controller("user-visible");
      const abort = (): void => controller.abort(when);
      function* steps(): Steps {
        yield "yield";
        if (when === "before") abort();
        if (when === "during") void tasks.post({ priority: "user-blocking" }, call(abort));
        if (when === "elsewhere") yield new Promise((done) => setTimeout(done)).then(abort);
        yield "yield";
        continued.push(when);
      }
      return controller.post({}, steps());
    });
    const results = await outcomes(posted);
    await tasks.post({ priority: "background" }, call(() => {}));
    return [results, continued];
  },
  [["aborted: before", "aborted: during", "aborted: elsewhere"], []],
);

everywhere(
  "a task's priority and abort signal do not leak into a timer that it sets",
  async ({ tasks, call }) => {
    const controller = new tasks.Controller("background");
    const order: string[] = [];
    await new Promise((done) => {
      const later = async (): Promise<void> => {
        controller.abort("over");
        const other = tasks.post({ priority: "background" }, call(() => order.push("background")));
        await tasks.yieldNow();
        order.push("continued");
        done(other);
      };
      void controller.post({}, call(() => setTimeout(later)));
    });
    return order;
  },
  ["continued", "background"],
);

// Only the browser can rank a task among the page's own, so the rest need its APIs.

test("tasks keep their rank among those that the page posts itself", async ({ paths }) => {
  await paths.expectOn(
    ["the browser's own", "the crate", "the crate without yield"],
    ({ tasks, call, atOneInstant }) =>
      atOneInstant(async () => {
        const order: string[] = [];
        await Promise.all([
          tasks.post({ priority: "background" }, call(() => order.push("background"))),
          scheduler.postTask(() => order.push("page")),
          tasks.post({ priority: "user-blocking" }, call(() => order.push("user-blocking"))),
        ]);
        return order;
      }),
    ["user-blocking", "page", "background"],
  );
});

const besideATimer: Scenario<string[], Priority> = ({ tasks, atOneInstant }, priority) =>
  atOneInstant(async () => {
    const order: string[] = [];
    let timer: Promise<unknown> | undefined;
    function* steps(): Steps {
      timer = new Promise((done) => setTimeout(() => done(order.push("timer"))));
      for (const turn of ["first", "second"]) {
        yield "yield";
        order.push(turn);
      }
    }
    await tasks.post({ priority }, steps());
    await timer;
    return order;
  });

test("continuations go ahead of the page's timers, unless they are background work", async ({ paths }) => {
  const native: Path[] = ["the browser's own", "the crate"];
  await paths.expectOn(native, besideATimer, ["first", "second", "timer"], "user-blocking");
  await paths.expectOn(native, besideATimer, ["first", "second", "timer"], "user-visible");
  await paths.expectOn(native, besideATimer, ["timer", "first", "second"], "background");
  await paths.expectOn(["the crate without postTask"], besideATimer, ["first", "second", "timer"], "user-visible");
});
