export { launchBrowser } from './browser.ts';
export { type Stack, type StackOptions, startStack } from './stack.ts';
export { waitFor } from './wait-for.ts';
