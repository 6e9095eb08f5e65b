// The rows of the table.
import type { Contender, Part } from '../plan.ts';

export interface Target {
  label: string;
  unit: string;
  part: Part;
  figure: string;
  archive: 'small' | 'large';
  /** How many times better Idlewire means to be. A row without one is there to complete the picture. */
  ratio?: number;
  /** Who stands for Idlewire, if not the site. */
  subject?: Contender;
  /** The peers of whom the best is the one to beat, if not all. */
  against?: Contender[];
  moreIsBetter?: true;
  /** The ratio is of the times above the floor. */
  aboveFloor?: true;
  /** The floor page's figure, or the one of Idlewire's own that serves as a floor. */
  floor?: 'page' | { figure: string };
}

/** The rows of a first search on slow 4G. */
function firstSearch(part: Part, when: string): Target[] {
  const time = { label: `Slow 4G: search ${when}, to final`, unit: 'ms', part, figure: 'lastFinalMs', floor: { figure: 'bareMs' } };
  const bytes = { label: `Slow 4G: search ${when}, received`, unit: 'KB', part, figure: 'receivedKB' };
  return [
    { ...time, archive: 'small', ratio: 3, against: ['pagefind'] },
    { ...time, archive: 'small', ratio: 1, against: ['debounced'] },
    { ...time, archive: 'large', ratio: 10, against: ['pagefind'] },
    { ...time, archive: 'large', ratio: 1, against: ['debounced'] },
    { ...bytes, archive: 'small', ratio: 1, against: ['pagefind'] },
    { ...bytes, archive: 'large', ratio: 4, against: ['pagefind'] },
  ];
}

const counting = {
  label: 'Slow 4G: navigation to counting', unit: 'ms', part: 'slow-load', figure: 'watchingMs', archive: 'small',
} as const;
const final = { label: 'Key to final results, p95', unit: 'ms', part: 'warm', figure: 'finalP95Ms', floor: 'page' } as const;
const indexed = { label: 'Focus to index ready', unit: 'ms', part: 'cold', figure: 'indexReadyMs' } as const;
const click = { unit: 'ms', figure: 'shownMs', archive: 'small', ratio: 4 } as const;
const list = { unit: 'ms', part: 'list', archive: 'small', subject: 'list-idlewire', ratio: 2 } as const;
const load = { part: 'load', archive: 'small', floor: 'page' } as const;
const rate = { figure: 'perSecond', archive: 'small', moreIsBetter: true } as const;

export const TARGETS: Target[] = [
  ...firstSearch('slow-search', 'at once'),
  ...firstSearch('later-search', 'after 3 s'),
  { ...counting, ratio: 2, against: ['react', 'leptos'] },
  { ...counting, ratio: 1, against: ['recipe'] },
  { ...click, label: 'Slow 4G: click to article, Chromium', part: 'slow-click' },
  { ...click, label: 'Slow 4G: click to article, Firefox', part: 'firefox-click' },
  { ...click, label: 'Slow 4G: click to article, WebKit', part: 'webkit-click' },
  { ...final, archive: 'small', ratio: 3, aboveFloor: true },
  { ...final, archive: 'small', ratio: 1, against: ['baseline'] },
  { ...final, archive: 'large', ratio: 3, aboveFloor: true },
  { ...final, archive: 'large', ratio: 1, against: ['baseline'] },
  {
    label: 'Worst input delay while indexing', unit: 'ms', part: 'cold', figure: 'delayMaxMs',
    archive: 'large', ratio: 2, floor: 'page',
  },
  { ...indexed, archive: 'small' },
  { ...indexed, archive: 'large', ratio: 2 },
  { ...list, label: 'Long list: input delay, p95', figure: 'delayP95Ms' },
  { ...list, label: 'Long list: key to rows in view, p95', figure: 'finalP95Ms' },
  { ...load, label: 'Blocking time at load', unit: 'ms', figure: 'blockingMs', ratio: 2, against: ['react', 'leptos'] },
  { ...load, label: 'First download, brotli', unit: 'KB', figure: 'firstCodeKB', ratio: 1, against: ['react'] },
  { ...load, label: 'All script and WASM, brotli', unit: 'KB', figure: 'codeKB', against: ['react'] },
  {
    label: 'Observer callback, mean', unit: 'ms', part: 'scroll', figure: 'callbackMeanMs',
    archive: 'small', ratio: 2, floor: 'page',
  },
  { label: 'Beacons for 500 headlines', unit: '', part: 'scroll', figure: 'beacons', archive: 'small' },
  { label: 'Client memory', unit: 'MB', part: 'memory', figure: 'totalMB', archive: 'large', ratio: 2, floor: 'page' },
  { ...rate, label: 'GET /, brotli', unit: 'requests/s', part: 'get', floor: { figure: 'emptyPerSecond' } },
  { ...rate, label: 'POST /i', unit: 'batches/s', part: 'post', ratio: 1, against: ['sqlite'] },
  {
    label: 'Server CPU for one new story', unit: 'ms', part: 'new-story', figure: 'cpuMs',
    archive: 'large', ratio: 10, against: ['baseline'],
  },
];
