// The ratios as bars on a logarithmic scale, growing either way from "as good as the peer".
import type { Row } from './compare.ts';
import { figureText, ratioText } from './numbers.ts';

const WIDTH = 880;
const TOP = 78;
const ROW = 28;
const PLOT = { left: 450, right: 810 };

// It has a background of its own, since a site's theme may differ from the system's.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d8dee4; --met: #0969da; --missed: #bc4c00; --plain: #8c959f }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #e6edf3; --faint: #9198a1; --rule: #30363d; --met: #4493f8; --missed: #f0883e; --plain: #6e7681 }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink); dominant-baseline: central }
  .title { font-size: 16px; font-weight: 600 } .faint { fill: var(--faint) } .ratio { font-weight: 600 }
  .paper { fill: var(--paper) } .met { fill: var(--met) } .missed { fill: var(--missed) } .plain { fill: var(--plain) }
  .rule { stroke: var(--rule) } .even { stroke: var(--faint) } .target { stroke: var(--ink); stroke-width: 2 }
`;

const text = (x: number, y: number, content: string, kind = '', anchor = 'start') =>
  `<text x="${x}" y="${y}" class="${kind}" text-anchor="${anchor}">${content}</text>`;
const upright = (x: number, from: number, to: number, kind: string) => `<path d="M${x} ${from}V${to}" class="${kind}"/>`;
const bar = (x: number, y: number, width: number, kind: string) =>
  `<rect x="${x}" y="${y - 7}" width="${width.toFixed(1)}" height="14" rx="2" class="${kind}"/>`;

export function chart(allRows: Row[]) {
  const rows = allRows.filter(({ ratio, verdict }) => ratio !== undefined && verdict !== 'void');
  if (!rows.length) throw new Error('no chart: no figure has valid results for both Idlewire and a peer');
  // In powers of two. A bar beyond 1/8 or 64 is cut short; its label is not.
  const powers = rows.flatMap(({ ratio, target }) => [ratio!, target.ratio ?? 1]).map(Math.log2);
  const low = Math.max(-3, Math.floor(Math.min(0, ...powers)));
  const high = Math.min(6, Math.ceil(Math.max(1, ...powers)));
  const x = (ratio: number) => {
    const share = (Math.min(high, Math.max(low, Math.log2(ratio))) - low) / (high - low);
    return Math.round(PLOT.left + share * (PLOT.right - PLOT.left));
  };
  const bottom = TOP + rows.length * ROW;

  const axis = Array.from({ length: high - low + 1 }, (_, n) => 2 ** (low + n)).flatMap((ratio) => [
    upright(x(ratio), TOP, bottom, ratio === 1 ? 'even' : 'rule'),
    text(x(ratio), bottom + 14, ratio < 1 ? `1/${1 / ratio}` : `${ratio}×`, 'faint', 'middle'),
  ]);
  const bars = rows.flatMap(({ target, size, peer, ratio, verdict }, n) => {
    const y = TOP + (n + 0.5) * ROW;
    return [
      text(20, y, target.label),
      text(335, y, figureText(size), 'faint', 'end'),
      text(355, y, peer!.contender, 'faint'),
      bar(Math.min(x(1), x(ratio!)), y, Math.max(2, Math.abs(x(ratio!) - x(1))), verdict ?? 'plain'),
      ...(target.ratio ? [upright(x(target.ratio), y - 10, y + 10, 'target')] : []),
      text(WIDTH - 20, y, ratioText(ratio!), 'ratio', 'end'),
    ];
  });
  const legend = [['met', 'target met'], ['missed', 'missed'], ['plain', 'no target']].flatMap(([kind, label], n) => [
    bar(PLOT.left + n * 100, TOP - 16, 14, kind),
    text(PLOT.left + n * 100 + 20, TOP - 16, label, 'faint'),
  ]);

  const title = 'How many times better Idlewire is than its peers';
  const height = bottom + 40;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}</style>`,
    `<rect width="${WIDTH}" height="${height}" rx="8" class="paper"/>`,
    text(20, 28, title, 'title'),
    text(335, TOP - 16, 'stories', 'faint', 'end'),
    text(355, TOP - 16, 'peer', 'faint'),
    ...legend,
    upright(PLOT.left + 306, TOP - 24, TOP - 8, 'target'),
    text(PLOT.left + 314, TOP - 16, 'target', 'faint'),
    ...axis,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
