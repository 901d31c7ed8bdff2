import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { folderWith } from '../support/source-files.js';
import { launchChromium } from './chromium.js';

export const LOOKS = ['light', 'dark'].flatMap((colorScheme) => [1280, 375].map((width) => ({ colorScheme, width })));

export const HOSTILE = `</script></title><!--<img src=x onerror="document.body.id='run'">&lt;b&gt;&quot;'"\u202e{{.}}`;

export const fileUrl = (html) => pathToFileURL(join(folderWith({ 'page.html': html }), 'page.html')).href;

/** Gives a function that opens a page. A page that logs an error, or loads anything but pages, fails its test. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return async (url, { width = 1280, expected = /^$/, ...options } = {}) => {
    const context = await browser.newContext({
      viewport: { width, height: 800 },
      timezoneId: 'Asia/Tokyo',
      ...options,
    });
    context.setDefaultTimeout(15_000);
    const page = await context.newPage();
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.isNavigationRequest() || problems.push(`Loads ${request.url()}`));
    onTestFinished(async () => {
      await context.close();
      expect(problems.filter((problem) => !expected.test(problem))).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** No axe violation, and nothing that makes the page scroll sideways. */
export async function expectUsable(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  expect(
    violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    ),
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

export const textOf = (locator) => expect.poll(() => locator.innerText(), { timeout: 15_000 });

export async function expectInView(locator) {
  const isInView = (element) =>
    element.getBoundingClientRect().top >= 0 && element.getBoundingClientRect().bottom <= innerHeight;
  await expect.poll(() => locator.evaluate(isInView), { timeout: 15_000 }).toBe(true);
}

/** What a paste gives. Reading the clipboard directly would need a permission that the page must work without. */
export async function pasted(page) {
  await page.evaluate(() => document.body.appendChild(document.createElement('textarea')).focus());
  await page.keyboard.press('ControlOrMeta+V');
  return page.locator('textarea').inputValue();
}
