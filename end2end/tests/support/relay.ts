// Stands between the browser and the real server, to note each request and to spoil some. Playwright's own
// interception would turn the HTTP cache off, and misses what a closing page sends.
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Post {
  body: string;
  batch: { view: string; seq: number; ids: string[]; vitals?: Record<string, string | number> };
  byBeacon: boolean;
  /** The address of the page that sent it. */
  from?: string;
  at: number;
  /** The real server's answer, if the post got that far. */
  status?: number;
}

export interface Download {
  id: string;
  at: number;
}

export class Relay {
  readonly posts: Post[] = [];
  /** Requests for articles. */
  readonly downloads: Download[] = [];
  /** Whatever pages have posted to `/witness`. */
  readonly testimony: string[] = [];
  /** What befalls posts to `/i`: a status to answer with in the server's place, or the loss of its answer. */
  fault?: 400 | 503 | 'answer lost';
  /** While this is a list, requests for articles wait in it until they are called. */
  held?: (() => void)[];
  /** Requests that match get no answer. */
  withheld?: RegExp;
  /** As nginx by default, with a browser on plain HTTP: the upstream's own `Host`, and no `Sec-Fetch-Site`. */
  isBareProxy = false;
  url = '';
  readonly #upstream: string;
  readonly #server = createServer((asked, answer) => void this.#pass(asked, answer).catch(() => answer.destroy()));

  constructor(upstream: string) {
    this.#upstream = upstream;
  }

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  downloaded(): string[] {
    return this.downloads.map(({ id }) => id).toSorted();
  }

  async #pass(asked: IncomingMessage, answer: ServerResponse): Promise<unknown> {
    const { url = '', method, headers } = asked;
    const body = await text(asked);
    const [at, fault] = [performance.now(), url === '/i' ? this.fault : undefined];
    let post: Post | undefined;
    if (this.isBareProxy) for (const name of ['host', 'sec-fetch-site']) delete headers[name];
    if (this.withheld?.test(url)) {
      return undefined;
    } else if (url === '/witness') {
      this.testimony.push(body);
      return answer.writeHead(204).end();
    } else if (url === '/i') {
      post = { body, batch: JSON.parse(body), byBeacon: headers['sec-fetch-mode'] === 'no-cors', from: headers.referer, at };
      this.posts.push(post);
      if (typeof fault === 'number') return answer.writeHead(fault, { 'retry-after': '2' }).end('refused\n');
    } else if (url.startsWith('/a/')) {
      this.downloads.push({ id: url.slice('/a/'.length).split('?')[0], at });
      if (this.held) await new Promise<void>((release) => this.held?.push(release));
    }
    const onward = request(this.#upstream + url, { method, headers }).end(body);
    const [reply] = (await once(onward, 'response')) as [IncomingMessage];
    if (post) post.status = reply.statusCode;
    if (fault === 'answer lost') return [reply.resume(), answer.destroy()];
    return reply.on('error', () => answer.destroy()).pipe(answer.writeHead(reply.statusCode!, reply.headers));
  }
}
