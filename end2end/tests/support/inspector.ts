// Reads the inspector as a user would: from its panel, and from the trace that it saves.
import { readFileSync } from 'node:fs';
import { expect, type Locator, type Page } from '@playwright/test';
import { box } from './results.ts';

export interface Slice {
  name: string;
  /** The lane. */
  cat: string;
  /** In microseconds, as is `dur`. */
  ts: number;
  dur: number;
  args: { long?: boolean; promoted?: boolean; delay_ms?: number; to_paint_ms?: number | null };
}

export const inspector = (page: Page): Locator => page.locator('[data-inspector]');
export const link = (page: Page, name: string): Locator => inspector(page).getByRole('link', { name, exact: true });
export const button = (page: Page, name: string): Locator => inspector(page).getByRole('button', { name, exact: true });

/** Loads a page and waits for its inspector, with these of its folded sections open. */
export async function inspect(page: Page, query = '', ...sections: Section[]): Promise<void> {
  await page.goto(`/?inspect=1${query && '&'}${query}`);
  await expect(inspector(page).locator('canvas')).toBeVisible();
  for (const section of sections) await unfold(page, section);
}

type Section = 'Experiments' | 'Batches' | 'Queues';

export const unfold = (page: Page, section: Section): Promise<void> => inspector(page).locator('summary', { hasText: section }).click();

/** The figures in a row of one of its tables. */
export const cells = (page: Page, heading: string): Locator =>
  inspector(page).locator('tr').filter({ has: page.getByRole('rowheader', { name: heading, exact: true }) }).locator('td');

/** The saved trace's slices, in the order in which they began. */
export async function saveTrace(page: Page): Promise<Slice[]> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save trace').click()]);
  const { traceEvents }: { traceEvents: (Slice & { ph: string })[] } = JSON.parse(readFileSync(await download.path(), 'utf8'));
  return traceEvents.filter(({ ph }) => ph === 'X').toSorted((a, b) => a.ts - b.ts);
}

export const named = (slices: Slice[], name: string): Slice[] => slices.filter((slice) => slice.name === name);

/** Presses every key without waiting for the page to handle the last, as a quick typist does. */
export async function typeAhead(page: Page, text: string): Promise<void> {
  await box(page).focus();
  const session = await page.context().newCDPSession(page);
  await Promise.all(text.split('').map((key) => session.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key })));
  await session.detach();
}

/** Brings a card into view and waits until the page has counted it. */
export async function see(page: Page, place: number): Promise<{ card: Locator; id: string }> {
  const card = page.locator('.front [data-article-id]').nth(place);
  // Blocks take their real heights as they near the viewport, which can move the card out of it again.
  await expect(async () => {
    await card.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    expect(await card.getAttribute('data-card-state')).toContain('seen');
  }).toPass();
  return { card, id: String(await card.getAttribute('data-article-id')) };
}
