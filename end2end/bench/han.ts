// Generated text in a script without spaces, with the word frequencies of the text that it is made from.
import { createHash } from 'node:crypto';
import type { Item } from './feed.ts';

/** About as many as a newspaper uses. */
const CHARACTERS = 3000;
const known = new Map<string, string>();

function character(letters: string): string {
  if (!known.has(letters)) {
    known.set(letters, String.fromCodePoint(0x4e00 + (createHash('sha256').update(letters).digest().readUInt32BE() % CHARACTERS)));
  }
  return known.get(letters)!;
}

/** Every three letters of a word become one character. */
export const hanQuery = (text: string): string => text.toLowerCase().replace(/[\p{L}\p{N}]{1,3}|[^\s]/gu, (part) => (/[\p{L}\p{N}]/u.test(part) ? character(part) : ''));

const hanText = (text: string): string => hanQuery(text).replace(/\s/g, '');

export const hanItem = (item: Item): Item => ({ ...item, title: hanText(item.title), summary: hanText(item.summary) });
