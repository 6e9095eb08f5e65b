// Who is measured on what. A cell is left out only where no row of the table could use it.

export const PARTS = [
  'load', 'scroll', 'cold', 'warm', 'memory', 'slow-load', 'slow-search', 'later-search', 'slow-click', 'firefox-click',
  'webkit-click', 'list', 'get', 'post', 'new-story',
] as const;
export type Part = (typeof PARTS)[number];

/** From this many stories up an archive is large, and only its search is measured. */
export const LARGE = 100_000;

const SEARCH: Part[] = ['cold', 'warm'];
const LARGE_SEARCH: Part[] = [...SEARCH, 'memory'];
const FIRST_SEARCHES: Part[] = ['slow-search', 'later-search'];
const CLICKS: Part[] = ['slow-click', 'firefox-click', 'webkit-click'];

export const CONTENDERS = {
  idlewire: {
    small: ['load', 'scroll', ...SEARCH, 'slow-load', ...FIRST_SEARCHES, ...CLICKS, 'get', 'post'],
    large: [...LARGE_SEARCH, ...FIRST_SEARCHES, 'new-story'],
  },
  // Another build of Idlewire, from --baseline.
  baseline: { small: ['scroll', ...SEARCH, 'get'], large: [...LARGE_SEARCH, 'new-story'] },
  // Its callback does all that the recipe's does and more, and its server is the recipe's.
  naive: { small: ['load', ...SEARCH], large: LARGE_SEARCH },
  recipe: { small: ['load', 'scroll', ...SEARCH, 'slow-load', 'get'], large: LARGE_SEARCH },
  react: { small: ['load', 'scroll', ...SEARCH, 'slow-load'], large: LARGE_SEARCH },
  // It searches as the naive page does.
  leptos: { small: ['load', ...SEARCH, 'slow-load'], large: [] },
  // Outside search it is the recipe.
  ufuzzy: { small: SEARCH, large: LARGE_SEARCH },
  // Its index is many times larger and slower to build than any other, so it can only win once that is ready.
  worker: { small: ['warm'], large: ['warm'] },
  // The others need the whole archive before they can answer, so only these two compete on a slow link.
  pagefind: { small: FIRST_SEARCHES, large: FIRST_SEARCHES },
  debounced: { small: [...FIRST_SEARCHES, ...CLICKS], large: FIRST_SEARCHES },
  // One long list: on idlewire-leptos, on plain <For>, and on React.
  'list-idlewire': { small: ['list'], large: [] },
  'list-leptos': { small: ['list'], large: [] },
  'list-react': { small: ['list'], large: [] },
  sqlite: { small: ['post'], large: [] },
  // It loads no archive, so its figures stand for every size.
  floor: { small: ['load', 'scroll', ...LARGE_SEARCH], large: LARGE_SEARCH },
} satisfies Record<string, { small: Part[]; large: Part[] }>;
export type Contender = keyof typeof CONTENDERS;

/** The Leptos page that a contender is, if it is one. */
export const LEPTOS_PAGES: Partial<Record<string, string>> = { leptos: 'front', 'list-idlewire': 'list', 'list-leptos': 'list' };

export interface Cell {
  contender: Contender;
  size: number;
  parts: Part[];
}

/** `chosen` holds `NAME` for a contender at every size, or `NAME@SIZE`. */
export function plan(sizes: number[], chosen: string[], only: Part[]): Cell[] {
  const cells = sizes.flatMap((size) =>
    (Object.keys(CONTENDERS) as Contender[])
      .filter((contender) => chosen.includes(contender) || chosen.includes(`${contender}@${size}`))
      .map((contender) => {
        const parts: Part[] = CONTENDERS[contender][size < LARGE ? 'small' : 'large'];
        return { contender, size, parts: parts.filter((part) => only.includes(part)) };
      })
      .filter(({ parts }) => parts.length));
  const floor = cells.find(({ contender }) => contender === 'floor');
  return cells.filter((cell) => cell.contender !== 'floor' || cell === floor);
}
