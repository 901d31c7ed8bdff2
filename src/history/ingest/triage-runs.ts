// Turns triage's input files into runs. A build's failures can be anywhere in gigabytes of text, so they are first
// dealt into buckets on disk, each small enough for memory and a task of its own.
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../formats/group-by.ts';
import { redactText } from '../../redact/text.ts';
import { runPage } from '../../sources/prow/run-facts.ts';
import { keysOf } from '../groups/keys.ts';
import type { RunRecord, RunRow } from '../store/rows.ts';
import type { Build, FailedTest } from '../triage/input.ts';
import { readBuilds, readFailedTests } from '../triage/input.ts';
import { branchOfJob, keyOfRun } from './run-facts.ts';
import type { Shard } from './shard.ts';
import { isInShard } from './shard.ts';

export type BucketTask = { bucket: string; builds: Build[] };

const BUCKET_BYTES = 4 << 20;
const MOST_BUILDS_IN_A_BUCKET = 10_000;
const BUFFERED_CHARACTERS = 1 << 17;
const STATUSES: Record<string, RunRow['status']> = {
  SUCCESS: 'passed',
  FAILURE: 'failed',
  ERROR: 'failed',
  ABORTED: 'aborted',
};

export async function dealIntoBuckets(
  files: { builds: string[]; failedTests: string[] },
  folder: string,
  shard: Shard | undefined,
): Promise<{ tasks: BucketTask[]; withoutBuild: number }> {
  const builds = new Map<string, Build>();
  for (const path of files.builds) for (const [key, build] of await readBuilds(path)) builds.set(key, build);
  const own = [...builds.values()].filter(({ path }) => isInShard(path, shard));
  const bytes = files.failedTests.reduce((sum, path) => sum + statSync(path).size * (path.endsWith('.gz') ? 10 : 1), 0);
  const count = Math.ceil(Math.max(bytes / BUCKET_BYTES / (shard?.count ?? 1), own.length / MOST_BUILDS_IN_A_BUCKET));
  const buckets = [...groupBy(own.entries(), ([at]) => at % count)].map(([at, entries]) => ({
    bucket: join(folder, `${at}.ndjson`),
    builds: entries.map(([, build]) => build),
    pending: '',
  }));
  const bucketOfBuild = new Map(buckets.flatMap((bucket) => bucket.builds.map(({ path }) => [path, bucket] as const)));
  const flush = (bucket: (typeof buckets)[number]): void => {
    appendFileSync(bucket.bucket, bucket.pending);
    bucket.pending = '';
  };
  let withoutBuild = 0;
  for (const path of files.failedTests) {
    await readFailedTests(path, (test, line) => {
      const bucket = bucketOfBuild.get(test.build);
      if (!builds.has(test.build)) withoutBuild++;
      if (!bucket) return;
      bucket.pending += `${line}\n`;
      if (bucket.pending.length > BUFFERED_CHARACTERS) flush(bucket);
    });
  }
  buckets.forEach(flush);
  return { tasks: buckets, withoutBuild };
}

function rowsOf({ name, text }: FailedTest): RunRecord['rows'] {
  // Dashboards put the suite and the node type before a spec's name, and a run's own files do not.
  const test = redactText(name.replace(/^[^[]*\[It\] /, ''));
  const failure = { kind: 'failure', test, status: 'failed', message: redactText(text) } as const;
  return [
    { kind: 'result', test, status: 'failed' },
    { ...failure, ...keysOf(failure) },
  ];
}

function recordOf(build: Build, failures: FailedTest[]): RunRecord {
  const job = build.job.replace(/^pr:/, '');
  const [, bucket, path] = /^gs:\/\/([^/]+)\/(.+)/.exec(build.path) ?? [];
  const distinct = new Map(failures.map((failure) => [`${failure.name}\n${failure.text}`, failure]));
  return {
    key: keyOfRun('prow', job, build.number),
    run: {
      kind: 'run',
      status: STATUSES[build.result.toUpperCase()] ?? (failures.length > 0 ? 'failed' : 'no-results'),
      started_at: build.started * 1000,
      duration_ms: build.elapsed * 1000 || undefined,
      job,
      run_id: build.number,
      url: bucket && path ? (runPage({ bucket, path }) ?? build.path) : undefined,
      branch: branchOfJob(job),
      pull_request: build.pr || undefined,
      test_count: build.testsRun,
      lists_passes: false,
    },
    rows: [...distinct.values()].flatMap(rowsOf),
  };
}

export async function readBucket({ bucket, builds }: BucketTask): Promise<RunRecord[]> {
  const failures: FailedTest[] = [];
  await readFailedTests(bucket, (test) => failures.push(test));
  const byBuild = groupBy(failures, ({ build }) => build);
  return builds.map((build) => recordOf(build, byBuild.get(build.path) ?? []));
}
