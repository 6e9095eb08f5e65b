// Runs a browser or its driver in a throwaway home folder, and ends it with all that it started.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../programs.ts';

export const findWebKitDriver = (): string => findProgram('WebKitWebDriver', 'install the webkit2gtk-driver package');

export const withDisplay = (...command: string[]): string[] => [
  findProgram('xvfb-run', 'install the xvfb and xauth packages'),
  '--auto-servernum',
  ...command,
];

export class Program {
  complaints = '';
  readonly #home = mkdtempSync(join(tmpdir(), 'idlewire-engine-'));
  readonly #child: ChildProcess;

  constructor([program, ...options]: string[]) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^XDG_\w+_HOME$/.test(name));
    const env = { ...Object.fromEntries(inherited), HOME: this.#home, TMPDIR: this.#home };
    // A process group of its own lets the driver, the browser and the display end together.
    this.#child = spawn(program, options, { env, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
    this.#child.stderr?.on('data', (text) => (this.complaints += text));
  }

  async stop(): Promise<void> {
    if (this.#child.pid && this.#child.exitCode === null) {
      process.kill(-this.#child.pid);
      // They all hold its error stream, which therefore closes when the last has gone.
      await once(this.#child, 'close');
    }
    rmSync(this.#home, { recursive: true });
  }
}
