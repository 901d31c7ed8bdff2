import { parseLogRecord } from '../../formats/logs/log-record.ts';
import { EVENTS_LOG_RECORD } from '../../formats/objects/events-log.ts';
import type { Dump } from '../objects/resource.ts';
import { looksLikeTestOutput } from '../tests/recognise.ts';
import type { FileRole } from './layout.ts';

export const HEAD_BYTES = 16_384;

const LOOSE_FILES: Dump = { id: '(loose files)', cluster: '', stage: 'main' };

const WATCH_STREAM = /^\s*\{\s*(?:"at":\s*"[^"]*",\s*)?"type":\s*"(?:ADDED|MODIFIED|DELETED)"/;
const JSON_OBJECTS = /^\s*(?:\[\s*)?\{\s*"(?:apiVersion|kind|items|metadata)":/;
const YAML_OBJECTS = /^(?:(?:#.*|---.*|)\r?\n){0,50}(?:- )?(?:apiVersion|kind|items|metadata):/;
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

/** What a file holds, from its first bytes, for people rename and flatten what they download. */
export function roleByContent(path: string, head: string): FileRole {
  if (head.includes('\0')) return { holds: 'nothing' };
  if (PROW_METADATA.test(head) && !head.includes('}\n{')) return { holds: 'run-metadata' };
  if (WATCH_STREAM.test(head)) return { holds: 'objects', dump: { id: path, cluster: '', stage: 'stream' } };
  if (JSON_OBJECTS.test(head) || YAML_OBJECTS.test(head))
    return { holds: 'objects', dump: LOOSE_FILES, maybeManifest: true };
  if (EVENTS_LOG_RECORD.test(head)) return { holds: 'events-log' };
  if (looksLikeTestOutput(head)) return { holds: 'tests' };
  // A job's log may print for a long time before its first test.
  return asLog(head) ?? (PLAIN_TEXT.test(path) ? { holds: 'tests', unsure: true } : { holds: 'nothing' });
}
