// Starts Firefox or WebKit, and speaks the few WebDriver commands that the tests need.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect } from '@playwright/test';
import { findProgram } from '../programs.ts';
import type { Tab } from '../tests/support/witness.ts';
import { findWebKitDriver, Program, withDisplay } from './processes.ts';

const ENGINES = {
  firefox: () => ({
    command: [findProgram('geckodriver', 'install it from conda-forge, or with `cargo install geckodriver`')],
    capabilities: { 'moz:firefoxOptions': { binary: findProgram('firefox-esr', 'install the firefox-esr package'), args: ['-headless'] } },
  }),
  webkit: () => ({ command: withDisplay(findWebKitDriver()), capabilities: {} }),
};

export type Engine = keyof typeof ENGINES;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export class Browser implements Tab {
  #driver?: Program;
  /** The driver's address, and then its session's. */
  #url = '';

  async start(engine: Engine): Promise<void> {
    const { command, capabilities } = ENGINES[engine]();
    const port = await freePort();
    this.#driver = new Program([...command, `--port=${port}`]);
    this.#url = `http://127.0.0.1:${port}`;
    try {
      await expect(() => this.#send('GET', '/status')).toPass({ intervals: [100], timeout: 30_000 });
      const { sessionId } = await this.#send<{ sessionId: string }>('POST', '/session', { capabilities: { alwaysMatch: capabilities } });
      this.#url += `/session/${sessionId}`;
    } catch (cause) {
      throw new Error(`${engine} did not start:\n${this.#driver.complaints}`, { cause });
    }
    await this.#send('POST', '/window/rect', { width: 1280, height: 900 });
  }

  async stop(): Promise<void> {
    await this.#driver?.stop();
  }

  async goto(url: string): Promise<void> {
    await this.#send('POST', '/url', { url });
  }

  evaluate(expression: string): Promise<unknown> {
    return this.#send('POST', '/execute/sync', { script: `return ${expression}`, args: [] });
  }

  async click(selector: string): Promise<void> {
    await this.#send('POST', `${await this.#find(selector)}/click`, {});
  }

  async type(selector: string, text: string): Promise<void> {
    await this.#send('POST', `${await this.#find(selector)}/value`, { text });
  }

  async #find(selector: string): Promise<string> {
    const reference = await this.#send<object>('POST', '/element', { using: 'css selector', value: selector });
    return `/element/${Object.values(reference)[0]}`;
  }

  async #send<Value>(method: string, path: string, body?: object): Promise<Value> {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(this.#url + path, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  }
}
