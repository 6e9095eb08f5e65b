// Playwright is only the test runner here: the browsers are the system's own, driven over WebDriver.
import { defineConfig } from '@playwright/test';
import type { Engine } from './webdriver.ts';

export default defineConfig<object, { engine: Engine }>({
  testMatch: '*.engine.ts',
  outputDir: '../test-results/engines',
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  projects: [
    { name: 'firefox', use: { engine: 'firefox' } },
    { name: 'webkit', use: { engine: 'webkit' } },
  ],
});
