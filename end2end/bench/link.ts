// Slow 4G between the browser and a server. It is a TCP proxy, so it covers workers and leaves the HTTP cache on.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const DOWN_BITS_PER_SECOND = 1_600_000;
const UP_BITS_PER_SECOND = 750_000;
const ROUND_TRIP_MS = 150;
const PACKET_BYTES = 1460;
const END = Buffer.alloc(0);

/** One direction. Connections take turns, a packet at a time. */
class Direction {
  bytes = 0;
  readonly #queues = new Map<Socket, Buffer[]>();
  readonly #bytesPerMs: number;

  constructor(bitsPerSecond: number) {
    this.#bytesPerMs = bitsPerSecond / 8000;
  }

  carry(from: Socket, to: Socket): void {
    from.on('data', (data: Buffer) => {
      for (let at = 0; at < data.length; at += PACKET_BYTES) this.#queue(to, data.subarray(at, at + PACKET_BYTES));
    });
    from.on('close', () => this.#queue(to, END));
  }

  #queue(to: Socket, packet: Buffer): void {
    const wasIdle = !this.#queues.size;
    if (!this.#queues.has(to)) this.#queues.set(to, []);
    this.#queues.get(to)!.push(packet);
    if (wasIdle) void this.#drain();
  }

  async #drain(): Promise<void> {
    for (let freeAt = performance.now(); this.#queues.size; ) {
      for (const [to, packets] of this.#queues) {
        const packet = packets.shift()!;
        freeAt += packet.length / this.#bytesPerMs;
        if (freeAt - performance.now() >= 1) await sleep(freeAt - performance.now());
        this.bytes += packet.length;
        setTimeout(() => (packet === END ? to.end() : to.write(packet)), ROUND_TRIP_MS / 2);
        if (!packets.length || to.destroyed) this.#queues.delete(to);
      }
    }
  }
}

export interface Link {
  url: string;
  /** What the browser has been sent so far, with headers. */
  bytes(): number;
  close(): void;
}

export async function openLink(upstream: string): Promise<Link> {
  const { hostname, port } = new URL(upstream);
  const [up, down] = [new Direction(UP_BITS_PER_SECOND), new Direction(DOWN_BITS_PER_SECOND)];
  const sockets: Socket[] = [];
  const proxy = createServer({ noDelay: true }, (browser) => {
    const server = connect({ host: hostname, port: Number(port), noDelay: true });
    for (const socket of [browser, server]) sockets.push(socket.on('error', () => socket.destroy()));
    down.carry(server, browser);
    // The handshake takes a round trip.
    setTimeout(() => up.carry(browser, server), ROUND_TRIP_MS);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    bytes: () => down.bytes,
    close() {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
