// An independent record of what was on screen. It measures every card in every frame, with no IntersectionObserver.

/** A tab in any browser. The expression's promise, if it gives one, is awaited. */
export interface Tab {
  evaluate(expression: string): Promise<unknown>;
}

/** Runs `work` in the tab, so it can use nothing but its argument. */
export const run = <Result, Input>(tab: Tab, work: (input: Input) => Result, input?: Input): Promise<Awaited<Result>> =>
  tab.evaluate(`(${work})(${JSON.stringify(input)})`) as Promise<Awaited<Result>>;

/** For each headline that was on screen in one page view, its longest unbroken stay in ms. */
export type Stays = Record<string, number>;

interface Witness {
  views: Stays[];
  onScreen: string[];
  errors: string[];
  /** Resolves after that many frames, each scrolled by `step` pixels. */
  frames(count: number, step?: number): Promise<void>;
}

declare global {
  const witness: Witness;
}

/** Under half by a rounding error still counts. */
const HALF = 0.499;

async function install([half, mark]: [number, string]): Promise<void> {
  while (performance.getEntriesByName(`idlewire:${mark}`).length === 0) await new Promise((later) => setTimeout(later, 20));

  function isOnScreen(card: Element): boolean {
    // Measuring content that the browser skips would lay it out, and so change the page under test.
    if (!card.firstElementChild?.checkVisibility({ contentVisibilityAuto: true })) return false;
    const { top, bottom, height } = card.getBoundingClientRect();
    const { clientHeight, clientWidth } = document.documentElement;
    const covers = [...document.querySelectorAll('aside[aria-label=Scheduling], [data-inspector]')].map((cover) => cover.getBoundingClientRect());
    const screen = Math.min(clientHeight, ...covers.filter(({ left, top: from }) => left < clientWidth / 4 && from > 0).map((cover) => cover.top));
    const inside = Math.min(bottom, screen) - Math.max(top, 0);
    return inside > 0 && inside >= half * (height * half > screen ? screen : height);
  }

  let since: Map<string, number> | undefined;
  let motion = { left: 0, step: 0, done: () => {} };
  const record: Witness = {
    views: [{}],
    onScreen: [],
    errors: [],
    frames: (left, step = 0) => new Promise((done) => (motion = { left, step, done })),
  };

  function frame(): void {
    // The first frame only measures, or a scroll could pass the top of the page unrecorded.
    if (since && motion.left-- > 0) scrollBy(0, motion.step);
    else if (since) motion.done();
    const [stays, now] = [record.views.at(-1)!, performance.now()];
    const cards = [...document.querySelectorAll<HTMLElement>('[data-article-id]')];
    record.onScreen = cards.filter(isOnScreen).map((card) => card.dataset.articleId!);
    // What the first frame shows may have been there since the page loaded.
    const next = new Map(record.onScreen.map((id) => [id, since ? (since.get(id) ?? now) : 0]));
    for (const [id, start] of [...(since ?? []), ...next]) stays[id] = Math.max(stays[id] ?? 0, now - start);
    since = next;
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);

  addEventListener('pageshow', ({ persisted }) => {
    if (!persisted) return;
    record.views.push({});
    since = new Map();
  });
  addEventListener('error', ({ message }) => record.errors.push(message));
  addEventListener('unhandledrejection', ({ reason }) => record.errors.push(String(reason)));
  Object.assign(window, { witness: record });
}

/** Starts the record, once the page has set a mark. */
export const watch = (tab: Tab, mark = 'hydrated'): Promise<void> => run(tab, install, [HALF, mark]);

/** Scrolls a step in each frame, as a finger would, and comes to rest. */
export const scroll = (tab: Tab, pixels: number, step = 200): Promise<void> =>
  run(
    tab,
    async ([frames, by]) => {
      await witness.frames(frames, by);
      await witness.frames(2);
    },
    [Math.ceil(Math.abs(pixels) / step), Math.sign(pixels) * step],
  );

export const onScreen = (tab: Tab): Promise<string[]> => run(tab, () => witness.frames(2).then(() => witness.onScreen.toSorted()));

export const views = (tab: Tab): Promise<Stays[]> => run(tab, () => witness.frames(2).then(() => witness.views));

/** Each headline once for each page view that showed it, sorted. */
export const impressionsOf = (pageViews: Stays[]): string[] => pageViews.flatMap(Object.keys).toSorted();

export const seen = async (tab: Tab): Promise<string[]> => impressionsOf(await views(tab));

/** The headlines that never stayed for half of the second that makes one viewable. */
export const glimpsed = async (tab: Tab): Promise<string[]> =>
  Object.entries((await views(tab)).at(-1)!).flatMap(([id, ms]) => (ms < 500 ? [id] : []));

/** The page's timers and idle time never come again, so only leaving it can send what it sees from here on. */
export const stopTimers = (tab: Tab): Promise<void> =>
  run(tab, () => {
    for (const name of ['setTimeout', 'requestIdleCallback']) Reflect.set(window, name, () => 0);
    Reflect.set(Reflect.get(window, 'scheduler') ?? {}, 'postTask', () => {});
  });

/** The keys of the batches that the browser has saved, and not yet had answered. */
export const savedBatches = (tab: Tab): Promise<string[]> => run(tab, () => Object.keys(localStorage));

/** Viewability waits for another batch to ride with, so this hides the page for an instant to make it leave. */
export const blink = (tab: Tab): Promise<void> =>
  run(tab, () => {
    for (const hidden of [true, false]) {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
    }
    Reflect.deleteProperty(document, 'hidden');
  });
