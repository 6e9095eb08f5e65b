// The report, as Markdown.
import { CONTENDERS } from '../plan.ts';
import type { Sample } from '../results.ts';
import type { Row, Summary } from './compare.ts';
import { figureText, ratioText } from './numbers.ts';

const VERDICTS = { met: 'yes', missed: '**no**', void: '**void**' };

const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
const table = (head: string[], body: string[][]) => [head, head.map(() => '---'), ...body].map(line).join('\n');
const heading = ({ target: { label, unit }, size }: Row) => [unit ? `${label} (${unit})` : label, figureText(size)];
const median = (summary?: Summary) => (summary ? figureText(summary.median) : '');

function withSpread(summary?: Summary) {
  if (!summary || summary.min === summary.max) return median(summary);
  return `${median(summary)} (${figureText(summary.min)}–${figureText(summary.max)})`;
}

function ratios(rows: Row[]) {
  return table(['Figure', 'Stories', 'Idlewire', 'Peer', 'Floor', 'Ratio', 'Target', 'Met'], rows.map((row) => {
    const { target, idlewire, peer, floor, ratio, verdict } = row;
    return [
      ...heading(row),
      withSpread(idlewire),
      peer ? `${peer.contender}: ${withSpread(peer)}` : '',
      median(floor),
      ratio === undefined ? '' : ratioText(ratio),
      target.ratio ? `${target.ratio}× ${target.against?.join(', ') ?? 'the best'}${target.aboveFloor ? ', above the floor' : ''}` : '',
      verdict ? VERDICTS[verdict] : '',
    ];
  }));
}

function everyContender(rows: Row[]) {
  const names = Object.keys(CONTENDERS).filter((name) => rows.some(({ all }) => all.some((each) => each.contender === name)));
  const distinct = new Map(rows.map((row) => [heading(row).join(), row]));
  return table(['Median', 'Stories', ...names], Array.from(distinct.values(), (row) => [
    ...heading(row),
    ...names.map((name) => median(row.all.find(({ contender }) => contender === name))),
  ]));
}

function checks(samples: Sample[]) {
  const problems = samples.flatMap(({ contender, size, part, problems: each }) =>
    each.map((problem) => `- ${contender} at ${figureText(size)}, ${part}: ${problem}`));
  if (!problems.length) return 'Every answer that was checked was right.';
  return `Problems, which void the rows that rest on them:\n\n${[...new Set(problems)].join('\n')}`;
}

export function markdown(rows: Row[], samples: Sample[], settings: string[]) {
  const counts = rows.flatMap(({ all }) => all.map(({ runs }) => runs));
  const runs = [...new Set([Math.min(...counts), Math.max(...counts)])].join(' to ');
  const legend = `Runs: ${runs}. Figures are medians, with the least and the greatest in brackets. ` +
    'The peer is the best one, of all or of those that the row compares with. Above 1×, Idlewire is better.';
  const tables = counts.length ? [ratios(rows), legend, everyContender(rows)] : [];
  return [...tables, checks(samples), ...new Set(settings)].join('\n\n');
}
