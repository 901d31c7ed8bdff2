// The cost of the run page over the JSON report, and of the dashboard for a wide grid and for many groups.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { chromiumPath, launchChromium } from '../test/browser/chromium.js';
import { junitRuns, largeStore, smallStore } from './large-history.js';
import { manyFailures } from './large-runs.js';
import { against, CLI, growthOf, median, report, scratchFolder, timeCommands, timeOnce } from './measure.js';

const [RUNS, FRAMES] = [500, 120];
const sizeOf = (text) => `${Math.round(text.length / 1000)} kB, ${Math.round(gzipSync(text).length / 1000)} kB gzipped`;
const ms = (time) => `${time.toFixed(1)} ms`;

function runPageRows() {
  const explain = (source, format) => [CLI, 'explain', source, '--format', format];
  const small = ['html', 'json'].map((format) => [process.execPath, ...explain('examples/slow-cni-pull', format)]);
  const [html, json] = timeCommands(small);
  const sources = [20, 200].map(manyFailures);
  const large = sources.map((source) => timeOnce(explain(source, 'html')));
  return [
    against('explain --format html', html, 'as JSON', json, 'under 2×'),
    { name: 'the run page', measured: sizeOf(execFileSync(process.execPath, small[0].slice(1))) },
    against(
      'explain --format html, 200 failed specs',
      large[1].ms,
      'as JSON',
      timeOnce(explain(sources[1], 'json')).ms,
    ),
    growthOf(large),
  ];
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

function build(store) {
  const site = scratchFolder();
  return { ...timeOnce([CLI, 'dashboard', '--store', store, '-o', site]), index: join(site, 'index.html') };
}

async function gridRows() {
  const [tenth, whole] = [RUNS / 10, RUNS].map((count) => {
    const store = scratchFolder();
    return { ingestMs: timeOnce([CLI, 'ingest', '--store', store, junitRuns(count)]).ms, ...build(store) };
  });
  return [
    against(`dashboard, 2,000 tests by ${RUNS} runs`, whole.ms, 'ingesting them', whole.ingestMs),
    growthOf([tenth, whole]),
    { name: 'its index page', measured: sizeOf(readFileSync(whole.index)) },
    ...(await browserRows(whole.index)),
  ];
}

/** A large store has more groups than get a page, and each page asks what `flakes <id>` does. */
async function storeRows() {
  const stores = [smallStore(), await largeStore(100_000), await largeStore(1_000_000)];
  const [small, tenth, whole] = stores.map(build);
  const flakes = (store) => timeOnce([CLI, 'flakes', '--store', store]).ms;
  return [
    against('dashboard, 5 runs', small.ms, 'flakes', flakes(stores[0])),
    against('dashboard, 1 million results, 100 groups in full', whole.ms, 'flakes', flakes(stores[2])),
    growthOf([tenth, whole]),
  ];
}

for (const rows of [runPageRows, gridRows, storeRows]) report(await rows());
