import type { Outcome } from '../results.ts';
import type { Tab } from './visit.ts';

/** The JavaScript heap, its buffers and WASM memory, with the whole archive indexed. */
export async function memory({ cdp, throttle }: Tab): Promise<Outcome> {
  // Nothing is timed from here on, and a slowed collection takes seconds.
  await throttle(1);
  await cdp.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await cdp.send('Runtime.getHeapUsage');
  const prototype = await cdp.send('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype' });
  const { objects } = await cdp.send('Runtime.queryObjects', { prototypeObjectId: prototype.result.objectId! });
  const wasm = await cdp.send('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: 'function () { return this.reduce((n, memory) => n + memory.buffer.byteLength, 0); }',
  });
  const heapMB = (usedSize + backingStorageSize) / 1e6;
  const wasmMB = wasm.result.value / 1e6;
  return { figures: { heapMB, wasmMB, totalMB: heapMB + wasmMB }, problems: [] };
}
