// Where the programs are that the tests and the benchmark run.
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

/** Keeps Chromium off the network. */
export const QUIET_FLAGS = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];

const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)).find(existsSync);

/** The full path of a program on PATH. */
export function findProgram(name: string, advice: string): string {
  const found = onPath(name);
  if (!found) throw new Error(`${name} is not on PATH: ${advice}`);
  return found;
}

/** With none of these, Playwright uses its own. */
export const findChromium = (): string | undefined => process.env.CHROMIUM ?? onPath('chromium');

/** The full path of something that cargo built. */
export const inTarget = (path: string): string => resolve(import.meta.dirname, '..', process.env.CARGO_TARGET_DIR ?? 'target', path);

/** The server that was named, or else the one that `cargo build` makes. */
export const findServer = (): string => process.env.IDLEWIRE_BIN ?? inTarget('debug/idlewire');
