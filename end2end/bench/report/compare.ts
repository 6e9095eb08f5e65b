// From samples to medians, ratios and verdicts.
import { type Contender, LARGE } from '../plan.ts';
import type { Sample } from '../results.ts';
import { quantile } from '../statistics.ts';
import { type Target, TARGETS } from './targets.ts';

export interface Summary {
  contender: Contender;
  median: number;
  min: number;
  max: number;
  runs: number;
}

export interface Row {
  target: Target;
  size: number;
  /** Every contender but the floor. */
  all: Summary[];
  idlewire?: Summary;
  peer?: Summary;
  floor?: Summary;
  /** How many times better Idlewire's median is than the peer's. */
  ratio?: number;
  verdict?: 'met' | 'missed' | 'void';
}

function summarise(samples: Sample[], contender: Contender, figure: string): Summary | undefined {
  const list = samples
    .filter((sample) => sample.contender === contender)
    .map(({ figures }) => figures[figure])
    .filter(Number.isFinite);
  if (!list.length) return undefined;
  return { contender, median: quantile(list, 0.5), min: Math.min(...list), max: Math.max(...list), runs: list.length };
}

function compareAt(target: Target, size: number, ofPart: Sample[]): Row {
  const samples = ofPart.filter((sample) => sample.size === size && sample.contender !== 'floor');
  const all = [...new Set(samples.map(({ contender }) => contender))]
    .flatMap((contender) => summarise(samples, contender, target.figure) ?? []);
  const subject = target.subject ?? 'idlewire';
  const idlewire = all.find(({ contender }) => contender === subject);
  const peer = all
    .filter(({ contender }) => target.against?.includes(contender) ?? (contender !== subject && contender !== 'baseline'))
    .toSorted((a, b) => (target.moreIsBetter ? b.median - a.median : a.median - b.median))
    .at(0);
  const floor = target.floor === 'page'
    ? summarise(ofPart, 'floor', target.figure)
    : target.floor && summarise(samples, 'idlewire', target.floor.figure);
  const row = { target, size, all, idlewire, peer, floor };
  if (!idlewire || !peer) return row;

  const [ours, theirs] = [idlewire, peer].map(({ median }) => Math.max(0, median - (target.aboveFloor ? floor?.median ?? 0 : 0)));
  const [over, under] = target.moreIsBetter ? [ours, theirs] : [theirs, ours];
  const ratio = over === under ? 1 : over / under;
  const faulty = samples.some(({ contender, problems }) =>
    problems.length && (contender === subject || contender === peer.contender));
  if (faulty) return { ...row, ratio, verdict: 'void' };
  if (target.ratio === undefined) return { ...row, ratio };
  return { ...row, ratio, verdict: ratio >= target.ratio ? 'met' : 'missed' };
}

/** With few contenders, a second row for a figure may have no other peer to show. */
const repeats = (row: Row, earlier: Row) =>
  row.target.label === earlier.target.label && row.size === earlier.size &&
  (!row.peer || row.peer.contender === earlier.peer?.contender);

export function compare(samples: Sample[]): Row[] {
  const rows = TARGETS.flatMap((target) => {
    const ofPart = samples.filter(({ part }) => part === target.part);
    return [...new Set(ofPart.map(({ size }) => size))]
      .filter((size) => (size < LARGE ? 'small' : 'large') === target.archive)
      .toSorted((a, b) => a - b)
      .map((size) => compareAt(target, size, ofPart));
  });
  const measured = rows.filter(({ idlewire, peer }) => idlewire ?? peer);
  return measured.filter((row, n) => !measured.slice(0, n).some((earlier) => repeats(row, earlier)));
}
