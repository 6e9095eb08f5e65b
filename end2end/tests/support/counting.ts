// What the tests of counting share: a plain edition behind a relay, and the comparison with the witness.
import type { Page } from '@playwright/test';
import { test as base, expect } from '../fixtures.ts';
import { Relay } from './relay.ts';
import type { Server } from './server.ts';
import { blink, savedBatches, seen, type Tab, watch } from './witness.ts';

export { expect };

const SUBJECTS = ['Harbour pilots', 'Café owners', 'Night trains', 'Orchard growers', 'Bell ringers', 'Ferry crews', 'Map makers'];

/** Summaries differ in length, so that rows differ in height. */
export const STORIES = Array.from({ length: 300 }, (_, n) => ({
  id: `story-${n}`,
  title: `${SUBJECTS[n % SUBJECTS.length]} meet for round ${n}`,
  content_text: 'Talks went on well into the evening. '.repeat(2 + (n % 5)),
}));

export const test = base.extend<{ relay: Relay }>({
  feed: { items: STORIES },
  async relay({ server }, use) {
    const relay = new Relay(server.url);
    await relay.start();
    await use(relay);
    relay.stop();
  },
  baseURL: ({ relay }, use) => use(relay.url),
});

export async function openWatched(page: Page, path = '/'): Promise<void> {
  await page.goto(path);
  await watch(page);
}

export const poll = <Value>(read: () => Value | Promise<Value>, message?: string) => expect.poll(read, { intervals: [50], message });

/** None lost and none doubled. */
export async function expectCounted(server: Server, ids: string[]): Promise<void> {
  expect(ids, 'headlines on screen').not.toEqual([]);
  await poll(() => server.counted(), 'impressions').toEqual(ids.toSorted());
}

/** The server has what these tabs showed and `earlier` ones did, and still has once nothing is left to resend. */
export async function expectExactlyOnce(server: Server, tabs: Tab[], earlier: string[] = []): Promise<void> {
  const ids = [...earlier, ...(await Promise.all(tabs.map(seen))).flat()];
  await expectCounted(server, ids);
  await poll(() => savedBatches(tabs[0]), 'unanswered batches').toEqual([]);
  expect(await server.counted()).toEqual(ids.toSorted());
}

export const sentOnLeaving = (server: Server): string[] =>
  server.batches().flatMap(({ reason, ids }) => (reason === 'hidden' ? ids : []));

/** The server's viewable headlines. Hiding the page restarts a dwell, so it asks less often than one takes. */
export const pollViewable = (server: Server, tab: Tab) =>
  expect.poll(() => blink(tab).then(() => server.counted('viewable')), { intervals: [1300], message: 'viewable' });
