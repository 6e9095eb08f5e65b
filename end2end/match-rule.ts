// Idlewire's match rule and ranking, written apart from the product's. It knows the common letters of docs/search.md.

/** Stands where a word ends for ranking, though not for matching. */
const BREAK = '\u{e000}';
const SPACELESS = /[\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u312f\u3400-\ua4cf]/gu;
const ACCENTS = /(?=\p{Mn})[\u0300-\u074f]|\p{Default_Ignorable_Code_Point}|\u0640/gu;
const GAPS = /(?<=(.?))[\s\p{Dash}\p{Terminal_Punctuation}\p{Ps}\p{Pe}'¡¿]+(?=(.?))/gu;
const PLAIN: Record<string, string> = {
  æ: 'ae', đ: 'd', ð: 'd', ı: 'i', ł: 'l', ø: 'o', œ: 'oe', ß: 'ss', þ: 'th', ς: 'σ', ک: 'ك', ی: 'ي', ى: 'ي', ة: 'ه',
  '·': '.', '・': '.', '`': "'", ʼ: "'",
};

/** What is kept of the spaces and punctuation between two letters. */
function foldGap(gap: string, before: string, after: string): string {
  if (!before || !after) return '';
  if (/\s/.test(gap)) return ' ';
  if ((before + after).match(SPACELESS)) return /^(-+|\.)$/.test(gap) ? '' : ' ';
  const isNumber = /^\p{Nd}{2}$/u.test(before + after);
  if (isNumber ? /^[^-']$/.test(gap) : gap === '.') return isNumber ? gap : '';
  return ['', ...(isNumber ? gap : gap.replace(/[-.]/g, '')), ''].join(BREAK);
}

function fold(written: string) {
  const marked = written.normalize('NFKD').toLowerCase()
    .replace(ACCENTS, '')
    .replace(/.[\u3099\u309a]/gu, (voiced) => voiced.normalize('NFC'))
    .replace(/[^ a-z]/gu, (letter) => PLAIN[letter] ?? letter)
    .replace(/\p{Quotation_Mark}/gu, "'")
    .replace(/\p{Dash}/gu, '-')
    .replace(GAPS, foldGap)
    .replace(SPACELESS, `${BREAK}$&${BREAK}`);
  return { marked, plain: marked.replaceAll(BREAK, '') };
}

function terms(query: string) {
  const parts = query.split(/["“”„«»「」]/).flatMap((part, n) => (n % 2 ? [part] : part.split(/\s/)));
  return parts.map((part) => fold(part).plain).filter(Boolean).map((plain) => {
    const letters = [...plain].map((letter) => `\\u{${letter.codePointAt(0)!.toString(16)}}`).join(`${BREAK}*`);
    const start = `(?:^|[ ${BREAK}])${letters}`;
    return { plain, start: new RegExp(start, 'u'), whole: new RegExp(`${start}(?:$|[ ${BREAK}])`, 'u') };
  });
}

export interface SearchOptions {
  sort?: 'best' | 'newest';
  section?: string;
}

/** `stories` are newest first. The function that it returns gives a query's matches, in order. */
export function searcher<Story extends { title: string; summary: string; section?: string }>(stories: Story[]) {
  const folded = stories.map((story) => ({ story, fields: [fold(story.title), fold(story.summary)] }));
  return (query: string, { sort, section }: SearchOptions = {}): Story[] => {
    const wanted = terms(query);
    const found = folded
      .filter(({ story }) => section === undefined || story.section === section)
      .filter(({ fields }) => wanted.every((term) => fields.some(({ plain }) => plain.includes(term.plain))));
    const ranked = found.map(({ story, fields }) => {
      const all = (fit: 'whole' | 'start', among: typeof fields) =>
        wanted.every((term) => among.some(({ marked }) => term[fit].test(marked)));
      const title = fields.slice(0, 1);
      const tiers = [all('whole', title), all('whole', fields), all('start', title), all('start', fields), true];
      return { story, tier: sort === 'newest' ? 0 : tiers.indexOf(true) };
    });
    return ranked.toSorted((a, b) => a.tier - b.tier).map(({ story }) => story);
  };
}
