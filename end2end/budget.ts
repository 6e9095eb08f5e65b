// Fails if the front page's script and WASM, as the server compresses them, outweigh the React peer's script.
import { Server } from './tests/support/server.ts';

const BUDGET_BYTES = 62_600;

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
  console.log(`${String(total).padStart(7)}  bytes with brotli, of a budget of ${BUDGET_BYTES}`);
  if (!paths.size || total > BUDGET_BYTES) process.exitCode = 1;
} finally {
  await server.dispose();
}
