// Commits the batches of one turn of the event loop as one transaction, and answers them afterwards.
import { DatabaseSync } from 'node:sqlite';
import { type Batch, countIds, logLine, type Store } from './store.ts';

export function sqliteStore(path: string): Store {
  const database = new DatabaseSync(path);
  // The settings of Idlewire's store: a commit is on the disk before it is answered.
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 16384');
  database.exec(`
    CREATE TABLE batches (view TEXT, seq INTEGER, PRIMARY KEY (view, seq)) WITHOUT ROWID;
    CREATE TABLE impressions (id TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE totals (batches INTEGER NOT NULL);
    INSERT INTO totals VALUES (0);
  `);
  const remember = database.prepare('INSERT OR IGNORE INTO batches VALUES (?, ?)');
  const addImpressions = database.prepare(
    'INSERT INTO impressions VALUES (?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count',
  );
  const addBatches = database.prepare('UPDATE totals SET batches = batches + ?');

  function commit(batches: Batch[]): Batch[] {
    database.exec('BEGIN');
    const fresh = batches.filter(({ view, seq }) => view === undefined || remember.run(view, seq ?? null).changes);
    const counts = new Map<string, number>();
    for (const { ids } of fresh) countIds(counts, ids);
    for (const [id, count] of counts) addImpressions.run(id, count);
    addBatches.run(fresh.length);
    database.exec('COMMIT');
    return fresh;
  }

  const waiting: { batch: Batch; stored: () => void }[] = [];
  function flush() {
    const group = waiting.splice(0);
    process.stdout.write(commit(group.map(({ batch }) => batch)).map(logLine).join(''));
    for (const { stored } of group) stored();
  }

  return {
    add(batch, stored) {
      if (waiting.push({ batch, stored }) === 1) setImmediate(flush);
    },
    read: () => ({
      batches: Number(database.prepare('SELECT batches FROM totals').get()!.batches),
      impressions: database.prepare('SELECT id, count FROM impressions').all().map(({ id, count }) => [String(id), Number(count)]),
    }),
  };
}
