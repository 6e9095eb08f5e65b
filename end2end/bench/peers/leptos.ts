// Builds the Leptos pages as cargo-leptos builds a release.
import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { inTarget } from '../../programs.ts';

const CRATE = join(import.meta.dirname, 'leptos');
const WASM = 'wasm32-unknown-unknown';
const WASM_OPT = ['-Oz', '--enable-bulk-memory', '--enable-nontrapping-float-to-int', '--enable-reference-types', '--enable-simd'];

const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: CRATE, stdio: ['ignore', 2, 2] });

/** Writes `front` and `list`, each as a script and a module, and `render-front`, the server's half. */
export function buildLeptosPeers(outdir: string): void {
  // It takes the site's versions of Leptos and wasm-bindgen.
  copyFileSync(join(CRATE, '../../../../Cargo.lock'), join(CRATE, 'Cargo.lock'));
  run('cargo', 'build', '--bin=front', '--features=ssr', '--target-dir', inTarget('.'));
  copyFileSync(inTarget('debug/front'), join(outdir, 'render-front'));
  run('cargo', 'build', '--features=hydrate', '--profile=wasm-release', '--target', WASM, '--target-dir', inTarget('front'));
  for (const page of ['front', 'list']) {
    run('wasm-bindgen', inTarget(`front/${WASM}/wasm-release/${page}.wasm`), '--target=web', '--no-typescript', '--out-dir', outdir);
    buildSync({ entryPoints: [join(outdir, `${page}.js`)], minify: true, outdir, allowOverwrite: true });
    const module = join(outdir, `${page}_bg.wasm`);
    run('wasm-opt', ...WASM_OPT, module, '-o', module);
  }
}
