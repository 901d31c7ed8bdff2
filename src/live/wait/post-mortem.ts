// What happens once a wait has failed: a dump, a diagnosis, and artifacts.
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../report/schema.ts';
import type { Access } from '../api/kubeconfig.ts';
import type { KubeObject } from '../api/list.ts';
import { folderOutput, pathSegment } from '../dump/output.ts';
import type { Change } from '../record/change-line.ts';
import { changeLine } from '../record/change-line.ts';
import type { Snapshot } from '../snapshot.ts';
import { takeSnapshot } from '../snapshot.ts';
import { isCluster } from './checks/machines.ts';
import type { FailedWait } from './wait-file.ts';
import { RECORDING_VARIABLE, WAIT_FILE, waitFile } from './wait-file.ts';

export type Findings = { snapshot: Snapshot; report: Report };

// The recorder has watches of its own, and may see the change that ended a wait a moment after the wait did.
const RECORDER_LAG = 250;

/** Every namespace, since the cause is often in a controller's. Only the workload clusters that could matter. */
export async function snapshotFor(
  access: Access,
  wait: FailedWait,
  changes: Change[],
  signal?: AbortSignal,
): Promise<Snapshot> {
  const { target } = wait;
  const followsCluster = ({ metadata }: KubeObject): boolean =>
    /cluster\.x-k8s\.io$/.test(target.group) &&
    metadata.namespace === target.namespace &&
    (!isCluster(target) || metadata.name === target.name);
  const isRancher = target.group.endsWith('.cattle.io');
  const snapshot = await takeSnapshot(
    access,
    { followsCluster: (cluster) => isRancher || followsCluster(cluster) },
    signal,
  );
  snapshot.files[WAIT_FILE] = waitFile(wait);
  if (changes.length > 0) snapshot.files[`${snapshot.folder}/changes.jsonl`] = changes.map(changeLine).join('');
  return snapshot;
}

/** In a folder of its own, since parallel tests share one artifacts folder. */
export function saveArtifacts(parent: string, { check, target }: FailedWait, { files }: Snapshot): string {
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, `wait-${check}-${pathSegment(target.name)}-`));
  const output = folderOutput(folder);
  for (const [path, text] of Object.entries(files)) output.append(path, text);
  return folder;
}

/** Under `record`, leaves the question in the recording, so that `explain` answers it there too. */
export function noteInRecording(wait: FailedWait): void {
  const folder = process.env[RECORDING_VARIABLE];
  if (!folder || !existsSync(join(folder, 'recording.json'))) return;
  writeFileSync(join(folder, WAIT_FILE), waitFile({ ...wait, failedAt: wait.failedAt + RECORDER_LAG }));
}
