import { isSecretFile } from '../../redact/files.ts';
import type { FileRole, Layout } from './layout.ts';

const PROW_METADATA = /^(?:started|finished|prowjob|podinfo|clone-records)\.json$/;
const TESTS = /^junit.*\.xml$|build-log\.txt$/;
const NOT_EVIDENCE =
  /^(?:clone-log\.txt|kind-version\.txt|docker-info\.txt|sidecar-logs\.json|recording\.json|latest-build\.txt|\.DS_Store)$|\.(?:png|jpe?g|gif|svg|html?|css|js|go|sh|prof|pprof|tar|exe|dmp|etl|evtx|parquet)$/;

/** Files that are known by their name alone, in whichever folder. */
export const ciJobLayout: Layout =
  () =>
  (path: string): FileRole | undefined => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (PROW_METADATA.test(name)) return { holds: 'run-metadata' };
    if (TESTS.test(name)) return { holds: 'tests' };
    if (name === 'wait.json') return { holds: 'wait' };
    return NOT_EVIDENCE.test(name) || isSecretFile(path) ? { holds: 'nothing' } : undefined;
  };
