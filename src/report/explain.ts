import type { Extensions } from '../diagnose/investigate.ts';
import { investigate } from '../diagnose/investigate.ts';
import type { Run } from '../evidence/run.ts';
import { loadRun } from '../evidence/run.ts';
import { componentVersions } from '../evidence/versions.ts';
import type { TestResult } from '../formats/tests/test-result.ts';
import { redactDeep } from '../redact/text.ts';
import { InputError } from '../sources/input-error.ts';
import { openSource } from '../sources/open.ts';
import type { OpenOptions, Source } from '../sources/source.ts';
import { differencesFrom, knownIssuesOf } from './additions.ts';
import type { Config } from './config.ts';
import { failureOf } from './failure.ts';
import type { Explained } from './report.ts';
import { citerFor, reportOf } from './report.ts';
import type { Report } from './schema.ts';

export type ExplainOptions = OpenOptions &
  Extensions & {
    /** A `flaketrace.yaml`, for its known issues. */
    config?: Config;
    /** A passing run to compare with. */
    baseline?: string | Source;
  };

export type ExplainedRun = {
  report: Report;
  /** Every test, passes too. Unlike the report, these are not redacted. */
  tests: TestResult[];
  /** Component and image versions. It reads more files, so the source must still be open. */
  versions(): Promise<Record<string, string>>;
  run: Run;
};

/** An unset variable or a wrong path must not read as a run in which nothing was wrong. */
function refuseEmpty({ name, paths, size, warnings, run }: Source): void {
  if (name === '-' && size?.('-') === 0)
    throw new InputError('Nothing came on stdin. Name a run, or pipe a failure in.');
  if (paths.length + warnings.length === 0 && !run) throw new InputError(`${name} holds no files.`);
}

/** Uses a source, and closes it afterwards if it was opened for this. */
export async function withSource<Result>(
  source: string | Source,
  options: OpenOptions,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  if (typeof source !== 'string') return use(source);
  const opened = await openSource(source, options);
  try {
    refuseEmpty(opened);
    return await use(opened);
  } finally {
    await opened.close();
  }
}

async function explainWith(source: Source, options: ExplainOptions, baseline?: Run): Promise<ExplainedRun> {
  const { config } = options;
  const cite = citerFor(source);
  const additions = [
    ...(config?.data.known ? [await knownIssuesOf(config, cite)] : []),
    ...(baseline ? [await differencesFrom(baseline, cite)] : []),
  ];
  const run = await loadRun(source);
  const explained: Explained[] = [];
  for (const investigation of await investigate(run, options)) {
    const failure = failureOf(investigation, cite);
    for (const add of additions) Object.assign(failure, await add(investigation));
    explained.push({ investigation, failure });
  }
  const versions = async (): Promise<Record<string, string>> =>
    Object.fromEntries((await componentVersions(run.at())).map(({ name, version }) => [name, version]));
  return { report: redactDeep(reportOf(source, run, explained)), tests: run.tests.tests, versions, run };
}

/** Explains a source that the caller has opened, and keeps the run at hand for further questions. */
export function explainRun(source: Source, options: ExplainOptions = {}): Promise<ExplainedRun> {
  if (!options.baseline) return explainWith(source, options);
  return withSource(options.baseline, options, async (opened) => {
    const baseline = await loadRun(opened);
    const { tests, objects, logs } = baseline.at();
    if (tests.length + objects.dumps.length + logs.files().length === 0) {
      throw new InputError(`The baseline ${opened.name} holds no test results, objects or logs to compare with.`);
    }
    return explainWith(source, options, baseline);
  });
}

/** Why each failed test of a run failed. `source` is a folder, an archive, a file, a link, or `-` for stdin. */
export function explain(source: string | Source, options: ExplainOptions = {}): Promise<Report> {
  return withSource(source, options, async (opened) => (await explainRun(opened, options)).report);
}
