// Builds the harness crate as it would be shipped, and serves it with a page's script on loopback.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const PROFILE = "wasm-release";

async function run(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd: import.meta.dirname })).stdout;
}

async function buildHarness(): Promise<[glue: Buffer, wasm: Buffer]> {
  await run("cargo", "build", "-p", "idlewire-scheduler-harness", "--target", TARGET, "--profile", PROFILE);
  const metadata: { target_directory: string } = JSON.parse(
    await run("cargo", "metadata", "--no-deps", "--format-version=1"),
  );
  const built = join(metadata.target_directory, TARGET, PROFILE, "idlewire_scheduler_harness.wasm");
  const out = await mkdtemp(join(tmpdir(), "idlewire-harness-"));
  try {
    await run("wasm-bindgen", built, "--target=web", "--out-name=harness", "--out-dir", out);
    return [await readFile(join(out, "harness.js")), await readFile(join(out, "harness_bg.wasm"))];
  } finally {
    await rm(out, { recursive: true });
  }
}

export interface Site {
  url: string;
  /** The bodies posted to `/beacon`. */
  beacons: string[];
  close(): void;
}

/** `script` is a file in `page/`. */
export async function serve(script: string): Promise<Site> {
  const [glue, wasm] = await buildHarness();
  const bundle = await build({
    entryPoints: [join(import.meta.dirname, "page", script)],
    bundle: true,
    format: "esm",
    define: { "process.env.NODE_ENV": '"production"' },
    write: false,
  });
  const html = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/page.js"></script>';
  const files = new Map<string, [type: string, body: string | Uint8Array]>([
    ["/", ["text/html", html]],
    ["/page.js", ["text/javascript", bundle.outputFiles[0].contents]],
    ["/harness.js", ["text/javascript", glue]],
    ["/harness_bg.wasm", ["application/wasm", wasm]],
  ]);

  const beacons: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.url === "/beacon") beacons.push(await text(request));
    const [type, body] = files.get(request.url?.split("?")[0] ?? "") ?? ["text/plain", ""];
    response.writeHead(200, { "content-type": type }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    beacons,
    close: () => server.close().closeAllConnections(),
  };
}
