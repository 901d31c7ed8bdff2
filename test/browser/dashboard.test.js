import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fillPage } from '../../src/report/formats/page.ts';
import { times } from '../history/support/prow-runs.js';
import { storeOf } from '../history/support/stores.js';
import { folderWith } from '../support/source-files.js';
import { largeDashboard } from './large-dashboard.js';
import { expectInView, expectUsable, fileUrl, HOSTILE, LOOKS, pasted, textOf, useBrowser } from './pages.js';

const open = useBrowser();
const CLI = 'dist/flaketrace.js';

describe('dashboard --example --serve', () => {
  const TMPDIR = mkdtempSync(join(tmpdir(), 'flaketrace-test-'));
  let server;
  let url;

  beforeAll(async () => {
    server = spawn(process.execPath, [CLI, 'dashboard', '--example', '--serve'], { env: { ...process.env, TMPDIR } });
    url = String(await once(server.stdout, 'data')).trim();
  });

  afterAll(async () => {
    server.kill('SIGINT');
    const [code] = await once(server, 'exit');
    const left = readdirSync(TMPDIR);
    rmSync(TMPDIR, { recursive: true });
    expect([code, left]).toEqual([0, []]);
  });

  test.each([
    ['image/slow-pull', 'containerd.log', /PullImage.*kindnetd/],
    ['node/runtime-down', 'containerd.log', /failed to load TOML/],
  ])('two clicks lead from a red cell to the log line that proves %s', async (cause, file, line) => {
    const page = await open(url);
    await textOf(page.locator('.banner')).toContain('Example history, constructed.');
    await page
      .getByRole('grid')
      .getByRole('link', { name: `Failed: ${cause}` })
      .last()
      .click();
    await page.getByRole('link', { name: 'show in context' }).click();
    await textOf(page.locator('.cited')).toMatch(line);
    await expectInView(page.locator('.cited'));
    await textOf(page.locator('.lines')).toContain(file);
    expect(await page.locator('.lines > code').count()).toBeGreaterThan(1);
    await textOf(page.locator('.banner')).toContain('Example history, constructed.');
    await page.getByRole('link', { name: 'How often, and since when' }).click();
    await textOf(page.locator('h1')).toContain(cause);
  });

  test('it opens on what to fix first, what is new and what has stopped', async () => {
    const page = await open(url);
    const causesIn = async (name) =>
      (await page.getByRole('region', { name }).locator('.group-link a').allInnerTexts()).map(
        (title) => title.split(':')[0],
      );
    expect(await causesIn('Fix first')).toEqual(['node/runtime-down', 'image/slow-pull', 'cloud/busy']);
    expect(await causesIn('New or worse this week')).toEqual(['node/runtime-down']);
    expect(await causesIn('Stopped lately')).toEqual(['controller/down']);
  });

  test("a group's page has its rate, onset, suspects and issue", async () => {
    const page = await open(url);
    await page
      .getByRole('link', { name: /^node\/runtime-down/ })
      .first()
      .click();
    await textOf(page.getByRole('region', { name: 'Since when' })).toMatch(
      /Began between 2026-12-29[\s\S]*main [0-9a-f]{10}\.\.\./,
    );
    expect(await page.locator('.chart .hit').count()).toBe(4);
    expect(await page.locator('.chart .onset').count()).toBe(1);
    await page.getByRole('button', { name: 'Copy the issue' }).click();
    await page.getByText('Copied').waitFor();
    expect(await pasted(page)).toContain('example-e2e-main');
  });

  test('search and filters are kept in the address', async () => {
    const page = await open(url);
    await page.getByRole('searchbox').fill('KINDNETD');
    await page.getByRole('combobox', { name: 'Job' }).selectOption('example-e2e-main');
    await page.getByRole('link', { name: 'Grid', exact: true }).click();
    const shared = await open(page.url());
    await textOf(shared.locator('main')).toContain('1 test by 56 runs');
    expect(await shared.getByRole('searchbox').inputValue()).toBe('KINDNETD');
  });

  test('the keyboard leads from the grid to a run page', async () => {
    const page = await open(`${url}#view=grid`);
    await page.getByRole('combobox', { name: 'Cause' }).focus();
    for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
    await textOf(page.locator('.readout')).toMatch(/Failed: node\/runtime-down.*example-e2e-main 1054/);
    await page.keyboard.press('Enter');
    await textOf(page.locator('#cause')).toContain('node/runtime-down');
  });

  test.each(LOOKS)('every view is accessible in $colorScheme at $width px', async (look) => {
    const page = await open(url, look);
    await expectUsable(page);
    for (const name of ['Runs', 'Causes', /^node\/runtime-down/]) {
      await page.getByRole('link', { name, exact: true }).first().click();
      await expect.poll(() => page.title()).toMatch(name);
      await expectUsable(page);
    }
  });
});

test('a site on disk works offline, and keeps hostile test names, jobs and messages as text', async () => {
  const escaped = HOSTILE.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const folder = folderWith({
    'run/junit.xml': `<testsuite><testcase name="first"><failure>plain</failure></testcase><testcase name="${escaped}"><failure>${escaped}</failure></testcase></testsuite>`,
  });
  const [store, site] = [join(folder, 'store'), join(folder, 'site')];
  execFileSync(process.execPath, [CLI, 'ingest', '--store', store, '--job', HOSTILE, join(folder, 'run')], {
    stdio: 'pipe',
  });
  execFileSync(process.execPath, [CLI, 'dashboard', '--store', store, '-o', site]);
  const page = await open(pathToFileURL(join(site, 'index.html')).href, { offline: true, width: 375 });
  const expectText = async () => {
    await textOf(page.locator('main')).toContain('<img src=x');
    expect(await page.locator('img, b, body#run, .banner').count()).toBe(0);
    await expectUsable(page);
  };
  await expectText();
  await page
    .getByRole('grid')
    .getByRole('row', { name: /^<\/script>/ })
    .getByRole('link')
    .click();
  await textOf(page.locator('h1')).toContain('<img src=x');
  await page.getByRole('link', { name: 'How often, and since when' }).click();
  await page.getByRole('region', { name: 'Issue text' }).waitFor();
  await expectText();
});

test('a grid of 2,000 tests by 500 runs draws only what is in view, and reaches its last cell', async () => {
  const page = await open(`${fileUrl(await fillPage('dashboard', largeDashboard(2000, 500)))}#view=grid`);
  const grid = page.getByRole('grid');
  await grid.evaluate((element) => element.scrollTo(1e6, 1e6));
  await page.locator('[aria-rowindex="2002"] [role="gridcell"][aria-colindex="501"]').click();
  await textOf(page.locator('.readout')).toMatch(/e2e 499[\s\S]*case 1999\./);
  expect(await page.locator('.cell').count()).toBeLessThan(1500);
  await page.keyboard.press('Home');
  await page.locator('.cell.active[aria-colindex="2"]').waitFor();
  await page.getByRole('searchbox').fill('case 1234.');
  await textOf(grid).toContain('case 1234.');
});

test('a dashboard with no runs says so', async () => {
  const page = await open(fileUrl(await fillPage('dashboard', largeDashboard(0, 0))));
  await textOf(page.locator('main')).toContain('0 tests by 0 runs');
  await expectUsable(page);
});

test("a group's page says when its tests have stopped running", async () => {
  const tests = (hour) => ({ other: true, ...(hour < 4 && { flaky: hour % 2 === 0 || 'etcd has no leader' }) });
  const [store, site] = [await storeOf(times(9, (hour) => ({ hour, tests: tests(hour) }))), folderWith()];
  const flaketrace = (...args) => execFileSync(process.execPath, [CLI, ...args, '--store', store], { stdio: 'pipe' });
  flaketrace('dashboard', '-o', site);
  const [{ id }] = JSON.parse(flaketrace('flakes', '--format', 'json')).groups;
  const page = await open(`${pathToFileURL(join(site, 'index.html'))}#group=${id}`);
  await textOf(page.locator('main')).toContain('Its tests have not run since 2025-10-01');
});

test("a job's rate is over all of its branches, and a slow wait is named", async () => {
  const steps = (hour) => ({ 'Waiting up to 5m0s for the Pod': 145 + 5 * hour, Done: 1 });
  const runs = times(20, (hour) => ({
    hour,
    job: 'e2e',
    branch: hour % 2 ? 'main' : 'release-1',
    tests: { slow: { steps: steps(hour) }, flaky: hour % 4 !== 1 || 'etcd has no leader' },
  }));
  const site = folderWith();
  execFileSync(process.execPath, [CLI, 'dashboard', '-o', site, '--store', await storeOf(runs)], { stdio: 'pipe' });
  const page = await open(`${pathToFileURL(join(site, 'index.html'))}#job=e2e`);
  await textOf(page.locator('.group-row')).toContain('5 of 20');
  await textOf(page.locator('main')).toMatch(/"Waiting up to .* for the Pod" in e2e: Up from 2m25s/);
});
