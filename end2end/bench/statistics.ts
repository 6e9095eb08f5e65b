export const sum = (list: number[]) => list.reduce((a, b) => a + b, 0);
export const max = (list: number[]) => Math.max(0, ...list);

/** Interpolates between ranks. */
export function quantile(list: number[], q: number) {
  const sorted = list.toSorted((a, b) => a - b);
  const rank = (sorted.length - 1) * q;
  const [low, high] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return low + (high - low) * (rank % 1);
}
