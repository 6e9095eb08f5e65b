// Chromium's tabs as a reader has them. Playwright keeps each of its own pages visible and focused, turns the
// back/forward cache off, and cannot see into a restored page, so these are driven over the DevTools protocol.
import type { CDPSession } from '@playwright/test';
import { test as base } from './counting.ts';
import type { Tab } from './witness.ts';

interface Reply {
  id?: number;
  error?: { message: string };
  result: { result: { value: unknown }; exceptionDetails?: object };
}

interface Placement {
  background?: boolean;
  newWindow?: boolean;
}

export class RealTab implements Tab {
  readonly #browser: CDPSession;
  readonly #targetId: string;
  readonly #sessionId: string;
  readonly #waiting = new Map<number | undefined, (reply: Reply) => void>();

  private constructor(browser: CDPSession, targetId: string, sessionId: string) {
    [this.#browser, this.#targetId, this.#sessionId] = [browser, targetId, sessionId];
    browser.on('Target.receivedMessageFromTarget', (event) => {
      const reply: Reply = JSON.parse(event.message);
      if (event.sessionId === sessionId) this.#waiting.get(reply.id)?.(reply);
    });
  }

  static async open(browser: CDPSession, url: string, placement?: Placement): Promise<RealTab> {
    const { targetId } = await browser.send('Target.createTarget', { url: 'about:blank', ...placement });
    const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: false });
    const tab = new RealTab(browser, targetId, sessionId);
    await tab.goto(url);
    return tab;
  }

  async #send(method: string, params: object): Promise<Reply['result']> {
    const id = this.#waiting.size + 1;
    const replied = new Promise<Reply>((resolve) => this.#waiting.set(id, resolve));
    await this.#browser.send('Target.sendMessageToTarget', { sessionId: this.#sessionId, message: JSON.stringify({ id, method, params }) });
    const { error, result } = await replied;
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async evaluate(expression: string): Promise<unknown> {
    const { result, exceptionDetails } = await this.#send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(JSON.stringify(exceptionDetails));
    return result.value;
  }

  async goto(url: string): Promise<void> {
    await this.#send('Page.navigate', { url });
  }

  async show(): Promise<void> {
    await this.#browser.send('Target.activateTarget', { targetId: this.#targetId });
  }

  async close(): Promise<void> {
    await this.#browser.send('Target.closeTarget', { targetId: this.#targetId });
  }
}

export const test = base.extend<{ openTab: (path: string, placement?: Placement) => Promise<RealTab> }>({
  async openTab({ playwright, launchOptions, relay }, use) {
    const browser = await playwright.chromium.launch({
      ...launchOptions,
      args: [...(launchOptions.args ?? []), '--window-size=1280,900'],
      ignoreDefaultArgs: ['--disable-back-forward-cache', '--disable-background-timer-throttling'],
    });
    const session = await browser.newBrowserCDPSession();
    // The browser outlives its other tabs, as a reader's does.
    await session.send('Target.createTarget', { url: 'about:blank' });
    await use((path, placement) => RealTab.open(session, relay.url + path, placement));
    await browser.close();
  },
});
