import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import shared from '../playwright.config.ts';

const ADDRESS = '127.0.0.1:3710';

export default defineConfig({
  ...shared,
  testMatch: '*.watch.ts',
  // An edit reloads every open page.
  workers: 1,
  use: { ...shared.use, baseURL: `http://${ADDRESS}` },
  webServer: {
    command: 'cargo leptos watch',
    cwd: '../..',
    url: `http://${ADDRESS}/healthz`,
    env: { LEPTOS_SITE_ADDR: ADDRESS, LEPTOS_RELOAD_PORT: '3711', IDLEWIRE_DATA: mkdtempSync(join(tmpdir(), 'idlewire-watch-')) },
    gracefulShutdown: { signal: 'SIGINT', timeout: 10_000 },
    timeout: 30 * 60_000,
  },
});
