// Commits the batches of one turn of the event loop as one transaction, and answers them afterwards.
import Database from 'better-sqlite3';
import { type Batch, countIds, logLine, type Store } from '../store.ts';

export function sqliteStore(path: string): Store {
  const database = new Database(path);
  // The settings of Idlewire's store: a commit is on the disk before it is answered.
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = FULL');
  database.pragma('wal_autocheckpoint = 16384');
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

  const commit = database.transaction((batches: Batch[]) => {
    const fresh = batches.filter(({ view, seq }) => view === undefined || remember.run(view, seq).changes);
    const counts = new Map<string, number>();
    for (const { ids } of fresh) countIds(counts, ids);
    for (const [id, count] of counts) addImpressions.run(id, count);
    addBatches.run(fresh.length);
    return fresh;
  });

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
      batches: database.prepare<[], number>('SELECT batches FROM totals').pluck().get()!,
      impressions: database.prepare<[], [string, number]>('SELECT id, count FROM impressions').raw().all(),
    }),
  };
}
