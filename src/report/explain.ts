import type { Extensions } from '../diagnose/investigate.ts';
import { investigate } from '../diagnose/investigate.ts';
import type { Run } from '../evidence/run.ts';
import { loadRun } from '../evidence/run.ts';
import { componentVersions } from '../evidence/versions.ts';
import type { TestResult } from '../formats/tests/test-result.ts';
import { redactDeep } from '../redact/text.ts';
import { openSource } from '../sources/open.ts';
import type { OpenOptions, Source } from '../sources/source.ts';
import type { Config } from './config.ts';
import { failureOf } from './failure.ts';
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

/** Uses a source, and closes it afterwards if it was opened for this. */
export async function withSource<Result>(
  source: string | Source,
  options: OpenOptions,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  if (typeof source !== 'string') return use(source);
  const opened = await openSource(source, options);
  try {
    return await use(opened);
  } finally {
    await opened.close();
  }
}

/** Explains a source that the caller has opened, and keeps the run at hand for further questions. */
export async function explainRun(source: Source, options: ExplainOptions = {}): Promise<ExplainedRun> {
  const run = await loadRun(source);
  const cite = citerFor(source);
  const explained = (await investigate(run, options)).map((investigation) => ({
    investigation,
    failure: failureOf(investigation, cite),
  }));
  const versions = async (): Promise<Record<string, string>> =>
    Object.fromEntries((await componentVersions(run.at())).map(({ name, version }) => [name, version]));
  return { report: redactDeep(reportOf(source, run, explained)), tests: run.tests.tests, versions, run };
}

/** Why each failed test of a run failed. `source` is a folder, an archive, a file, a link, or `-` for stdin. */
export function explain(source: string | Source, options: ExplainOptions = {}): Promise<Report> {
  return withSource(source, options, async (opened) => (await explainRun(opened, options)).report);
}
