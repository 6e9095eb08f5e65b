// Fails if the first download, which is all that counting and prefetching need, is too large as the server compresses it.
import { Server } from './tests/support/server.ts';

const LIMIT_BYTES = 80_000;
/** The React peer's script. */
const AIM_BYTES = 62_700;

const server = new Server();
await server.start(['--sample', '500']);
try {
  const page = await (await fetch(server.url)).text();
  const paths = new Set(page.match(/\/assets\/[^"]+\.(js|wasm)/g));
  let total = 0;
  for (const path of paths) {
    const { headers } = await fetch(server.url + path, { method: 'HEAD', headers: { 'accept-encoding': 'br' } });
    const bytes = Number(headers.get('content-length'));
    console.log(`${String(bytes).padStart(7)}  ${path}`);
    total += bytes || Infinity;
  }
  console.log(`${String(total).padStart(7)}  bytes with brotli, against an aim of ${AIM_BYTES} and a limit of ${LIMIT_BYTES}`);
  if (!paths.size || total > LIMIT_BYTES) process.exitCode = 1;
} finally {
  await server.dispose();
}
