// A link to the server that counts the archive's bytes on the wire, and can carry them slowly. Playwright's own
// interception would turn the HTTP cache off.
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const PACKET_BYTES = 4096;

export class ShapedLink {
  archiveBytes = 0;
  url = '';
  /** When the link will have carried all that it has been given. */
  #freeAt = 0;
  readonly #upstream: string;
  readonly #bytesPerMs: number;
  readonly #server = createServer((asked, answer) => void this.#pass(asked, answer).catch(() => answer.destroy()));

  private constructor(upstream: string, bitsPerSecond: number) {
    [this.#upstream, this.#bytesPerMs] = [upstream, bitsPerSecond / 8000];
  }

  static async open(upstream: string, { archiveBitsPerSecond = Infinity } = {}): Promise<ShapedLink> {
    const link = new ShapedLink(upstream, archiveBitsPerSecond);
    await once(link.#server.listen(0, '127.0.0.1'), 'listening');
    link.url = `http://127.0.0.1:${(link.#server.address() as AddressInfo).port}`;
    return link;
  }

  /** How long it has carried none of the archive. */
  quietMs(): number {
    return performance.now() - this.#freeAt;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #pass(asked: IncomingMessage, answer: ServerResponse): Promise<unknown> {
    const { url = '', method, headers } = asked;
    const [reply] = (await once(asked.pipe(request(this.#upstream + url, { method, headers })), 'response')) as [IncomingMessage];
    answer.writeHead(reply.statusCode!, reply.headers);
    const body = await buffer(reply);
    if (!url.startsWith('/archive/')) return answer.end(body);
    for (let sent = 0; sent < body.length && !answer.destroyed; sent += PACKET_BYTES) {
      const packet = body.subarray(sent, sent + PACKET_BYTES);
      this.#freeAt = Math.max(this.#freeAt, performance.now()) + packet.length / this.#bytesPerMs;
      if (this.#bytesPerMs < Infinity) await sleep(this.#freeAt - performance.now());
      this.archiveBytes += packet.length;
      answer.write(packet);
    }
    return answer.end();
  }
}
