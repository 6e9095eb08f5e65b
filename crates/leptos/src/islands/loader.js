// Hydrates the page's islands, each when it asks to be. See mod.rs for the markup that this reads.

/** @typedef {{ idle: number | null, visible: string | null, interaction: string | null, restored: boolean, events: string[] }} When */

const config = /** @type {HTMLElement} */ (document.querySelector('script[data-island-loader]')).dataset;
const moduleUrl = new URL(String(config.islandLoader), location.href);
/** @type {Record<string, string[]>} */
const parts = JSON.parse(config.parts ?? '{}');
/** The browser acts on a click on these, so a replay would act twice. */
const NATIVE = 'a[href], input, select, textarea, label, summary, form button:not([type=button])';

const parsed = new Promise((resolve) => {
  if (document.readyState === 'loading') document.addEventListener('readystatechange', resolve, { once: true });
  else resolve(0);
});

/** @returns {Promise<unknown>} */
const nextTask = () =>
  globalThis.scheduler?.postTask?.(() => {}) ??
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', resolve);
    port1.start();
    port2.postMessage(0);
  });

/**
 * Tries again after 1 s, doubling to 30 s.
 * @template T
 * @param {() => Promise<T>} attempt
 * @returns {Promise<T>}
 */
async function untilDone(attempt) {
  for (let wait = 1000; ; wait = Math.min(2 * wait, 30_000)) {
    try {
      return await attempt();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}

/**
 * Keeps the observer's entries, what was clicked and the times at which the page was hidden, for the tracker to take.
 * @param {{ attribute: string, threshold: number, endpoint: string, clicks: boolean }} options
 */
function watchImpressions({ attribute, threshold, endpoint, clicks }) {
  /** @type {(IntersectionObserverEntry | Element | number)[]} */
  let kept = [];
  const stop = new AbortController();
  const least = Math.max(threshold - 0.001, 0);
  /** @type {IntersectionObserver | undefined} */
  let observer;

  function createObserver() {
    const { scrollPaddingTop, scrollPaddingBottom } = getComputedStyle(document.documentElement);
    const rootMargin = [scrollPaddingTop, scrollPaddingBottom].map((side) => `-${parseFloat(side) || 0}px`).join(' 0px ');
    return new IntersectionObserver((entries) => kept.push(...entries), { threshold: [0, least], rootMargin });
  }
  // A frame comes only once the styles have loaded, and only in a page that is shown.
  const resume = () =>
    requestAnimationFrame(() => {
      if (stop.signal.aborted || document.hidden || Reflect.get(document, 'prerendering')) return;
      observer ??= createObserver();
      for (const element of document.querySelectorAll(`[${attribute}]`)) observer.observe(element);
      if (document.readyState === 'loading') resume();
    });
  function disconnect() {
    kept.push(...(observer?.takeRecords() ?? []));
    observer?.disconnect();
  }
  function pause() {
    disconnect();
    kept.push(performance.now());
  }
  function leave() {
    pause();
    const seen = kept.flatMap((entry) =>
      entry instanceof IntersectionObserverEntry && entry.intersectionRatio >= least && entry.intersectionRect.height > 0 ? [entry.target] : [],
    );
    const clicked = kept.filter((entry) => entry instanceof Element);
    const [ids, clickedIds] = [[...seen, ...clicked], clicked].map((all) => [...new Set(all.map((one) => one.getAttribute(attribute)))]);
    const body = JSON.stringify({ ids, clicks: clicks ? clickedIds : undefined });
    if (ids.length > 0) navigator.sendBeacon(endpoint, new Blob([body], { type: config.contentType }));
    kept = [];
  }
  for (const name of ['visibilitychange', 'prerenderingchange', 'pageshow']) {
    addEventListener(name, () => (document.hidden ? pause() : resume()), { capture: true, signal: stop.signal });
  }
  /** @param {MouseEvent} event */
  function keepClick({ target, button }) {
    const element = target instanceof Element && target.closest('a[href]')?.closest(`[${attribute}]`);
    if (clicks && element && button <= 1) kept.push(element);
  }
  addEventListener('click', keepClick, { capture: true, signal: stop.signal });
  addEventListener('auxclick', keepClick, { capture: true, signal: stop.signal });
  addEventListener('pagehide', leave, { signal: stop.signal });
  resume();
  performance.mark('idlewire:watching');

  Reflect.set(window, 'idlewireTakeEntries', () => {
    Reflect.deleteProperty(window, 'idlewireTakeEntries');
    stop.abort();
    disconnect();
    return kept;
  });
}

/**
 * @param {Element} island
 * @returns {When | undefined}
 */
const whenOf = (island) => JSON.parse(island.parentElement?.dataset.hydrate ?? 'null') ?? undefined;

/**
 * A lazy island panics if its files fail to load, so they are brought into the cache first.
 * @param {string} name
 */
function fetchParts(name) {
  const prefix = `${name.replace(/_\d+$/, '').toLowerCase()}loader`;
  const files = Object.entries(parts).flatMap(([key, names]) => (key.replaceAll('_', '').startsWith(prefix) ? names : []));
  const download = (/** @type {string} */ file) =>
    untilDone(async () => {
      const response = await fetch(new URL(`${file}.wasm`, moduleUrl));
      if (!response.ok) throw new Error(response.statusText);
      await response.blob();
    });
  // The island's own file is listed last. It is the largest, and keeps the link busy while small ones take turns.
  return Promise.all(files.toReversed().map(download));
}

/** @type {WeakMap<Element, Promise<void>>} */
const started = new WeakMap();
/** @type {WeakSet<Element>} */
const hydrated = new WeakSet();
/** @type {Map<Element, Event[]>} */
const missed = new Map();
/** Islands hydrate one at a time, since each takes its context from an owner that is set for all. */
let queue = Promise.resolve();

/**
 * @param {Element} island
 * @returns {Promise<void>}
 */
function hydrate(island) {
  if (!started.has(island)) started.set(island, hydrateOnce(island));
  return /** @type {Promise<void>} */ (started.get(island));
}

/** @param {Element} island */
async function hydrateOnce(island) {
  const name = String(island.getAttribute('data-component'));
  const outer = island.parentElement?.closest('leptos-island');
  // An island takes its context from the one around it.
  const [islands] = await Promise.all([loaded, fetchParts(name), parsed, outer && hydrate(outer)]);
  const turn = queue.then(nextTask).then(async () => {
    Reflect.get(island.closest('leptos-children') ?? {}, '$$on_hydrate')?.();
    await islands[name](island);
    hydrated.add(island);
    for (const event of missed.get(island) ?? []) {
      event.target?.dispatchEvent(Reflect.construct(event.constructor, [event.type, event]));
    }
    missed.delete(island);
  });
  queue = turn.catch(reportError);
  await queue;
}

/** @param {Event} event */
function holdEvent(event) {
  if (!(event.target instanceof Element)) return;
  const island = event.target.closest('leptos-island, leptos-children');
  if (island?.localName !== 'leptos-island' || hydrated.has(island)) return;
  const when = whenOf(island);
  if (when && !(when.events.includes(event.type) && event.target.closest(when.interaction ?? '*'))) return;
  if (when) void hydrate(island);
  if (event.type === 'click') {
    if (event.target.closest(NATIVE)) return;
    event.stopImmediatePropagation();
  }
  missed.set(island, [...(missed.get(island) ?? []), event]);
}

/**
 * @param {Element} island
 * @param {When} when
 */
function waitFor(island, { idle, visible, interaction, restored, events }) {
  const start = () => void hydrate(island);
  for (const name of events) addEventListener(name, holdEvent, true);
  const isFocused = interaction && island.contains(document.activeElement) && document.activeElement?.closest(interaction);
  if (isFocused || (restored && history.state)) start();
  if (idle !== null && !(interaction && Reflect.get(navigator, 'connection')?.saveData)) {
    void atOnce.then(() => {
      globalThis.requestIdleCallback?.(start);
      setTimeout(start, 'requestIdleCallback' in globalThis ? idle : Math.min(idle, 200));
    });
  }
  if (visible !== null) {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        start();
      },
      { rootMargin: visible },
    );
    for (const element of island.children) observer.observe(element);
  }
}

if (config.impressions) watchImpressions(JSON.parse(config.impressions));
for (const name of ['pointerdown', 'click', 'focusin', 'keydown', 'input', 'change']) addEventListener(name, holdEvent, true);

// The module compiles while the rest of the page is parsed.
const loaded = (async () => {
  const compiled = untilDone(() => WebAssembly.compileStreaming(fetch(String(config.wasm))));
  const islands = await import(moduleUrl.href);
  await islands.default({ module_or_path: compiled });
  islands.hydrate();
  return islands;
})();

const atOnce = parsed.then(async () => {
  const islands = [...document.querySelectorAll('leptos-island')];
  for (const island of islands) {
    const when = whenOf(island);
    if (when) waitFor(island, when);
  }
  for (const island of islands) if (!whenOf(island)) await hydrate(island);
  performance.mark('idlewire:hydrated');
});
