// Runs in the page before any of its scripts, and only records. It knows nothing but the public hooks.

export interface Answer {
  query: string;
  total: number;
}

const log = {
  marks: {} as Record<string, number>,
  events: [] as { at: number; ms: number }[],
  keys: [] as { at: number; delay: number }[],
  frames: [] as (Answer & { at: number })[],
  callbacks: [] as number[],
  seen: [] as string[],
  focused: 0,
};

const waiting = new Set<() => void>();
const wake = () => waiting.forEach((check) => check());
const until = (test: () => boolean) => new Promise<void>((resolve) => {
  const check = () => test() && waiting.delete(check) && resolve();
  waiting.add(check);
  check();
});

const drains: (() => void)[] = [];
function watch(type: string, record: (entry: PerformanceEntry) => void, options = {}) {
  const observer = new PerformanceObserver((list) => {
    list.getEntries().forEach(record);
    wake();
  });
  observer.observe({ type, buffered: true, ...options });
  drains.push(() => observer.takeRecords().forEach(record));
}
for (const type of ['mark', 'paint']) watch(type, (e) => (log.marks[e.name] ??= e.startTime));
watch('event', (e) => log.events.push({ at: e.startTime, ms: e.duration }), { durationThreshold: 16 });

const UntimedObserver = IntersectionObserver;
window.IntersectionObserver = class extends UntimedObserver {
  constructor(callback: IntersectionObserverCallback, options?: IntersectionObserverInit) {
    super((entries, observer) => {
      const start = performance.now();
      try {
        callback.call(observer, entries, observer);
      } finally {
        log.callbacks.push(performance.now() - start);
      }
    }, options);
  }
};

// DevTools could list them, but its `queryObjects` never answers on a page with a split module.
const memories = new Set<WebAssembly.Memory>();
for (const name of ['instantiate', 'instantiateStreaming'] as const) {
  const instantiate = WebAssembly[name];
  Reflect.set(WebAssembly, name, async (...args: unknown[]) => {
    const made = await Reflect.apply(instantiate, WebAssembly, args);
    for (const item of Object.values((made.instance ?? made).exports)) if (item instanceof WebAssembly.Memory) memories.add(item);
    return made;
  });
}

/** No more than a page of them, so that watching a long list costs no more than a short one. */
function results() {
  const rows: Element[] = [];
  for (let row = document.querySelector('[data-results] [data-article-id]'); row && rows.length < 100; row = row.nextElementSibling) rows.push(row);
  return rows;
}

/** What the list answers, if that is final: not busy, and with enough cards to fill the viewport. */
function finalAnswer(): Answer | null {
  const list = document.querySelector<HTMLElement>('[data-results]');
  if (list?.ariaBusy === 'true') return null;
  const query = list?.dataset.query ?? '';
  const total = Number(list?.dataset.total);
  const rows = results();
  // Asking for the box of a row far below would lay it out.
  const filled = !query.trim() || rows.length >= total || rows.some((row) => row.getBoundingClientRect().bottom >= innerHeight);
  return filled ? { query, total } : null;
}

// A fresh ResizeObserver reports after the layout of the very next frame, even if the change was made in
// requestAnimationFrame. That frame's work is over when the next task starts: ours, or a key press.
let painting: Answer | null = null;
function endFrame() {
  if (painting) log.frames.push({ ...painting, at: performance.now() });
  painting = null;
  wake();
}
const frame = new ResizeObserver(() => {
  frame.disconnect();
  painting = finalAnswer();
  if (painting) void scheduler.postTask(endFrame, { priority: 'user-blocking' });
});
const changed = () => frame.observe(document.documentElement);

addEventListener('keydown', (event) => {
  log.keys.push({ at: event.timeStamp, delay: performance.now() - event.timeStamp });
  endFrame();
}, true);

const cards = () => [...document.querySelectorAll('[data-article-id]')].slice(0, 500);

const recorder = {
  mark: (name: string) => until(() => name in log.marks),
  read() {
    for (const drain of drains) drain();
    return log;
  },
  async focusAfter(mark: string) {
    await recorder.mark(mark);
    const attributeFilter = ['data-query', 'data-total', 'aria-busy'];
    new MutationObserver(changed).observe(document.body, { subtree: true, childList: true, attributeFilter });
    addEventListener('input', changed, true);
    log.focused = performance.now();
    document.querySelector<HTMLElement>('input[type=search]')!.focus();
  },
  answered: (keys: number, query: string) => until(() => {
    const last = log.frames.at(-1);
    return log.keys.length >= keys && last?.query === query && last.at > log.keys.at(-1)!.at;
  }),
  /** Waits until there are `count` of them, for at most 2 s. */
  async results(count: number) {
    for (const end = performance.now() + 2000; results().length < count && performance.now() < end; ) {
      await new Promise(requestAnimationFrame);
    }
    return results().map((card) => card.textContent);
  },
  /** Waits until the list has all of its rows, and the page is idle. */
  async rendered(count: number) {
    while (document.querySelector('[data-results]')?.childElementCount !== count) await new Promise((done) => setTimeout(done, 100));
    await new Promise(requestAnimationFrame);
    await new Promise((done) => requestIdleCallback(done));
  },
  codeBytesBefore: (time: number) => (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
    .filter(({ name, startTime }) => /\.(js|wasm)$/.test(name) && startTime < time)
    .reduce((bytes, { encodedBodySize }) => bytes + encodedBodySize, 0),
  wasmBytes: () => [...memories].reduce((bytes, { buffer }) => bytes + buffer.byteLength, 0),
  async timeRequest(url: string) {
    const start = performance.now();
    await (await fetch(url)).arrayBuffer();
    return performance.now() - start;
  },
  /** Notes which cards come half into view, to hold the page's own count against. Returns how many it watches. */
  watchCards() {
    const observer = new UntimedObserver((entries) => {
      for (const { target, intersectionRatio } of entries) {
        if (intersectionRatio < 0.5) continue;
        observer.unobserve(target);
        log.seen.push(target.getAttribute('data-article-id')!);
      }
    }, { threshold: 0.5 });
    for (const card of cards()) observer.observe(card);
    return cards().length;
  },
  /** Pixels to go until the last of the first 500 cards is in view. */
  toScroll: () => Math.floor(cards().at(-1)!.getBoundingClientRect().bottom - innerHeight),
  hide() {
    Object.defineProperties(document, { visibilityState: { value: 'hidden' }, hidden: { value: true } });
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  },
};

export type Recorder = typeof recorder;
export type Log = typeof log;

Object.assign(window, { benchRecorder: recorder });
