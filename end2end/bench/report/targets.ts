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
  /** The peers of whom the best is the one to beat, if not all. */
  against?: Contender[];
  moreIsBetter?: true;
  /** The floor page's figure, or the one of Idlewire's own that serves as a floor. */
  floor?: 'page' | { figure: string };
}

const final = { label: 'Key to final results, p95', unit: 'ms', part: 'warm', figure: 'finalP95Ms', floor: 'page' } as const;
const indexed = { label: 'Focus to index ready', unit: 'ms', part: 'cold', figure: 'indexReadyMs' } as const;
const load = { part: 'load', archive: 'small', floor: 'page' } as const;
const hydrated = { ...load, label: 'Time to hydrated', unit: 'ms', figure: 'hydratedMs' };
const code = { ...load, label: 'Script and WASM, brotli', unit: 'KB', figure: 'codeKB' };
const beacons = { label: 'Beacons for 500 headlines', unit: '', part: 'scroll', figure: 'beacons', archive: 'small' } as const;
const rate = { figure: 'perSecond', archive: 'small', moreIsBetter: true } as const;
const batches = { ...rate, label: 'POST /i', unit: 'batches/s', part: 'post' } as const;

export const TARGETS: Target[] = [
  { ...final, archive: 'small', ratio: 2 },
  { ...final, archive: 'large', ratio: 8, against: ['naive', 'recipe', 'react'] },
  { ...final, archive: 'large', ratio: 2, against: ['ufuzzy', 'flexsearch'] },
  { label: 'Input delay, p95', unit: 'ms', part: 'warm', figure: 'delayP95Ms', archive: 'large', ratio: 8, floor: 'page' },
  {
    label: 'Worst input delay while indexing', unit: 'ms', part: 'cold', figure: 'delayMaxMs',
    archive: 'large', ratio: 2, floor: 'page',
  },
  { ...indexed, archive: 'small', ratio: 2 },
  { ...indexed, archive: 'large', ratio: 2 },
  { ...load, label: 'Blocking time at load', unit: 'ms', figure: 'blockingMs', ratio: 2 },
  { ...hydrated, ratio: 2, against: ['react'] },
  hydrated,
  { ...code, ratio: 1, against: ['react'] },
  code,
  {
    label: 'Observer callback, mean', unit: 'ms', part: 'scroll', figure: 'callbackMeanMs',
    archive: 'small', ratio: 2, floor: 'page',
  },
  { ...beacons, ratio: 10, against: ['recipe'] },
  beacons,
  { label: 'Client memory', unit: 'MB', part: 'memory', figure: 'totalMB', archive: 'large', ratio: 2, floor: 'page' },
  { ...rate, label: 'GET /, brotli', unit: 'requests/s', part: 'get', ratio: 2, floor: { figure: 'emptyPerSecond' } },
  { ...batches, ratio: 1, against: ['recipe'] },
  { ...batches, against: ['sqlite'] },
];
