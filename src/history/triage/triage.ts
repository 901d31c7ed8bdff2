import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writevSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../sources/input-error.ts';
import { signatureOf } from '../signature/signature.ts';
import type { JobColumns } from './build-columns.ts';
import { buildsJson, jobColumnsOf } from './build-columns.ts';
import type { Cluster, Members } from './clusters.ts';
import { addFailure, clustersOf } from './clusters.ts';
import { readBuilds, readFailedTests, readJsonFile } from './input.ts';
import type { Owners } from './owners.ts';

export type TriageOptions = {
  builds: string;
  tests: string[];
  output: string;
  /** A path with `PREFIX` in it. */
  outputSlices?: string;
  /** An earlier output, from either program, whose ids are kept. */
  previous?: string;
  owners?: string;
  maxClusterTextLength?: number;
  maxFailureTextLength?: number;
};

export type TriageSummary = { failures: number; clusters: number; builds: number; failuresWithoutBuild: number };

async function readOwners(path: string | undefined): Promise<Owners> {
  const owners = path === undefined ? {} : await readJsonFile(path);
  const isPrefixes = (value: unknown): boolean =>
    Array.isArray(value) && value.every((item) => typeof item === 'string');
  if (typeof owners === 'object' && owners && Object.values(owners).every(isPrefixes)) return owners as Owners;
  throw new InputError(`${path} must map each SIG to a list of test-name prefixes`);
}

async function readPreviousIds(path: string | undefined): Promise<Map<string, string>> {
  if (path === undefined) return new Map();
  const clustered = ((await readJsonFile(path)) as { clustered?: Partial<Cluster>[] } | null)?.clustered;
  if (!Array.isArray(clustered)) throw new InputError(`${path} is no failure_data.json: it has no "clustered" list`);
  // Where several old clusters are now one, the largest, which comes first, gives its id.
  return new Map(clustered.toReversed().map((cluster) => [signatureOf(String(cluster?.text)), String(cluster?.id)]));
}

/** The page may be serving the old file, so it is replaced whole or not at all. */
function writeData(path: string, clusters: string[], jobs: JobColumns[]): void {
  const pieces = [
    Buffer.from(`{"clustered":[${clusters.join(',')}],"builds":`),
    ...buildsJson(jobs),
    Buffer.from('}\n'),
  ];
  const isDevice = statSync(path, { throwIfNoEntry: false })?.isFile() === false;
  const temporary = isDevice ? path : `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(temporary, 'w');
    const written = writevSync(file, pieces);
    closeSync(file);
    if (written < pieces.reduce((total, piece) => total + piece.length, 0)) throw new Error('the disk is full');
    if (!isDevice) renameSync(temporary, path);
  } catch (error) {
    if (!isDevice && statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
      rmSync(temporary, { force: true });
    throw new InputError(`Cannot write ${path}: ${(error as Error).message}`);
  }
}

function slicesOf(owners: Owners): Map<string, (cluster: Cluster) => boolean> {
  const slices = new Map<string, (cluster: Cluster) => boolean>();
  for (let byte = 0; byte < 256; byte++) {
    const prefix = byte.toString(16).padStart(2, '0');
    slices.set(prefix, ({ id }) => id.startsWith(prefix));
  }
  for (const sig of ['testing', ...Object.keys(owners)]) slices.set(`sig-${sig}`, ({ owner }) => owner === sig);
  return slices;
}

/** Does the job of go.k8s.io/triage: reads its input files, and writes the files that its web page loads. */
export async function triage(options: TriageOptions): Promise<TriageSummary> {
  const { outputSlices, maxClusterTextLength = 10_000, maxFailureTextLength = 100_000 } = options;
  if (outputSlices?.includes('PREFIX') === false) throw new InputError('--output_slices must contain PREFIX');
  const owners = await readOwners(options.owners);
  const previousIds = await readPreviousIds(options.previous);
  const builds = await readBuilds(options.builds);
  let newestBuild = 0;
  for (const [path, { number, started }] of builds) {
    if (number === '0') builds.delete(path);
    newestBuild = Math.max(newestBuild, started);
  }

  const groups = new Map<string, Members>();
  let [failures, failuresWithoutBuild] = [0, 0];
  for (const path of options.tests) {
    await readFailedTests(path, (test) => {
      const build = builds.get(test.build);
      failures++;
      if (!build) failuresWithoutBuild++;
      addFailure(groups, test, build);
    });
  }

  const limits = { keyLimit: maxClusterTextLength, textLimit: maxFailureTextLength };
  const clusters = clustersOf(groups, { owners, newestBuild, previousIds, ...limits }).map((cluster) => ({
    cluster,
    json: JSON.stringify(cluster),
  }));
  const jobs = jobColumnsOf(builds);
  writeData(
    options.output,
    clusters.map(({ json }) => json),
    jobs,
  );
  for (const [name, belongs] of outputSlices ? slicesOf(owners) : []) {
    const slice = clusters.filter(({ cluster }) => belongs(cluster));
    const named = new Set(
      slice.flatMap(({ cluster }) => cluster.tests.flatMap((test) => test.jobs.map((job) => job.name))),
    );
    writeData(
      outputSlices?.replace('PREFIX', name) ?? '',
      slice.map(({ json }) => json),
      jobs.filter((job) => named.has(job.name)),
    );
  }
  return { failures, clusters: clusters.length, builds: builds.size, failuresWithoutBuild };
}
