// Bundles the peers for production, so that no development loader runs inside what is measured.
import { build } from 'esbuild';

const PAGES = ['naive', 'recipe', 'react', 'list-react', 'ufuzzy', 'worker', 'search-worker', 'pagefind', 'debounced', 'floor'];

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
  await build({ ...production, entryPoints: ['serve.ts'], platform: 'node', outExtension: { '.js': '.cjs' } });
}
