// Where a peer's server keeps batches, and the store that keeps nothing on disk.

export interface Batch {
  view?: string;
  seq?: number;
  /** Only ids that name a story. */
  ids: string[];
}

export interface Store {
  /** Counts and logs a batch unless it is a repeat, then calls `stored`. */
  add(batch: Batch, stored: () => void): void;
  read(): { batches: number; impressions: Iterable<[id: string, count: number]> };
}

export const logLine = ({ ids }: Batch) => `impression batch size=${ids.length} ids=${ids.join(',')}\n`;

export function countIds(counts: Map<string, number>, ids: string[]) {
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
}

export function memoryStore(): Store {
  const known = new Set<string>();
  const impressions = new Map<string, number>();
  let batches = 0;
  return {
    add(batch, stored) {
      if (batch.view !== undefined) {
        const key = `${batch.view} ${batch.seq}`;
        if (known.has(key)) return stored();
        known.add(key);
      }
      countIds(impressions, batch.ids);
      batches++;
      process.stdout.write(logLine(batch));
      stored();
    },
    read: () => ({ batches, impressions }),
  };
}
