import { parseKeyValues, readQuoted } from './key-values.ts';
import type { LogTime } from './log-prefix.ts';
import { exactTime, localTime, parseLogPrefix } from './log-prefix.ts';

export type LogLevel = 'debug' | 'info' | 'warning' | 'error' | 'fatal';

type Body = { level?: LogLevel; time?: LogTime; message: string; fields: Record<string, string> };

export type LogRecord = Body & {
  host?: string;
  program?: string;
  /** How far the collector's clock is ahead of UTC, where one entry shows both. Whole years are included. */
  localAheadBy?: number;
};

const KLOG = /^([IWEF])(\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d+) +\d+ [^\s\]]+\] ?/;
const ZAP_CONSOLE = /^(\d{4}-\S+|[\d.]+e\+09)\t([A-Za-z]+(?:\(-?\d+\))?)\t/;
const CLOUD_INIT = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d),(\d+) - \S+\[(\w+)\]: /;
const LEVELS: Record<string, LogLevel> = {
  t: 'debug',
  d: 'debug',
  l: 'debug',
  i: 'info',
  w: 'warning',
  e: 'error',
  s: 'error',
  c: 'fatal',
  f: 'fatal',
  p: 'fatal',
};

const levelNamed = (name: string | undefined): LogLevel | undefined => LEVELS[name?.[0]?.toLowerCase() ?? ''];

/** zap counts seconds and Kubernetes' JSON logger milliseconds. No real log is old or new enough to confuse them. */
function timeOf(text: string | undefined): LogTime | undefined {
  const epoch = Number(text);
  if (epoch > 0) return { utc: epoch < 1e11 ? epoch * 1000 : epoch };
  return text && /(?:Z|[+-]\d\d:?\d\d)$/.test(text) ? exactTime(text) : undefined;
}

function jsonFields(text: string): Record<string, string> | undefined {
  try {
    const entries = Object.entries(JSON.parse(text) as Record<string, { name?: unknown; namespace?: unknown } | null>);
    return Object.fromEntries(
      entries.map(([key, value]) => {
        if (typeof value !== 'object') return [key, String(value)];
        const isReference = typeof value?.name === 'string';
        return [key, isReference ? [value.namespace, value.name].filter(Boolean).join('/') : JSON.stringify(value)];
      }),
    );
  } catch {
    return undefined;
  }
}

function fromFields(fields: Record<string, string>): Body {
  const { msg, message, level, severity, ts, time, timestamp } = fields;
  // Kubernetes' JSON logger has no level: only entries that are not errors have a verbosity.
  const byVerbosity = fields.caller && (fields.v === undefined ? 'error' : 'info');
  return {
    level: levelNamed(level ?? severity ?? byVerbosity),
    time: timeOf(ts ?? time ?? timestamp),
    message: msg ?? message ?? '',
    fields,
  };
}

function klog(text: string): Body | undefined {
  const [header, level, month, day, clock = ''] = KLOG.exec(text) ?? [];
  if (!header) return undefined;
  const head = { level: levelNamed(level), time: localTime(Number(month) - 1, Number(day), clock) };
  if (text[header.length] !== '"') return { ...head, message: text.slice(header.length), fields: {} };
  const { value, end } = readQuoted(text, header.length);
  return { ...head, message: value, fields: parseKeyValues(text, end) };
}

function structured(text: string): Body | undefined {
  const isLogfmt = /^(?:time|ts|level)=/.test(text);
  const fields = isLogfmt ? parseKeyValues(text, 0) : text.startsWith('{"') ? jsonFields(text) : undefined;
  const body = fields && fromFields(fields);
  return body && { ...body, message: body.message || text };
}

function zapConsole(text: string): Body | undefined {
  const [header, time, level] = ZAP_CONSOLE.exec(text) ?? [];
  if (!header) return undefined;
  const columns = (text.slice(header.length).split('\n', 1)[0] ?? '').split('\t');
  const fields = columns.at(-1)?.startsWith('{"') ? jsonFields(columns.pop() ?? '') : undefined;
  // Envoy ends with a column of its own.
  const message = columns.findLast((column) => !/^thread=\d+$/.test(column)) ?? '';
  return { level: levelNamed(level), time: timeOf(time), message, fields: fields ?? {} };
}

function cloudInit(text: string): Body | undefined {
  const [header, date, clock, milliseconds, level] = CLOUD_INIT.exec(text) ?? [];
  if (!header) return undefined;
  const time = exactTime(`${date}T${clock}.${milliseconds}Z`);
  return { level: levelNamed(level), time, message: text.slice(header.length), fields: {} };
}

/** `journalctl -o json` wraps each program's own line. */
function fromJournalExport(text: string): LogRecord | undefined {
  const {
    MESSAGE,
    SYSLOG_IDENTIFIER: program,
    _HOSTNAME: host,
    __REALTIME_TIMESTAMP: microseconds,
  } = jsonFields(text) ?? {};
  return MESSAGE === undefined
    ? undefined
    : { ...parseLogRecord([MESSAGE]), program, host, time: { utc: Math.floor(Number(microseconds) / 1000) } };
}

/** One entry of any log, from its lines: journald, CRI or no header, around klog, JSON, logfmt, zap or plain text. */
export function parseLogRecord(lines: readonly string[]): LogRecord {
  const prefixes = lines.map(parseLogPrefix);
  const text = lines
    .map((line, index) => line.slice(prefixes[index]?.length) + (prefixes[index]?.partial ? '' : '\n'))
    .join('')
    .trimEnd();
  const exported =
    text.startsWith('{') && text.includes('"__REALTIME_TIMESTAMP"') ? fromJournalExport(text) : undefined;
  if (exported) return exported;
  const body = klog(text) ?? structured(text) ?? zapConsole(text) ?? cloudInit(text) ?? { message: text, fields: {} };
  const { host, program, time: outer } = prefixes[0] ?? {};
  const inner = body.time;
  return {
    ...body,
    host,
    program,
    time: outer?.utc === undefined && inner?.utc !== undefined ? inner : (outer ?? inner),
    localAheadBy: outer?.local !== undefined && inner?.utc !== undefined ? outer.local - inner.utc : undefined,
  };
}
