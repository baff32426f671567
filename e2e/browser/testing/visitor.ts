import type { Browser, BrowserContextOptions, Locator } from 'playwright-core';
import type { Point } from '../../../protocol/cell.ts';

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

export type Visitor = Awaited<ReturnType<typeof visit>>;

/** Opens the app in a browser profile of its own. Without `at`, the browser denies it a location. */
export async function visit(browser: Browser, url: string, { at, ...options }: BrowserContextOptions & { at?: Point }) {
  const context = await browser.newContext({
    baseURL: url,
    geolocation: at,
    permissions: at ? ['geolocation'] : [],
    // Without a GPU, drawing the radar's sweep would take the processor from the stack under test.
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(15_000);
  const page = await context.newPage();
  /** Every URL, request body and socket frame that left the page. */
  const sent: string[] = [];
  /** Exceptions and console errors, which include violations of the Content-Security-Policy. */
  const errors: string[] = [];
  page.on('request', (request) => sent.push(`${request.url()} ${request.postData() ?? ''}`));
  page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.push(String(payload))));
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => {
    // The browser logs the 401 by which a new visitor learns that they are new.
    const isNew = message.location().url.endsWith('/api/me') && message.text().includes('401');
    if (message.type() === 'error' && !isNew) errors.push(message.text());
  });
  await page.goto('/');

  const button = (name: string | RegExp) => page.getByRole('button', { name });
  return {
    context,
    page,
    sent,
    errors,
    button,
    sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    tab: (name: string) => page.getByRole('navigation').getByRole('link', { name }).click(),
    moveTo: (point: Point) => context.setGeolocation(point),

    async enter(name: string, how = 'Continue with my location') {
      await page.getByLabel('Your name').fill(name);
      await button(how).click();
      await page.locator('.shell').waitFor();
    },

    /** A person's row in the Nearby list. */
    row(name: string): Locator {
      return page.getByRole('region', { name: 'People nearby' }).getByRole('listitem').filter({ hasText: name });
    },

    /** The inputs of the socket requests of one name, in the order sent. */
    requests(event: string) {
      return sent
        .filter((frame) => /^42\d+\[/.test(frame))
        .map((frame) => JSON.parse(frame.slice(frame.indexOf('['))))
        .filter(([name]) => name === event)
        .map(([, input]) => input);
    },
  };
}
