import { CRATE_PATHS, expect, type Path, type Scenario, test } from "./fixtures.ts";
import type { Outcome } from "./page/programs.ts";

const PROGRAMS = 400;

const runPrograms: Scenario<Outcome[], number> = async ({ tasks, runProgram }, count) => {
  const outcomes = [];
  for (let seed = 0; seed < count; seed++) outcomes.push(await runProgram(tasks, seed));
  return outcomes;
};

test("each scheduling API is detected on its own", async ({ paths }) => {
  const expected: [Path, string[]][] = [
    ["the crate", ["postTask", "yield", "requestIdleCallback"]],
    ["the crate without postTask", ["yield", "requestIdleCallback"]],
    ["the crate without yield", ["postTask", "requestIdleCallback"]],
    ["the crate with no scheduling APIs", []],
  ];
  for (const [path, apis] of expected) await paths.expectOn([path], async ({ crate }) => crate.nativeApis(), apis);
});

test("generated programs run in the browser's own order on every path", async ({ paths }) => {
  const reference = await paths.run("the browser's own", runPrograms, PROGRAMS);
  const turns = reference.flatMap(({ order }) => order);
  const results = reference.flatMap((outcome) => outcome.results.map(String));
  expect(turns.filter((turn) => turn.endsWith("continues")).length).toBeGreaterThan(10 * PROGRAMS);
  expect(results.filter((result) => result.startsWith("aborted")).length).toBeGreaterThan(PROGRAMS / 2);

  for (const path of CRATE_PATHS) {
    const outcomes = await paths.run(path, runPrograms, PROGRAMS);
    reference.forEach((outcome, seed) => expect(outcomes[seed], `${path}, seed ${seed}`).toEqual(outcome));
  }
});
