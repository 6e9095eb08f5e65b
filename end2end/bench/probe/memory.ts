import type { Outcome } from '../results.ts';
import type { Tab } from './visit.ts';

/** The JavaScript heap, its buffers and WASM memory, with the whole archive indexed. */
export async function memory({ cdp, call, throttle }: Tab): Promise<Outcome> {
  // Nothing is timed from here on, and a slowed collection takes seconds.
  await throttle(1);
  await cdp.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await cdp.send('Runtime.getHeapUsage');
  const heapMB = (usedSize + backingStorageSize) / 1e6;
  const wasmMB = (await call('wasmBytes')) / 1e6;
  return { figures: { heapMB, wasmMB, totalMB: heapMB + wasmMB }, problems: [] };
}
