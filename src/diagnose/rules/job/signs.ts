import type { Citation } from '../../../formats/citation.ts';
import { focused } from '../../../formats/citation.ts';
import { ciBuild, ciDownload } from '../../causes/ci.ts';
import { innermost } from '../../classify/volatile.ts';
import type { Cause, Link } from '../../rule.ts';
import { gist } from '../../wording.ts';

/** A line with which a tool says why it failed. */
export type Sign = { type: keyof typeof WORDING; citation: Citation; topic: string };

const LONGEST_LINE = 2000;

const WORDING = {
  download: 'A download failed',
  tool: 'A tool is missing or does not fit',
  compile: 'The code does not build',
  check: 'A check of the code failed',
};

/** These tools only ever say this of a download. */
const DOWNLOAD =
  /^curl: \((?:6|7|18|22|28|35|52|56|60|92)\) |\bERROR [45]\d\d: |^wget: (?:unable|server returned|bad address)|^E: (?:Failed|Unable) to fetch|^npm (?:ERR!|error) (?:network|code E(?:CONNRESET|TIMEDOUT|AI_AGAIN|[45]\d\d))|^fatal: (?:unable to access|early EOF)|^error: RPC failed|toomanyrequests|failed to resolve source metadata|rror response from daemon: (?:Get "|Head "|pull access denied|manifest|received unexpected HTTP)|^ERROR: failed to [^\n]{0,80}pull image|error pulling image configuration|is not a valid chart repository or cannot be reached|rate limit for github api|API rate limit exceeded|Failed to download action|files\.pythonhosted\.org[^\n]{0,100}timed out/;
const NETWORK_ERROR =
  /i\/o timeout|TLS handshake timeout|connection (?:reset|refused|timed out)|no such host|server misbehaving|stream error|unexpected EOF|Client\.Timeout|\b(?:40[34]|410|429|50[0234])\b:? (?:Forbidden|Not Found|Gone|Too Many|Internal|Bad Gateway|Service Un|Gateway Time)|(?:got|status(?: code)?)[ :=]{1,2}(?:40[34]|429|50[0234])\b/i;
const FETCHING =
  /^go: |\.go:\d+:\d+: |\b(?:download|fetch)\w*|failed to (?:get|read|do request)[^\n]{0,60}https:|unable to read URL|https:\/\/(?:[\w-]+\.)*(?:github|githubusercontent)\.com\//i;
const URL_HOST = /https?:\/\/([\w.-]+)/;
/** A call to the cluster under test is no download. */
const IN_CLUSTER =
  /localhost|\b(?:127|10|172|192)\.\d+\.\d+\.\d+(?::\d+)?(?:\/| port)|\.svc\b|:6443\b|https:\/\/[^/\s]+\/(?:apis?|openapi)\/(?:v\d|[\w.-]+\/v\d)/;
const MISSING_TOOL =
  /(?:^|: )([\w./-]{1,200}): (?:command not found|Command not found)|^\S*sh: (?:line )?\d+: ([\w./-]+): (?:not found|No such file or directory)$|^make(?:\[\d+\])?: ([\w./-]+): No such file or directory|exec: \\*"([^"\\]+)\\*": executable file not found/;
const UNFIT_TOOL =
  /No rule to make target \S+|client version [\d.]+ is too (?:old|new)|content digest \S+ not found|go\.mod requires go >= \S+|invalid go version '|Cannot connect to the Docker daemon/;
const IN_CONTAINER = /OCI runtime|container process|unable to start container/;
const SOURCE_LINE = /^(?:#\d+ [\d.]+ |##\[error\]|Error: |vet: )?\s*(\S{1,300}\.go):\d+:\d+: \S/;
const MODULES = /missing go\.sum entry|updates to go\.mod needed|inconsistent vendoring|^go: errors parsing/;
const CHECK =
  /\^-*\^? (SC\d{4})\b|\b(?:is|are) out of date\b|[Bb]oilerplate header is wrong|^\s*\d+:\d+ +error +\S.* \(([\w-]+)\)$/;

function downloadIn(text: string): string | undefined {
  const failed = DOWNLOAD.test(text) || (NETWORK_ERROR.test(text) && FETCHING.test(text) && URL_HOST.test(text));
  return failed && !IN_CLUSTER.test(text) ? (URL_HOST.exec(text)?.[1] ?? innermost(text)) : undefined;
}

export function signOf(citation: Citation): Sign | undefined {
  const text = citation.quote.slice(0, LONGEST_LINE).trim();
  const sign = (type: Sign['type'], topic: string): Sign => ({ type, topic, citation: focused(citation) });
  if (/^\++ /.test(text)) return undefined;
  const host = downloadIn(text);
  if (host) return sign('download', host);
  const tool = IN_CONTAINER.test(text) ? undefined : MISSING_TOOL.exec(text)?.slice(1).find(Boolean);
  if (tool || UNFIT_TOOL.test(text)) return sign('tool', tool?.split('/').at(-1) ?? innermost(text));
  const file = SOURCE_LINE.exec(text)?.[1];
  const linter = file && / \((?!typecheck)([a-z][a-z\d]+)\)$/.exec(text)?.[1];
  if (file) return linter ? sign('check', linter) : sign('compile', file);
  if (MODULES.test(text)) return sign('compile', 'go.mod');
  const check = CHECK.exec(text);
  return check ? sign('check', check[1] ?? check[2] ?? innermost(text)) : undefined;
}

/** The sign that explains a command whose output ends with these lines, and how many lines follow it. */
export function lastSignIn(lines: readonly Citation[]): { sign: Sign; distance: number } | undefined {
  const signs = lines.map(signOf);
  const last = signs.findLastIndex(Boolean);
  const nearest = signs[last];
  if (!nearest) return undefined;
  const before = signs.slice(Math.max(0, last - 12), last + 1).filter((sign) => sign !== undefined);
  // A tool is missing because its download failed. A compiler's first error causes its others, but a retry's last try counts.
  const download = nearest.type === 'tool' ? before.findLast(({ type }) => type === 'download') : undefined;
  const isList = nearest.type === 'compile' || nearest.type === 'check';
  const first = isList ? before.find(({ type }) => type === nearest.type) : undefined;
  return { sign: download ?? first ?? nearest, distance: lines.length - 1 - last };
}

const said = ({ citation }: Sign): string => gist(citation.quote.replace(/^\^-*\^? |^##\[error\]/, ''));

export const linkOf = (sign: Sign): Link => ({
  claim: `${WORDING[sign.type]}: ${said(sign)}`,
  evidence: [sign.citation],
});

/** `where` names the command, such as `make lint`. */
export function causeOf(sign: Sign, where?: string): Cause {
  return {
    kind: sign.type === 'download' ? ciDownload : ciBuild,
    summary: `${WORDING[sign.type]}${where ? ` in ${where}` : ''}: ${said(sign)}.`,
    topic: sign.topic,
    ...(sign.type === 'tool' && {
      fix: "Install or pin that tool in the job, or pin the runner's image.",
      avoid: ['Reverting the latest product commit, if several branches went red together.'],
    }),
  };
}
