import { parseLogRecord } from '../../formats/logs/log-record.ts';
import { DESCRIPTION_START } from '../../formats/objects/describe.ts';
import { EVENTS_LOG_RECORD } from '../../formats/objects/events-log.ts';
import { textOf } from '../../formats/tests/lines.ts';
import type { Files } from '../files.ts';
import type { Dump } from '../objects/resource.ts';
import { looksLikeTestOutput } from '../tests/recognise.ts';
import { clusterInfoStreamRoles, mayBeClusterInfoStream } from './cluster-info-stream.ts';
import type { FileRole, ObjectFile } from './layout.ts';
import { parsePrintedText, parseWrappedObjects, printedLines } from './printed-text.ts';

export const HEAD_BYTES = 16_384;
const UNWRAPPED_BYTES = 4096;

const LOOSE_FILES: Dump = { id: '(loose files)', cluster: '', stage: 'main' };

/** A description leaves much out, so what it does not show is not known to be absent. */
const DESCRIBED: Dump = { id: '(descriptions)', cluster: '', stage: 'quoted' };

const WATCH_STREAM =
  /^\s*(?:\[\s*)?\{\s*(?:(?:"at":\s*"[^"]*",\s*)?"type":\s*"(?:ADDED|MODIFIED|DELETED)"|"object":\s*\{)/;
const YAML_WATCH_STREAM = /^(?:---\r?\n)?object:\r?\n {2}apiVersion: /;
const JSON_OBJECTS =
  /^\s*(?:\[\s*)?\{\s*"(?:(?:apiVersion|kind|items|metadata)":|(?:spec|status)":\s*\{[\s\S]*"metadata":)/;
const YAML_OBJECTS = /^(?:(?:#.*|---.*|)\r?\n){0,50}(?:- )?(?:apiVersion|kind|items|metadata):/;
// A log that a crash cut may have NUL further down.
const BINARY = /^[^\n\0]*\0|^(?=[^\0]*\0)[^\uFFFD]*\uFFFD/;
const PLAIN_TEXT = /(?:^|\/)[^/.]*$|\.(?:txt|log|out|xml)(?:\.gz)?$/;
const PROW_METADATA = /^\s*\{\s*"(?:timestamp|pod)":|"kind":\s*"ProwJob"|^\s*\[\s*\{\s*"refs":/;

function asLog(head: string): FileRole | undefined {
  const lines = head.split(/\r?\n/, 60).filter((line) => /^\S/.test(line));
  const records = lines.map((line) => parseLogRecord([line]));
  const timed = records.filter(({ time }) => time);
  if (timed.length === 0 || timed.length < records.length / 2) return undefined;
  const node = timed.find(({ host }) => host)?.host;
  if (!node) return { holds: 'log', log: { of: 'unknown' } };
  const programs = new Set(timed.map(({ program }) => program).filter((program) => program !== 'systemd'));
  return { holds: 'log', log: { of: 'node', node, unit: programs.size === 1 ? [...programs][0] : 'journal' } };
}

/** `kubectl get --watch` prints one object after another, and the same one again each time it changes. */
function repeatsAnObject(head: string): boolean {
  const uids = head.match(/^(?: {2}uid| {8}"uid"): \S+/gm) ?? [];
  return new Set(uids).size < uids.length;
}

function asObjects(path: string, head: string, parse?: ObjectFile['parse']): FileRole | undefined {
  const isObjects = JSON_OBJECTS.test(head) || YAML_OBJECTS.test(head);
  if (WATCH_STREAM.test(head) || YAML_WATCH_STREAM.test(head) || (isObjects && repeatsAnObject(head)))
    return { holds: 'objects', dump: { id: path, cluster: '', stage: 'stream' }, parse };
  return isObjects ? { holds: 'objects', dump: LOOSE_FILES, maybeManifest: true, parse } : undefined;
}

/** What a file holds, from its first bytes, for people rename and flatten what they download. */
export async function rolesByContent(path: string, head: string, files: Files): Promise<FileRole[]> {
  if (BINARY.test(head)) return [];
  if (PROW_METADATA.test(head) && !head.includes('}\n{')) return [{ holds: 'run-metadata' }];
  const printed = textOf(printedLines(path, head.slice(0, UNWRAPPED_BYTES))).trimStart();
  const parts = mayBeClusterInfoStream(printed) ? clusterInfoStreamRoles(path, (await files.text(path)) ?? '') : [];
  if (parts.length > 0) return parts;
  const objects = asObjects(path, head);
  if (objects) return [objects];
  if (EVENTS_LOG_RECORD.test(head)) return [{ holds: 'events-log' }];
  if (looksLikeTestOutput(head)) return [{ holds: 'tests' }];
  if (DESCRIPTION_START.test(printed.slice(0, 400).split('\n', 1)[0] ?? ''))
    return [{ holds: 'objects', dump: DESCRIBED, parse: parsePrintedText }];
  const wrapped = asObjects(path, printed, parseWrappedObjects);
  if (wrapped) return [wrapped];
  const log = asLog(head);
  // A job's log may print for a long time before its first test, and a time on each line may be the CI system's.
  const mayBeJobLog = PLAIN_TEXT.test(path) && (!log || (!/^\S+ std(?:out|err) /.test(head) && !asLog(printed)));
  return [...(log ? [log] : []), ...(mayBeJobLog ? [{ holds: 'tests', unsure: true } as const] : [])];
}
