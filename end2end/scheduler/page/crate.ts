import type { Tasks } from "./tasks.ts";

export type IdleReason = "Idle" | "Timeout" | "Hidden";

/** The exports of ../harness/src/lib.rs. */
export interface Crate extends Tasks {
  /** A job that returns "panic" panics. */
  idle(options: { mustRun?: boolean; timeout?: number }, job: (reason: IdleReason) => unknown): void;
  nativeApis(): string[];
  postMany(count: number, done: (checksum: number) => void): void;
}

export async function loadCrate(): Promise<Crate> {
  const url = "/harness.js";
  const crate: Crate & { default(): Promise<unknown> } = await import(url);
  await crate.default();
  return crate;
}
