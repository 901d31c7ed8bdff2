// Format version 1 of the store. A column may be added, but never renamed, retyped or given another meaning.

export const COLUMNS = {
  kind: 'VARCHAR',
  run: 'VARCHAR',
  ingest: 'BIGINT',
  test: 'VARCHAR',
  status: 'VARCHAR',
  duration_ms: 'BIGINT',

  ingested_at: 'BIGINT',
  source: 'VARCHAR',
  fingerprint: 'VARCHAR',
  job: 'VARCHAR',
  run_id: 'VARCHAR',
  attempt: 'INTEGER',
  url: 'VARCHAR',
  repository: 'VARCHAR',
  branch: 'VARCHAR',
  commit: 'VARCHAR',
  base_commit: 'VARCHAR',
  pull_request: 'VARCHAR',
  started_at: 'BIGINT',
  test_count: 'INTEGER',
  lists_passes: 'BOOLEAN',
  testgrid: 'VARCHAR',
  versions: 'MAP(VARCHAR, VARCHAR)',
  runner: 'MAP(VARCHAR, VARCHAR)',
  report: 'VARCHAR',

  message: 'VARCHAR',
  phase: 'VARCHAR',
  location: 'VARCHAR',
  signature: 'VARCHAR',
  signature_id: 'VARCHAR',
  cause: 'VARCHAR',
  topic: 'VARCHAR',
  cause_id: 'VARCHAR',
  confidence: 'VARCHAR',
  summary: 'VARCHAR',
  former_ids: 'VARCHAR[]',

  step: 'VARCHAR',
  timeout_ms: 'BIGINT',
};

export type RunRow = {
  kind: 'run';
  status: 'passed' | 'failed' | 'aborted' | 'running' | 'no-results';
  duration_ms?: number;
  /** What to open to read the run again. Absent for a run from standard input or from triage's files. */
  source?: string;
  /** Changes when the source does. Absent while the run may still change. */
  fingerprint?: string;
  job?: string;
  run_id?: string;
  attempt?: number;
  url?: string;
  repository?: string;
  branch?: string;
  commit?: string;
  /** What a pull request was merged into for the run. */
  base_commit?: string;
  pull_request?: string;
  started_at: number;
  test_count?: number;
  /** False for triage's files, which name only the tests that failed. */
  lists_passes: boolean;
  testgrid?: string;
  versions?: Record<string, string>;
  runner?: Record<string, string>;
  /** The whole report as JSON, if anything failed or flaked. */
  report?: string;
};

export type ResultRow = {
  kind: 'result';
  test: string;
  status: 'passed' | 'failed' | 'flaked' | 'skipped' | 'interrupted';
  duration_ms?: number;
};

export type FailureRow = {
  kind: 'failure';
  /** Absent if the job died outside any test. */
  test?: string;
  status: 'failed' | 'flaked';
  duration_ms?: number;
  message: string;
  phase?: string;
  location?: string;
  signature: string;
  signature_id: string;
  cause?: string;
  topic?: string;
  /** Only for a diagnosis that is more than a lead. */
  cause_id?: string;
  confidence?: string;
  summary?: string;
  /** The groups that earlier ingests of this run put it in. */
  former_ids?: string[];
  /** The wait that timed out. */
  step?: string;
  timeout_ms?: number;
};

export type StepRow = { kind: 'step'; test: string; step: string; duration_ms: number; timeout_ms?: number };

/** All that one ingest of one run stores. It goes into one file, so it is there whole or not at all. */
export type RunRecord = { key: string; run: RunRow; rows: (ResultRow | FailureRow | StepRow)[] };
