// Starts the page's own WASM module in a worker. The rest is in app/src/search/archive/worker.
import init, { search_worker as serve } from './pkg/idlewire.js';

await init({ module_or_path: new URL('pkg/idlewire.wasm', import.meta.url) });
await serve();
