import type { LogFile } from '../logs/logs.ts';
import type { Dump } from '../objects/resource.ts';

/** What a file holds. The more its path tells, the fewer files a query has to open. */
export type FileRole =
  | ObjectFile
  | { holds: 'events-log'; dump: Dump; namespace?: string }
  | { holds: 'log'; log: Omit<LogFile, 'path'> }
  | { holds: 'tests' }
  | { holds: 'run-metadata' }
  | { holds: 'nothing' };

export type ObjectFile = {
  holds: 'objects';
  dump: Dump;
  /** Any spelling: `Pod`, `pod`, `pods` or `pod-disruption-budgets`. */
  kind?: string;
  namespace?: string;
  name?: string;
};

/** Knows one tool's folder tree. It sees all paths first, to find its marker files and roots. */
export type Layout = (paths: readonly string[]) => (path: string) => FileRole | undefined;
