/** What a collector puts before a program's own line: a CRI header, a bare time, or journald's header. */
export type LogPrefix = {
  length: number;
  time?: LogTime;
  host?: string;
  program?: string;
  /** CRI split a long line, and the next one continues it. */
  partial?: boolean;
};

/** `utc` is exact. `local` has neither year nor zone: it is the time as if in UTC in the leap year 2000. */
export type LogTime = { utc: number; local?: undefined } | { local: number; utc?: undefined };

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const ISO = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)`;
const HOST_AND_PROGRAM = String.raw` ([\w.-]+) ([\w.@/()-]+)(?:\[\d+\])?: ?`;
const CRI = new RegExp(`^(${ISO}) std(?:out|err) ([FP]) ?`);
const JOURNAL = new RegExp(String.raw`^([A-Z][a-z]{2}) ([ \d]\d) (\d\d:\d\d:\d\d(?:\.\d+)?)${HOST_AND_PROGRAM}`);
// Only a process id tells journald's ISO form from a container's line with a time before it.
const ISO_JOURNAL = new RegExp(String.raw`^(${ISO}|\d{10}\.\d{6}) ([\w.-]+) ([\w.@/()-]+(?=\[)|kernel)(?:\[\d+\])?: ?`);
const STAMP = new RegExp(`^(${ISO}) `);

export function exactTime(text: string): LogTime | undefined {
  const utc = Date.parse(text);
  return Number.isNaN(utc) ? undefined : { utc };
}

export function localTime(month: number, day: number, clock: string): LogTime {
  const [hours = 0, minutes = 0, seconds = 0] = clock.split(':').map(Number);
  return { local: Date.UTC(2000, month, day, hours, minutes) + Math.floor(seconds * 1000) };
}

export function parseLogPrefix(line: string): LogPrefix {
  const journal = JOURNAL.exec(line);
  if (journal) {
    const [{ length }, month = '', day, clock = '', host, program] = journal;
    return { length, time: localTime(MONTHS.indexOf(month) / 3, Number(day), clock), host, program };
  }
  const cri = CRI.exec(line);
  if (cri) return { length: cri[0].length, time: exactTime(cri[1] ?? ''), partial: cri[2] === 'P' };
  const isoJournal = ISO_JOURNAL.exec(line);
  if (isoJournal) {
    const [{ length }, time = '', host, program] = isoJournal;
    return { length, time: time.includes('T') ? exactTime(time) : { utc: Number(time) * 1000 }, host, program };
  }
  const stamp = STAMP.exec(line);
  return stamp ? { length: stamp[0].length, time: exactTime(stamp[1] ?? '') } : { length: 0 };
}

/** Whether `line` belongs to the entry above it: a klog block, a stack trace, or the rest of a split CRI line. */
export function continuesEntry(line: string, above: string): boolean {
  const { length } = parseLogPrefix(line);
  return /^(?:\t| >| {8})/.test(line.slice(length, length + 8)) || parseLogPrefix(above).partial === true;
}
