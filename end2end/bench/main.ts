import { readFileSync, writeFileSync } from 'node:fs';
import { readOptions, USAGE } from './options.ts';
import { chart } from './report/chart.ts';
import { compare } from './report/compare.ts';
import { markdown } from './report/table.ts';
import type { Results } from './results.ts';
import { measure } from './run.ts';

function readSaved(file: string): Results {
  try {
    const { setting, samples } = JSON.parse(readFileSync(file, 'utf8'));
    if (!Array.isArray(samples)) throw new Error('it was not written by --json');
    return { setting, samples };
  } catch (error) {
    throw new Error(`cannot read ${file}: ${(error as Error).message}`, { cause: error });
  }
}

/** Whether every answer was right. A missed target is a result, not a failure. */
async function main() {
  const options = readOptions(process.argv.slice(2));
  if (options.help) {
    console.log(USAGE);
    return true;
  }
  const results = options.from?.map(readSaved) ?? [await measure(options)];
  const samples = results.flatMap((each) => each.samples);
  const rows = compare(samples);
  console.log(markdown(rows, samples, results.map((each) => each.setting)));
  if (options.chart) writeFileSync(options.chart, chart(rows));
  return samples.every(({ problems }) => !problems.length);
}

// Exiting stops the servers and the browser, and removes their files.
process.on('SIGINT', () => process.exit(130));
process.on('SIGTERM', () => process.exit(143));
const right = await main().catch((error: Error) => console.error(`error: ${error.message}`));
process.stdout.write('', () => process.exit(right ? 0 : 1));
