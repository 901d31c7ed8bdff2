// The cost of the run page over the JSON report, and the dashboard at 2,000 tests by 500 runs.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { chromiumPath, launchChromium } from '../test/browser/chromium.js';
import { CLI, median, peakMemory, report, scratchFolder, timeCommands } from './measure.js';

const [TESTS, RUNS, FRAMES] = [2000, 500, 120];
const flaketrace = (...args) => [process.execPath, CLI, ...args];
const sizeOf = (text) => `${Math.round(text.length / 1000)} kB, ${Math.round(gzipSync(text).length / 1000)} kB gzipped`;
const ms = (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;

function timed(action) {
  const started = performance.now();
  return { result: action(), ms: performance.now() - started };
}

function runPageRows() {
  const explain = (format) => flaketrace('explain', 'examples/slow-cni-pull', '--format', format);
  const [html, json] = timeCommands([explain('html'), explain('json')]);
  return [
    {
      name: 'explain --format html',
      measured: ms(html),
      baseline: `${ms(json)} as JSON`,
      ratio: html / json,
      target: 'under 2×',
    },
    { name: 'the run page', measured: sizeOf(execFileSync(process.execPath, explain('html').slice(1))) },
  ];
}

/** Constructed JUnit files, in which 40 tests flake, each with its own message. */
function writeRuns(folder) {
  for (let run = 0; run < RUNS; run++) {
    const cases = Array.from({ length: TESTS }, (_, test) => {
      const word = [...String(test)].map((digit) => 'abcdefghij'[digit]).join('');
      const fails = test % 50 === 0 && (run * 7 + test) % 61 === 0;
      return `<testcase name="Pods work in case ${test}" time="1">${fails ? `<failure>the ${word} check failed</failure>` : ''}</testcase>`;
    });
    const path = join(folder, 'e2e', String(1000 + run));
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, 'junit.xml'), `<testsuite>${cases.join('\n')}</testsuite>`);
    writeFileSync(join(path, 'started.json'), JSON.stringify({ timestamp: 1_780_000_000 + run * 7200 }));
  }
}

/** In the page: the time between frames while the grid scrolls by these pixels in each. */
async function frameTimes([pixels, frames]) {
  const grid = document.querySelector('[role="grid"]');
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < frames; ) {
    grid.scrollBy(pixels, pixels);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

async function browserRows(index) {
  if (!chromiumPath()) return [{ name: 'the grid in a browser', measured: 'skipped: no chromium' }];
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(`${pathToFileURL(index)}#view=grid`);
    await page.locator('.cell').first().waitFor();
    const opened = await page.evaluate(() => performance.now());
    const idle = median(await page.evaluate(frameTimes, [0, FRAMES]));
    // Unlike the time between frames, the main thread's CPU time hardly depends on what else the machine is doing.
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const scrolling = (await page.evaluate(frameTimes, [40, FRAMES])).sort((a, b) => a - b);
    const { metrics } = await devTools.send('Performance.getMetrics');
    const cpu = (metrics.find(({ name }) => name === 'TaskDuration').value * 1000) / FRAMES;
    const frameRow = (name, time, target) => ({
      name,
      measured: ms(time),
      baseline: `${ms(idle)} at rest`,
      ratio: time / idle,
      target,
    });
    return [
      { name: 'opening the grid', measured: ms(opened) },
      frameRow('main-thread CPU for a frame while it scrolls', cpu, 'under 1×'),
      frameRow('a frame while it scrolls, median', median(scrolling), 'under 1.2×'),
      frameRow('a frame while it scrolls, 95th percentile', scrolling[Math.floor(FRAMES * 0.95)], 'under 2.1×'),
    ];
  } finally {
    await browser.close();
  }
}

async function dashboardRows() {
  const [runs, store, site] = [scratchFolder(), scratchFolder(), scratchFolder()];
  writeRuns(runs);
  const ingest = timed(() => peakMemory([CLI, 'ingest', '--store', store, runs]));
  const build = timed(() => peakMemory([CLI, 'dashboard', '--store', store, '-o', site]));
  const index = join(site, 'index.html');
  return [
    {
      name: `dashboard, ${TESTS} tests by ${RUNS} runs`,
      measured: ms(build.ms),
      baseline: `${ms(ingest.ms)} to ingest them`,
      ratio: build.ms / ingest.ms,
    },
    { name: 'its peak memory', measured: `${Math.round(build.result.megabytes)} MB` },
    { name: 'its index page', measured: sizeOf(readFileSync(index)) },
    ...(await browserRows(index)),
  ];
}

report([...runPageRows(), ...(await dashboardRows())]);
