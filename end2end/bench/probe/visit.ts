// One first visit in a throttled browser.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type Request } from '@playwright/test';
import { buildSync } from 'esbuild';
import { findChromium, QUIET_FLAGS } from '../../programs.ts';
import { sum } from '../statistics.ts';
import { CLEAR, type Key, press } from './input.ts';
import type { Recorder } from './recorder.ts';

export const WATCHING = 'idlewire:watching';
export const HYDRATED = 'idlewire:hydrated';
export const READY = 'idlewire:index-ready';
const TIMEOUT_MS = 120_000;

const RECORDER = buildSync({ entryPoints: [join(import.meta.dirname, 'recorder.ts')], bundle: true, write: false })
  .outputFiles[0].text;

export const launch = () => chromium.launch({
  executablePath: findChromium(),
  args: QUIET_FLAGS,
  handleSIGINT: false,
  handleSIGTERM: false,
});

/** A new window loads its own interface for about a second; that must not be charged to the page. */
async function settle(browser: Browser) {
  const cdp = await browser.newBrowserCDPSession();
  for (let n = 0, before = 0; n < 40; n++) {
    const { processInfo } = await cdp.send('SystemInfo.getProcessInfo');
    const seconds = sum(processInfo.map(({ cpuTime }) => cpuTime));
    if (Math.abs(seconds - before) < 0.025) break;
    before = seconds;
    await sleep(150);
  }
  await cdp.detach();
}

/** A window with an empty cache and a renderer process of its own. */
export async function openTab(browser: Browser) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  const page = await context.newPage();
  const cdp = await context.newCDPSession(page);
  const requests: Request[] = [];
  const finished: Request[] = [];
  const errors: string[] = [];
  /** The box's text after each key. */
  const texts: string[] = [];
  context.on('request', (request) => requests.push(request));
  context.on('requestfinished', (request) => finished.push(request));
  page.on('pageerror', (error) => errors.push(error.message));
  await page.addInitScript(RECORDER);
  await settle(browser);

  /** Calls the recorder in the page, and gives up after the timeout. */
  async function call<Name extends keyof Recorder>(name: Name, ...args: Parameters<Recorder[Name]>) {
    const expression = `benchRecorder.${name}(...${JSON.stringify(args)})`;
    const late = sleep(TIMEOUT_MS, null, { ref: false }).then(() => {
      throw new Error(`no answer in ${TIMEOUT_MS / 1000} s to ${expression}`);
    });
    const evaluation = cdp.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    const { result, exceptionDetails } = await Promise.race([evaluation, late]);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value as Awaited<ReturnType<Recorder[Name]>>;
  }

  return {
    browser, page, cdp, call, requests, texts, errors,
    close: () => context.close(),
    throttle: (rate: number) => cdp.send('Emulation.setCPUThrottlingRate', { rate }),
    go: (url: string) => page.goto(url, { waitUntil: 'commit' }),
    /** Presses the keys, then waits for the frame that answers the last one. */
    async type(keys: Key[]) {
      for (const key of keys) texts.push(key === CLEAR ? '' : (texts.at(-1) ?? '') + key);
      await press(cdp, keys);
      await call('answered', texts.length, texts.at(-1)!);
    },
    /** Bytes on the wire so far, of the responses whose content type passes the test. */
    async bytes(test: (type: string, request: Request) => boolean) {
      return sum(await Promise.all(finished.map(async (request) => {
        const type = (await request.response())?.headers()['content-type'] ?? '';
        return test(type, request) ? (await request.sizes()).responseBodySize : 0;
      })));
    },
  };
}

export type Tab = Awaited<ReturnType<typeof openTab>>;
