// `flakes`, `issue` and the library on stores of three sizes, and `ingest` on one core and on two.
// Arguments choose among its parts: flakes, library, ingest.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { addHistory, ingest, openHistory } from '../dist/history.js';
import { explain } from '../dist/index.js';
import { EXAMPLES, junitRuns, largeStore, smallStore } from './large-history.js';
import {
  against,
  CLI,
  dataSet,
  duration,
  ENV,
  growth,
  growthOf,
  median,
  peakMemory,
  report,
  scratchFolder,
  timeCall,
  timeCommands,
  timeOnce,
} from './measure.js';

const RESULTS = 10_000_000;
// Each thread compiles the code for itself, so a second core pays more on more runs.
const [FEW_COPIES, MANY_COPIES] = [30, 120];
const EXAMPLE = join(EXAMPLES, 'slow-cni-pull');
const bytesIn = (store) => readdirSync(store).reduce((sum, name) => sum + statSync(join(store, name)).size, 0);
const node = (args) => [process.execPath, ...args];

const bareGroupBy = (store) => [
  '--input-type=module',
  '-e',
  `const { DuckDBInstance } = await import('${import.meta.resolve('@duckdb/node-api')}');
  const database = await (await DuckDBInstance.create()).connect();
  (await database.runAndReadAll("SELECT test, status, count(*) FROM '${store}/*.parquet' GROUP BY ALL")).getRows();`,
];

let made;
/** The examples, then 1 and 10 million results. Each comes with its costliest group. */
async function stores() {
  made ??= [smallStore(), await largeStore(RESULTS / 10), await largeStore(RESULTS)].map((store) => ({
    store,
    id: JSON.parse(peakMemory([CLI, 'flakes', '--store', store, '--format', 'json']).stdout).groups[0].id,
  }));
  return made;
}

const COMMANDS = {
  flakes: () => ['flakes'],
  'flakes <id>': (id) => ['flakes', id],
  'flakes --format markdown': () => ['flakes', '--format', 'markdown'],
  'issue <id>': (id) => ['issue', id],
  'explain --store': () => ['explain', EXAMPLE],
};

async function benchFlakes() {
  const sizes = await stores();
  const [small, , large] = sizes;
  for (const [name, argsFor] of Object.entries(COMMANDS)) {
    const commands = sizes.map(({ store, id }) => [CLI, ...argsFor(id), '--store', store]);
    const [bareSmall, bare, onSmall, tenth, whole] = timeCommands(
      [bareGroupBy(small.store), bareGroupBy(large.store), ...commands].map(node),
      3,
    );
    report([
      against(`${name}, 5 runs`, onSmall, 'DuckDB group-by', bareSmall),
      against(
        `${name}, 10 million results`,
        whole,
        'DuckDB group-by',
        bare,
        name === 'flakes' ? 'at most 3×' : undefined,
      ),
      growth(
        [tenth, whole],
        commands.slice(1).map((args) => peakMemory(args).megabytes),
      ),
    ]);
  }
  report([
    { name: 'the store, for one constructed result', measured: `${(bytesIn(large.store) / RESULTS).toFixed(1)} bytes` },
  ]);
}

async function benchLibrary() {
  const explained = await explain(EXAMPLE);
  const calls = {
    groups: ({ history }) => history.groups({ limit: 20 }),
    group: ({ history, id }) => history.group(id),
    issue: ({ history, id }) => history.issue(id),
    waits: ({ history }) => history.waits(),
    changes: ({ history, newest }) =>
      history.changes({ since: newest.startedAt - 86_400_000, until: newest.startedAt }),
    runs: ({ history }) => history.runs({ limit: 100 }),
    grid: ({ history }) => history.grid(),
    report: ({ history, newest }) => history.report(newest.run),
    addHistory: ({ store }) => addHistory(explained, store),
  };
  const sizes = [];
  for (const size of await stores()) {
    const history = await openHistory(size.store);
    const [bare] = timeCommands([node(bareGroupBy(size.store))], 3);
    sizes.push({ ...size, history, bare, newest: (await history.runs({ limit: 1 }))[0] });
  }
  for (const [name, call] of Object.entries(calls)) {
    const times = [];
    for (const size of sizes) times.push(await timeCall(() => call(size)));
    report([
      against(`library: ${name}, 5 runs`, times[0], 'DuckDB group-by', sizes[0].bare),
      against(`library: ${name}, 10 million results`, times[2], 'DuckDB group-by', sizes[2].bare),
      growth(times.slice(1)),
    ]);
  }
  for (const { history } of sizes) history.close();
}

function benchIngest(copies) {
  const [cases, folder, store] = [join(dataSet('runs'), 'cases'), scratchFolder(), join(scratchFolder(), 'store')];
  const names = readdirSync(cases).filter((name) => /^(capi|node)-/.test(name));
  const runs = names.length * copies;
  const links = Array.from({ length: runs }, (_, at) => join(folder, `run-${at}`));
  for (const [at, link] of links.entries()) symlinkSync(join(cases, names[at % names.length]), link);
  const command = [CLI, 'ingest', ...links, '--store', store];
  const timeOn = (cores) => {
    const started = performance.now();
    execFileSync('taskset', ['-c', cores, process.execPath, ...command], { env: ENV, stdio: 'ignore' });
    return performance.now() - started;
  };
  const fromEmpty = (cores) => {
    rmSync(store, { recursive: true, force: true });
    return timeOn(cores);
  };
  const rounds = Array.from({ length: 3 }, () => ['0', '0,1'].map(fromEmpty));
  const [one, two] = [0, 1].map((index) => median(rounds.map((round) => round[index])));
  const again = timeOn('0,1');
  report([
    {
      name: `ingest, ${runs} real runs, two cores`,
      measured: duration(two),
      baseline: `one core: ${duration(one)}`,
      ratio: one / two,
      target: 'at least 1.7× as fast',
    },
    { name: `ingest, one of ${runs} runs on one core`, measured: `${(one / runs).toFixed(0)} ms` },
    {
      name: `ingest, the same ${runs} runs again`,
      measured: duration(again),
      baseline: `first time: ${duration(two)}`,
      ratio: again / two,
    },
  ]);
  if (copies > FEW_COPIES) return;
  // Copies compress to nothing, so the size is that of the originals.
  const originals = join(scratchFolder(), 'store');
  peakMemory([CLI, 'ingest', ...names.map((name) => join(cases, name)), '--store', originals]);
  report([
    {
      name: 'ingest: memory',
      measured: `${peakMemory([CLI, 'ingest', ...links, '--store', scratchFolder()]).megabytes.toFixed(0)} MB`,
    },
    { name: 'the store, for one real run', measured: `${(bytesIn(originals) / names.length / 1000).toFixed(1)} kB` },
  ]);
}

async function benchIngestSizes() {
  const ingesting = (source) => timeOnce([CLI, 'ingest', source, '--store', scratchFolder()]);
  const [explainMs] = timeCommands([node([CLI, 'explain', EXAMPLE])]);
  const inLibrary = await timeCall(() => ingest([EXAMPLE], { store: scratchFolder() }));
  const suites = [50, 500].map((count) => ingesting(junitRuns(count)));
  report([
    against('ingest, one run', ingesting(EXAMPLE).ms, 'explain', explainMs),
    against('library: ingest, one run', inLibrary, 'explain', explainMs),
    { name: 'ingest, 500 runs of 2,000 tests', measured: duration(suites[1].ms) },
    growthOf(suites),
  ]);
}

const PARTS = {
  flakes: benchFlakes,
  library: benchLibrary,
  async ingest() {
    await benchIngestSizes();
    for (const copies of [FEW_COPIES, MANY_COPIES]) benchIngest(copies);
  },
};
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part]();
