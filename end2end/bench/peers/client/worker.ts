// The recipe with its search in a worker.
import { box, onQuery, show } from './dom.ts';
import { trackImpressions } from './idle-impressions.ts';
import type { Answer } from './search.ts';

const worker = new Worker('/search-worker.js', { type: 'module', name: document.body.dataset.pages });
worker.addEventListener('message', ({ data }: MessageEvent<Answer | null>) => {
  if (!data) performance.mark('idlewire:index-ready');
  else if (data.query === box.value) show(data.query, data.rows, data.total, false);
});

trackImpressions();
onQuery((query) => worker.postMessage(query, {}));
performance.mark('idlewire:hydrated');
