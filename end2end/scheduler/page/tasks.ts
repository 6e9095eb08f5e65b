// One way to write a task for both schedulers: a generator, which yields the way in which it pauses.

export type Priority = "user-blocking" | "user-visible" | "background";

/** The browser's own scheduler knows `yield` and promises. The rest are the crate's. */
export type Pause = "yield" | Promise<unknown> | "checkpoint" | "panic";
export type Steps = Generator<Pause>;

export interface TaskOptions {
  priority?: Priority;
  delay?: number;
  deadline?: number;
  beforePaint?: boolean;
}

export interface Poster {
  /** Resolves to what the task returns, or rejects with the reason that it was aborted for. */
  post(options: TaskOptions, steps: Steps): Promise<unknown>;
}

export interface Controller extends Poster {
  setPriority(priority: Priority): void;
  abort(reason: string): void;
}

export interface Tasks extends Poster {
  Controller: new (priority: Priority) => Controller;
  /** A yield from outside any task. */
  yieldNow(): Promise<void>;
}

/** A task that never pauses. */
// oxlint-disable-next-line require-yield
export function* call(work: () => unknown): Steps {
  return work();
}
