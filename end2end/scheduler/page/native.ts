// The browser's own scheduler, behind the interface that the harness gives the crate.

import type { Controller, Priority, Steps, TaskOptions, Tasks } from "./tasks.ts";

function post({ priority, delay }: TaskOptions, steps: Steps, signal?: AbortSignal): Promise<unknown> {
  async function perform(): Promise<unknown> {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      await (step.value === "yield" ? scheduler.yield() : step.value);
    }
  }
  return scheduler.postTask(
    () => {
      const result = perform();
      // A task that aborts itself has rejected already, and nothing else would handle its yield's rejection.
      result.catch(() => {});
      return result;
    },
    { priority, delay, signal },
  );
}

class NativeController implements Controller {
  readonly #controller: TaskController;

  constructor(priority: Priority) {
    this.#controller = new TaskController({ priority });
  }

  post(options: TaskOptions, steps: Steps): Promise<unknown> {
    return post(options, steps, this.#controller.signal);
  }

  setPriority(priority: Priority): void {
    this.#controller.setPriority(priority);
  }

  abort(reason: string): void {
    this.#controller.abort(reason);
  }
}

export const native: Tasks = { post, Controller: NativeController, yieldNow: () => scheduler.yield() };
