// A peer's HTTP interface: the part of Idlewire's that the benchmark uses.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { Row } from './client/card.ts';
import type { Site } from './site.ts';
import type { Batch, Store } from './store.ts';

const MAX_BATCH = 64 * 1024;

export function routes(rows: Row[], site: Site, store: Store): RequestListener {
  const byId = new Map(rows.map((row) => [row[0], row]));

  function parse(text: string): Batch {
    const { view, seq, id, ids = [id] } = JSON.parse(text);
    if (!Array.isArray(ids) || ids.some((each) => typeof each !== 'string')) throw new Error('ids must be strings');
    const named = typeof view === 'string' && /^[\w-]{8,64}$/.test(view) && Number.isInteger(seq);
    if (view !== undefined && !named) throw new Error('bad view or seq');
    return { view, seq, ids: ids.filter((each) => byId.has(each)) };
  }

  function receive(request: IncomingMessage, response: ServerResponse) {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => (size += chunk.length) <= MAX_BATCH && chunks.push(chunk));
    request.on('end', () => {
      if (size > MAX_BATCH) return response.writeHead(413).end();
      try {
        store.add(parse(Buffer.concat(chunks).toString()), () => response.writeHead(204).end());
      } catch (error) {
        response.writeHead(400).end(String(error));
      }
    });
  }

  function stats() {
    const { batches, impressions } = store.read();
    const articles = Array.from(impressions, ([id, count]) => ({ id, impressions: count }));
    return { batches, impressions: articles.reduce((total, each) => total + each.impressions, 0), articles };
  }

  function article(id: string) {
    const row = byId.get(id);
    return row && site.article(row);
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const path = request.url!.split('?')[0];
    if (request.method === 'POST' && path === '/i') return receive(request, response);
    if (path === '/healthz') return response.end('ok');
    if (path === '/api/stats') return response.setHeader('content-type', 'application/json').end(JSON.stringify(stats()));
    const found = path.startsWith('/a/') ? article(decodeURIComponent(path.slice(3))) : site.get(new URL(request.url!, 'http://peer'));
    if (!found) return response.writeHead(404).end();
    const brotli = /\bbr\b/.test(request.headers['accept-encoding'] ?? '');
    const body = brotli ? await found.brotli() : found.body;
    if (brotli) response.setHeader('content-encoding', 'br');
    const headers = { 'content-type': found.type, 'content-length': body.length, 'cache-control': found.cache };
    response.writeHead(200, { ...headers, vary: 'accept-encoding' }).end(body);
  }

  return (request, response) => answer(request, response).catch((error) => response.writeHead(400).end(String(error)));
}
