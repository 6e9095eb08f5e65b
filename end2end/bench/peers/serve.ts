// node serve.cjs PEER FEED DATA_FOLDER, once `buildPeers` has bundled it.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import type { Item } from '../feed.ts';
import type { Row } from './client/card.ts';
import { routes } from './routes.ts';
import { makeSite } from './site.ts';
import { sqliteStore } from './sqlite-store.ts';
import { memoryStore } from './store.ts';

async function serve(script: string, peer: string, feed: string, data: string) {
  const items: Item[] = JSON.parse(readFileSync(feed, 'utf8')).items;
  const rows = items.map(({ id, title, summary }): Row => [id, title, summary]);
  const durable = peer === 'sqlite';
  const site = await makeSite(durable ? 'recipe' : peer, rows, dirname(script));
  const store = durable ? sqliteStore(join(data, 'store.db')) : memoryStore();
  const server = createServer(routes(rows, site, store)).listen(0, '127.0.0.1', () => {
    console.log(`${peer}: ${rows.length} stories on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  });
}

const [, script, peer, feed, data] = process.argv;
void serve(script, peer, feed, data);
