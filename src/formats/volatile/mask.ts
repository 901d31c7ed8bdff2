import { maskName, maskNamespacedName } from './generated-names.ts';

const TIME = new RegExp(
  [
    String.raw`\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d(?: [A-Z]{3,4}\b)?)?)?`,
    String.raw`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\d\d? )?)?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) {1,2}\d{1,4} \d\d:\d\d:\d\d(?:\.\d{1,9})?`,
    String.raw`\b(?:\d\d?/\d\d?/\d{2,4} |[IWEF]\d{4} )?\d\d?:\d\d:\d\d(?:\.\d{1,9})?\b(?!:)`,
  ].join('|'),
  'g',
);
const IPV6 = /\[[0-9a-f]{0,4}:[0-9a-f:]{2,36}\]|\b[0-9a-f]{3,4}:(?:[0-9a-f]{1,4}:){0,5}:[0-9a-f:]{1,24}\b/g;
/** Go's HTTP client words one timeout in three ways, depending on which of its timers fires first. */
const CLIENT_TIMEOUT =
  /(?:net\/http: request canceled|context deadline exceeded) \(Client\.Timeout exceeded while awaiting headers\)/g;
/** A run of the characters that names, paths, hosts and numbers are made of, from its start, if any could be volatile. */
const TOKEN = /(?<![\w./µ@-])[A-Za-z_./@]*[\d-][\w./µ@-]*/g;

const MAY_VARY = /[\d\t[-]|\s\s|::|Client\.Timeout/;
const DURATION = /^-?(?:\d+(?:\.\d+)?(?:h|ms|m|s|µs|us|ns))+$/;
const NUMBER = /^-?\d+(?:\.\d+)?(?:e-?\d+|[KMGT]i?B?|[kB])?$/;
const IPV4 = /^\d{1,3}(?:\.\d{1,3}){3}$/;
const VERSION = /^v?\d+\.\d+(?:\.\d+|$)/;
const UID = /[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}/i;
const DASHED_NAME = /^[a-z0-9][a-z0-9-]*$/;
const SOURCE_FILE = /\.(?:go|py|java|kt|js|ts|rs|sh|c|cc|cpp|rb|php)$/;

const HOST_BEFORE = /(?:[\d\]> ]|localhost|(?:[-.]|\/\/|tcp |udp )[a-z][a-z0-9]*):$/;
const CODE_BEFORE =
  /(?:code|status|exit(?:ed)?(?: with)?|http(?:\/[\d.]+)?|response|error|errno|signal|port|\brc)["']?[ :=(]{1,3}["']?$/i;
const VALUE_BEFORE = /(?:<int\d*>:|got|want|expected|actual|returned|received|answered)[ :]{1,4}$/i;
const HTTP_STATUS = /^(?:20[0-4]|30[1-8]|4[01]\d|42[29]|50[0-4])$/;
const REASON_AFTER =
  /^\)|^ \(?(?:OK|Bad|Unauth|Forbid|Not |Conflict|Gone|Too |Internal|Service|Gateway|Request|Unproc)/;
/** NodePorts start here, and the ports that the kernel hands out come above. */
const FIRST_RANDOM_PORT = 30_000;

/** Ports, exit codes and HTTP statuses say what broke. Other numbers are counts, sizes and line numbers. */
function isTelling(number: string, before: string, after: string): boolean {
  if (!/^-?\d+$/.test(number) || Number(number) >= FIRST_RANDOM_PORT) return false;
  if (HOST_BEFORE.test(before)) return !SOURCE_FILE.test(before.slice(0, -1));
  if (CODE_BEFORE.test(before)) return true;
  return HTTP_STATUS.test(number) && (VALUE_BEFORE.test(before) || REASON_AFTER.test(after));
}

function maskWord(word: string): string {
  if (!/[\d-]/.test(word)) return word;
  if (word.startsWith('-')) return word.replace(/[^-].*/, maskWord);
  if (word.includes('@')) return word.split('@').map(maskWord).join('@');
  if (NUMBER.test(word)) return '<n>';
  if (DURATION.test(word)) return '<duration>';
  if (IPV4.test(word)) return '<ip>';
  if (VERSION.test(word)) return '<version>';

  if (UID.test(word)) return word.replace(UID, '*').replace(/^\*$/, '<id>').replace(/\d+/g, '*');
  if (word.includes('.')) {
    const labels = word.split('.').map(maskWord);
    // What follows a generated host name is its region and zone.
    return labels[0] === '<name>' ? '<name>' : labels.join('.');
  }
  if (word.includes('_')) return word.split('_').map(maskWord).join('_');
  if (word.includes('-')) return DASHED_NAME.test(word) ? maskName(word) : word.split('-').map(maskWord).join('-');
  if (/^0x[0-9a-f]+$|^[0-9a-f]{7,}$/i.test(word)) return '<id>';
  // An Azure scale set numbers its machines in six base-36 digits.
  if (/^[a-z][a-z0-9]{3,}0000[0-9a-z]{2}$/.test(word)) return '<name>';
  // Identifiers such as IPv6DualStack have few digits in few places; random strings have them all over.
  if (word.length >= 12 && /\d[a-z]+\d+[a-z]+\d/i.test(word)) return '<id>';
  return /^(?:x509|sha\d+)$/.test(word) ? word : word.replace(/\d{3,}/g, '*');
}

function maskPath(path: string): string {
  if (SOURCE_FILE.test(path) && !path.startsWith('//')) return path.slice(path.lastIndexOf('/') + 1);
  const parts = path.split('/');
  // `namespace/name`, with or without a kind in front.
  const [namespace = '', name = ''] = parts.slice(-2);
  const isObject = parts.length === 2 || (parts.length === 3 && /^[A-Z]/.test(path));
  if (isObject && DASHED_NAME.test(namespace) && DASHED_NAME.test(name) && /^[a-z].*-/.test(name)) {
    return [...parts.slice(0, -2), maskNamespacedName(namespace, name)].join('/');
  }
  // In an API path, what matters of the namespace is only whether it is one of the cluster's own.
  return parts
    .map((part, at) => (parts[at - 1] === 'namespaces' && !/^default$|-system$/.test(part) ? '<name>' : maskWord(part)))
    .join('/');
}

function maskToken(token: string, at: number, line: string): string {
  let end = token.length;
  while (end > 0 && (token[end - 1] === '.' || token[end - 1] === '-')) end--;
  const [word, tail] = [token.slice(0, end), token.slice(end)];
  // An image's tag is a version even if it reads as a number.
  if (line[at - 1] === ':' && /^\d+\.\d+(?:@|$)/.test(word)) return maskWord(`v${word}`) + tail;
  const [head = ''] = word.split('/', 1);
  const isNumber = head !== '' && !Number.isNaN(Number(head));
  if (isNumber && isTelling(head, line.slice(Math.max(0, at - 24), at), line.slice(at + end, at + end + 16))) {
    return head + maskPath(word.slice(head.length)) + tail;
  }
  return (word.includes('/') ? maskPath(word) : maskWord(word)) + tail;
}

/** A list's order and its repeats vary from run to run. */
function sortList(_: string, map: string | undefined, items: string): string {
  const all = items.split(map ? ' ' : ', ');
  const distinct = [...new Set(all)].sort().join(', ');
  // An aggregate of one error prints as that error, with no brackets.
  return !map && all.length > 1 && distinct === all[0] ? distinct : `${map ?? ''}[${distinct}]`;
}

/** One line with everything that differs between two runs of the same failure replaced by a placeholder. */
export function maskLine(line: string): string {
  if (!MAY_VARY.test(line)) return line;
  let masked = line;
  if (/\d[:/-]\d\d[:/-]\d/.test(masked)) masked = masked.replace(TIME, '<time>').replace(/^<time>: /, '');
  if (masked.includes('Client.Timeout')) masked = masked.replace(CLIENT_TIMEOUT, 'context deadline exceeded');
  if (masked.includes('::') || masked.includes(']:')) masked = masked.replace(IPV6, '<ip>');
  masked = masked.replace(TOKEN, maskToken).replace(/\s{2,}|\t/g, ' ');
  masked = masked.replace(/(<\w+>)(?:,? \1)+/g, '$1');
  return masked.includes('[') ? masked.replace(/(map)?\[([^[\]]+)\]/g, sortList) : masked;
}
