// The pages and assets of one peer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import { card, escape, headline, type Row } from './client/card.ts';
import { render as reactFront } from './client/react-server.tsx';

const FRONT = 500;
const PAGE = 2000;
const HTML = 'text/html; charset=utf-8';
const CACHED = 'public, max-age=300';

/** An answer whose brotli form is made when it is first asked for, and kept. */
function resource(text: string, type: string, cache: string, quality: number) {
  const body = Buffer.from(text);
  // A 1 MiB window, so that the repeats in a scaled feed do not compress away.
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: 20 };
  let packed: Promise<Buffer> | undefined;
  return { body, type, cache, brotli: () => (packed ??= promisify(brotliCompress)(body, { params })) };
}

const shell = (title: string, head: string, body: string) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">` +
  `<title>${escape(title)}</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/style.css">${head}${body}`;

const plainFront = (rows: Row[]) =>
  `<header><h1>Idlewire</h1><input type="search" aria-label="Search">` +
  `<div class="grid" data-results data-query="" data-total="0" aria-busy="false"></div></header>` +
  `<main><section class="hero">${headline(rows[0])}</section><div class="grid">${rows.map(card).join('')}</div></main>`;

/** `built` is the folder that `buildPeers` wrote. */
export async function makeSite(page: string, rows: Row[], built: string) {
  const pages = Math.ceil(rows.length / PAGE);
  const json = (value: Row[]) => resource(JSON.stringify(value), 'application/json', CACHED, 6);
  const file = (name: string, type: string) => resource(readFileSync(join(built, name), 'utf8'), type, CACHED, 11);
  const assets = new Map([
    ['/style.css', file('style.css', 'text/css')],
    ['/app.js', file(`${page}.js`, 'text/javascript')],
  ]);
  if (page === 'naive') assets.set('/archive.json', json(rows));
  else for (let n = 0; n < pages; n++) assets.set(`/archive/${n}.json`, json(rows.slice(n * PAGE, (n + 1) * PAGE)));

  // React renders and compresses on each request; the others do both once.
  const render = page === 'react' ? reactFront : plainFront;
  const front = (quality: number) => {
    const body = `<body data-pages="${pages}">${render(rows.slice(0, FRONT))}`;
    return resource(shell('Idlewire', '<script type="module" src="/app.js"></script>', body), HTML, 'no-cache', quality);
  };
  if (page !== 'react') assets.set('/', front(11));
  await Promise.all([...assets.values()].map((asset) => asset.brotli()));

  return {
    get: (path: string) => assets.get(path) ?? (path === '/' ? front(4) : undefined),
    article: (row: Row) => resource(shell(row[1], '', `<main class="hero">${headline(row)}</main>`), HTML, CACHED, 4),
  };
}

export type Site = Awaited<ReturnType<typeof makeSite>>;
