// Bundles the peers for production, so that no development loader runs inside what is measured.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const PAGES = ['naive', 'recipe', 'react', 'list-react', 'ufuzzy', 'worker', 'search-worker', 'pagefind', 'debounced', 'floor'];
const SQLITE = join(import.meta.dirname, 'sqlite');

/** Where the SQLite peer finds its driver. */
export const SQLITE_MODULES = join(SQLITE, 'node_modules');

/** Writes `serve.cjs`, `style.css` and a script for each page into the folder. */
export async function buildPeers(outdir: string) {
  const production = {
    absWorkingDir: import.meta.dirname,
    bundle: true,
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
    outdir,
  } as const;
  const entryPoints = [...PAGES, 'style.css'].map((name) => `./client/${name}`);
  await build({ ...production, entryPoints, entryNames: '[name]', format: 'esm', minify: true });
  await build({
    ...production,
    entryPoints: ['serve.ts'],
    platform: 'node',
    external: ['better-sqlite3'],
    outExtension: { '.js': '.cjs' },
  });
}

export function installSqlite() {
  if (existsSync(join(SQLITE_MODULES, 'better-sqlite3/build/Release/better_sqlite3.node'))) return;
  console.error('Installing better-sqlite3, once. Where it has to be compiled, that takes minutes.');
  const { status } = spawnSync('npm', ['ci'], { cwd: SQLITE, stdio: ['ignore', 2, 2], env: { ...process.env, JOBS: 'max' } });
  if (status !== 0) throw new Error(`"npm ci" failed in ${SQLITE}; --contenders can leave out the sqlite peer`);
}
