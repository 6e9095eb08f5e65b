import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import type { Harness } from "./page/main.ts";
import { type Site, serve } from "./site.ts";

/** The query that sets a page up for each way of running tasks. */
const PATHS = {
  "the browser's own": "native",
  "the crate": "",
  "the crate without postTask": "without=postTask",
  "the crate without yield": "without=yield",
  "the crate with no scheduling APIs": "without=scheduler&without=requestIdleCallback",
};

export type Path = keyof typeof PATHS;
export const EVERY_PATH = Object.keys(PATHS) as Path[];
export const CRATE_PATHS = EVERY_PATH.slice(1);

/** Runs in the browser, so it can use nothing but its arguments. */
export type Scenario<Result, Input = undefined> = (harness: Harness, input: Input) => Promise<Result>;

/** Opening a page costs more than most scenarios, so each path keeps one. */
class Paths {
  /** Uncaught errors. A test that expects some takes them out. */
  readonly errors: string[] = [];
  readonly #pages = new Map<Path, Page>();
  readonly #context: BrowserContext;
  readonly #site: Site;

  constructor(context: BrowserContext, site: Site) {
    this.#context = context;
    this.#site = site;
  }

  /** A page of the caller's own. */
  async open(path: Path): Promise<Page> {
    const page = await this.#context.newPage();
    page.on("pageerror", (error) => this.errors.push(error.message));
    await page.goto(`${this.#site.url}?${PATHS[path]}`);
    return page;
  }

  async run<Result, Input>(path: Path, scenario: Scenario<Result, Input>, input?: Input): Promise<Result> {
    const page = this.#pages.get(path) ?? (await this.open(path));
    this.#pages.set(path, page);
    return page.evaluate(invocation(scenario, input));
  }

  async expectOn<Result, Input>(
    paths: Path[],
    scenario: Scenario<Result, Input>,
    expected: NoInfer<Result>,
    input?: Input,
  ): Promise<void> {
    for (const path of paths) expect<unknown>(await this.run(path, scenario, input), path).toEqual(expected);
  }
}

/** The source that runs a scenario in a page or worker. */
export function invocation<Input>(scenario: Scenario<unknown, Input>, input?: Input): string {
  return `schedulerHarness.then((harness) => (${scenario})(harness, ${JSON.stringify(input)}))`;
}

export const test = base.extend<{ noUncaughtErrors: void }, { site: Site; paths: Paths }>({
  site: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve("main.ts");
      await use(site);
      site.close();
    },
    // The first run compiles the harness.
    { scope: "worker", timeout: 600_000 },
  ],
  paths: [
    async ({ browser, site }, use) => {
      const context = await browser.newContext();
      await use(new Paths(context, site));
      await context.close();
    },
    { scope: "worker" },
  ],
  noUncaughtErrors: [
    async ({ paths }, use) => {
      await use();
      expect(paths.errors.splice(0)).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
