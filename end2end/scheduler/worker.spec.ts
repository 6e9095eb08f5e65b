import { expect, invocation, test } from "./fixtures.ts";
import type { Harness } from "./page/main.ts";

const program = ({ tasks, runProgram }: Harness) => runProgram(tasks, 1);

for (const [kind, query] of [
  ["with", ""],
  ["without", "without=scheduler"],
]) {
  test(`tasks, delays and idle jobs run in a worker ${kind} a scheduler`, async ({ paths }) => {
    const page = await paths.open("the crate");
    const started = page.waitForEvent("worker");
    await page.evaluate(
      (url) => new Promise((ready) => new Worker(url, { type: "module" }).addEventListener("message", ready)),
      `/page.js?${query}`,
    );
    const worker = await started;

    expect(await worker.evaluate(invocation(program))).toEqual(await paths.run("the browser's own", program));
    const later = invocation(({ crate, call }) =>
      Promise.all([
        crate.post({ delay: 5, beforePaint: true }, call(() => "delayed")),
        new Promise((done) => crate.idle({ timeout: 60_000 }, done)),
      ]),
    );
    expect(await worker.evaluate(later)).toEqual(["delayed", "Idle"]);
    await page.close();
  });
}
