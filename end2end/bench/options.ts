import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { hanQuery } from './han.ts';
import { CONTENDERS, LEPTOS_PAGES, type Part, PARTS, plan } from './plan.ts';

const NAMES = Object.keys(CONTENDERS);
/** Each needs a long build or another browser. */
const NOT_QUICK = [...Object.keys(LEPTOS_PAGES), 'list', 'firefox-click', 'webkit-click'];
const QUERIES = ['e', 'the new', 'police report', 'volcano', 'zqxjk', "World's", 'café'];

export const USAGE = `Measures Idlewire beside its peers and prints the table of ratios.

Usage: ./dev bench [OPTIONS]

  --feed FILE...      Feed files or folders, scaled to each size [the sample edition]
  --query TEXT        A query to type once the index is ready; repeatable [${QUERIES.join(', ')}]
  --cold-query TEXT   The query to type while the index is built [president says]
  --han               Rewrite the stories and the queries in Han characters, three letters to each
  --sizes N,N         Stories in the archive [10000,100000]
  --runs N            Interleaved runs of each contender [5]
  --only PART,PART    Of ${PARTS.join(', ')} [all]
  --contenders A,B    Of ${NAMES.join(', ')} [all]; NAME@SIZE is one size only
  --quick             One run at 10,000 stories, in Chromium alone, without the Leptos peers
  --baseline FILE     Another idlewire binary, which is measured in the same runs
  --throttle N        How many times the page's CPU is slowed [4]
  --json FILE         Save the raw results as they come
  --chart FILE.svg    Draw the ratios
  --from FILE...      Measure nothing, and report on results saved with --json`;

/** npm runs a script in the package's folder, not in the one where the command was typed. */
const userPath = (path: string) => resolve(process.env.IDLEWIRE_CWD ?? process.env.INIT_CWD ?? '.', path);

export function idlewireBinary() {
  const path = process.env.IDLEWIRE_BIN;
  if (!path) throw new Error('IDLEWIRE_BIN is not set: run ./dev bench, or set it to a release build of idlewire');
  return userPath(path);
}

function count(option: string, text: string) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${option} takes a whole number above 0, not "${text}"`);
  return Number(text);
}

function oneOf(option: string, text: string, known: readonly string[]) {
  const list = text.split(',');
  const unknown = list.find((each) => !known.includes(each));
  if (unknown !== undefined) throw new Error(`--${option} does not know "${unknown}"; it takes ${known.join(', ')}`);
  return list;
}

export function readOptions(args: string[]) {
  const isQuick = args.includes('--quick');
  const byDefault = (all: readonly string[]) => all.filter((name) => !isQuick || !NOT_QUICK.includes(name)).join(',');
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      feed: { type: 'string', multiple: true },
      query: { type: 'string', multiple: true, default: QUERIES },
      'cold-query': { type: 'string', default: 'president says' },
      sizes: { type: 'string', default: isQuick ? '10000' : '10000,100000' },
      runs: { type: 'string', default: isQuick ? '1' : '5' },
      han: { type: 'boolean' },
      quick: { type: 'boolean' },
      baseline: { type: 'string' },
      only: { type: 'string', default: byDefault(PARTS) },
      contenders: { type: 'string', default: byDefault(NAMES) },
      throttle: { type: 'string', default: '4' },
      json: { type: 'string' },
      chart: { type: 'string' },
      from: { type: 'string', multiple: true },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.from && values.feed) throw new Error('--from measures nothing, so it takes no --feed');
  const files = values.from ?? values.feed;
  if (positionals.length && !files) throw new Error(`"${positionals[0]}" follows neither --feed nor --from`);
  files?.push(...positionals);
  if ([...values.query, values['cold-query']].some((query) => !query.trim())) throw new Error('a query is empty');

  const sizes = [...new Set(values.sizes.split(',').map((size) => count('sizes', size)))].toSorted((a, b) => a - b);
  const sized = NAMES.flatMap((name) => sizes.map((size) => `${name}@${size}`));
  const contenders = oneOf('contenders', values.contenders, [...NAMES, ...sized])
    .filter((name) => values.baseline || !name.startsWith('baseline'));
  const cells = plan(sizes, contenders, oneOf('only', values.only, PARTS) as Part[]);
  if (!cells.length) throw new Error('no row of the table uses these --sizes, --only and --contenders');
  return {
    cells,
    help: values.help,
    runs: count('runs', values.runs),
    throttle: count('throttle', values.throttle),
    han: values.han,
    queries: values.han ? values.query.map(hanQuery) : values.query,
    coldQuery: values.han ? hanQuery(values['cold-query']) : values['cold-query'],
    feeds: (values.feed ?? []).map(userPath),
    from: values.from?.map(userPath),
    baseline: values.baseline && userPath(values.baseline),
    json: values.json && userPath(values.json),
    chart: values.chart && userPath(values.chart),
  };
}

export type Options = ReturnType<typeof readOptions>;
