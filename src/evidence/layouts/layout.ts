import type { ObjectRecord } from '../../formats/objects/object-records.ts';
import type { LogFile } from '../logs/logs.ts';
import type { Dump } from '../objects/resource.ts';
import type { Listing } from './listing.ts';

/** What a file holds. The more its path tells, the fewer files a query has to open. */
export type FileRole =
  | ObjectFile
  | { holds: 'events-log'; namespace?: string }
  | { holds: 'collected-kinds'; dump: Dump }
  | { holds: 'wait' }
  | { holds: 'log'; log: Omit<LogFile, 'path'> }
  /** `unsure`: plain text that is read only if the run has no other test output. */
  | { holds: 'tests'; unsure?: boolean }
  | { holds: 'run-metadata' }
  | { holds: 'nothing' };

export type ObjectFile = {
  holds: 'objects';
  dump: Dump;
  /** Any spelling: `Pod`, `pod`, `pods` or `pod-disruption-budgets`. */
  kind?: string;
  namespace?: string;
  name?: string;
  /** For text that is not YAML or JSON, such as `kubectl describe` output. */
  parse?: (path: string, text: string, kind?: string) => { records: ObjectRecord[]; problem?: string };
  /** It may be a manifest that was never applied, so only objects with a server's marks count. */
  maybeManifest?: boolean;
};

/** Knows one tool's folder tree. It first looks for its marker files, and gives nothing where that tool has not been. */
export type Layout = (listing: Listing) => ((path: string) => FileRole | FileRole[] | undefined) | undefined;

/** The one dump in a folder whose paths do not name the cluster. */
export const dumpIn = (root: string): Dump => ({ id: root, cluster: '', stage: 'main' });
