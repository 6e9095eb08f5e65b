// Builds Pagefind's index.
import { join } from 'node:path';
import { close, createIndex } from 'pagefind';
import type { Item } from '../feed.ts';
import { href } from './client/card.ts';

/** Writes it to `pagefind-index-SIZE` in the folder. */
export async function writePagefind(items: Item[], folder: string): Promise<void> {
  const { index, errors } = await createIndex();
  if (!index) throw new Error(`cannot start Pagefind: ${errors.join('; ')}`);
  for (const { id, title, summary } of items) {
    await index.addCustomRecord({ url: href(id), language: 'en', content: `${title}. ${summary}`, meta: { id, title } });
  }
  await index.writeFiles({ outputPath: join(folder, `pagefind-index-${items.length}`) });
  await close();
}
