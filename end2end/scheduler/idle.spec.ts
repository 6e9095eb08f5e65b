import { CRATE_PATHS, expect, invocation, test } from "./fixtures.ts";
import type { Steps } from "./page/tasks.ts";

test.beforeEach(({ site }) => void site.beacons.splice(0));

test("idle jobs run when the page is idle, those that must run first", async ({ paths }) => {
  await paths.expectOn(
    ["the crate", "the crate with no scheduling APIs"],
    async ({ crate }) => {
      const order: string[] = [];
      await new Promise((done) => {
        crate.idle({ timeout: 60_000 }, (reason) => done(order.push(`optional: ${reason}`)));
        crate.idle({ timeout: 60_000, mustRun: true }, (reason) => order.push(`must run: ${reason}`));
      });
      return order;
    },
    ["must run: Idle", "optional: Idle"],
  );
});

test("without requestIdleCallback a timer stands in, and its budget counts down", async ({ paths }) => {
  const starts = await paths.run("the crate with no scheduling APIs", async ({ crate, spend }) => {
    const queued = performance.now();
    const job = (): Promise<number> =>
      new Promise((done) =>
        crate.idle({ timeout: 60_000 }, () => {
          done(performance.now() - queued);
          spend(4);
        }),
      );
    return Promise.all([job(), job()]);
  });
  // The first job uses up the period, so the second waits for another.
  expect(starts[0]).toBeGreaterThan(199.9);
  expect(starts[1]).toBeGreaterThanOrEqual(400);
});

test("on a page with no idle time the queue drains after its timeout, in pieces", async ({ paths }) => {
  const run = await paths.run("the crate", async ({ crate, spend }) => {
    const reasons: string[] = [];
    const pieces = [0];
    const queued = performance.now();
    let waited = Infinity;
    await new Promise((done) => {
      const busy = (): void => {
        spend(1);
        if (reasons.length < 12) void scheduler.postTask(busy, { priority: "user-blocking" });
        else done(undefined);
      };
      busy();
      for (let job = 0; job < 12; job++) {
        crate.idle({ timeout: 50 }, (reason) => {
          waited = Math.min(waited, performance.now() - queued);
          reasons.push(reason);
          // Microtasks run when the browser's task ends.
          if (pieces[0]++ === 0) queueMicrotask(() => pieces.unshift(0));
        });
      }
    });
    return { reasons, pieces, waited };
  });
  expect(run.reasons).toEqual(Array(12).fill("Timeout"));
  expect(Math.max(...run.pieces)).toBeLessThanOrEqual(5);
  expect(run.waited).toBeGreaterThan(49.9);
});

test("hiding the page runs what must run at once and drops the rest", async ({ paths }) => {
  await paths.expectOn(
    ["the crate", "the crate with no scheduling APIs"],
    async ({ crate }) => {
      // A headless page is never hidden while it lives. The next test has the browser's own events.
      const setHidden = (value: boolean): void => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      };
      const order: string[] = [];
      crate.idle({}, () => order.push("optional"));
      crate.idle({ mustRun: true }, (reason) => order.push(`waiting: ${reason}`));
      setHidden(true);
      order.push("event over");
      crate.idle({ mustRun: true }, (reason) => order.push(`late: ${reason}`));
      await Promise.resolve();
      order.push("microtasks over");
      setHidden(false);
      await new Promise((done) => crate.idle({ timeout: 60_000 }, (reason) => done(order.push(`shown: ${reason}`))));
      return order;
    },
    ["waiting: Hidden", "event over", "late: Hidden", "microtasks over", "shown: Idle"],
  );
});

test("leaving the page runs what must run, even if it is queued on the way out", async ({ paths, site }) => {
  const page = await paths.open("the crate");
  await page.evaluate(
    invocation(async ({ crate }) => {
      const send = (name: string, mustRun: boolean): void =>
        crate.idle({ mustRun, timeout: 60_000 }, (reason) => navigator.sendBeacon("/beacon", `${name}: ${reason}`));
      addEventListener("pagehide", () => {
        send("optional", false);
        send("before the flush", true);
      });
      // The crate adds its listeners when it is first used.
      crate.nativeApis();
      addEventListener("pagehide", () => send("after the flush", true));
    }),
  );
  await page.goto(`${site.url}empty`);
  await expect.poll(() => site.beacons.toSorted()).toEqual(["after the flush: Hidden", "before the flush: Hidden"]);
  await page.close();
});

test("a page comes back from the back/forward cache with its tasks, and waits for idle time again", async ({
  playwright,
  launchOptions,
  site,
}) => {
  const browser = await playwright.chromium.launch({
    ...launchOptions,
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
  });
  const page = await browser.newPage();
  await page.goto(site.url);
  // Playwright cannot see into a restored page, so the page reports to the server.
  await page.evaluate(
    invocation(async ({ crate }) => {
      function* survivor(): Steps {
        yield new Promise((restored) => addEventListener("pageshow", (event) => event.persisted && restored(event)));
        yield "yield";
        crate.idle({ mustRun: true, timeout: 60_000 }, (reason) => navigator.sendBeacon("/beacon", `back: ${reason}`));
      }
      void crate.post({}, survivor());
      await crate.yieldNow();
    }),
  );
  await page.goto(`${site.url}empty`);
  await page.evaluate(() => history.back());
  await expect.poll(() => site.beacons).toEqual(["back: Idle"]);
  await browser.close();
});

test("panics are reported and do not stop other tasks or idle jobs", async ({ paths }) => {
  for (const path of CRATE_PATHS) {
    const order = await paths.run(path, async ({ crate, call }) => {
      const events: unknown[] = [];
      function* panics(): Steps {
        yield "yield";
        yield "panic";
      }
      for (const round of [1, 2]) {
        const tasks = [crate.post({}, panics()), crate.post({}, call(() => `task ${round}`))];
        events.push(...(await Promise.all(tasks.map((task) => task.catch((reason) => reason)))));
        await new Promise((done) => {
          // The first round panics in an idle period if there is one; the second in the task that drains.
          const timeout = round === 1 ? 50 : 0;
          crate.idle({ timeout }, () => "panic");
          crate.idle({ timeout }, () => done(events.push(`job ${round}`)));
        });
      }
      return events;
    });
    expect(order, path).toEqual(["it panicked", "task 1", "job 1", "it panicked", "task 2", "job 2"]);
    expect(paths.errors.splice(0), path).toEqual(Array(4).fill("unreachable"));
  }
});
