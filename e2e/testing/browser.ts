import { chromium, type LaunchOptions } from 'playwright-core';

/** Starts the system's Chromium, headless, with its own traffic to the internet turned off. */
export function launchBrowser({ args = [], ...options }: LaunchOptions = {}) {
  return chromium.launch({
    executablePath: process.env.PROXIMITY_TEST_CHROMIUM,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      ...args,
    ],
    ...options,
  });
}
