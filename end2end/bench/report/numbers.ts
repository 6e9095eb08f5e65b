/** Three significant digits for a small figure, and no decimals for a large one. */
export const figureText = (value: number) =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: value < 1 ? 2 : 3 } : { maximumFractionDigits: 0 });

/** Rounded down, so that a near miss does not read as its target. */
export function ratioText(ratio: number) {
  if (ratio === Infinity) return '∞';
  const digits = ratio < 1 ? 2 : 1;
  return `${(Math.floor(ratio * 10 ** digits) / 10 ** digits).toFixed(digits)}×`;
}
