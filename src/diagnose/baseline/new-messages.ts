import type { LogEntry, LogFile, Logs } from '../../evidence/logs/logs.ts';
import type { ObjectRef } from '../../evidence/objects/resource.ts';
import { groupBy } from '../../formats/group-by.ts';
import { withoutVolatileParts } from '../classify/volatile.ts';
import type { Span } from '../rule.ts';
import { gist, plural } from '../wording.ts';
import type { Difference } from './difference.ts';

const MOST_KINDS_OF_MESSAGE = 100;
const MOST_SHOWN = 8;

/** What a log is of, in words that hold from run to run. */
const roleOf = ({ workload, container, unit }: LogFile): string => workload ?? unit ?? container ?? '';

/** The longest plain stretch of a message, which its like in another run will hold too. */
const needleOf = ({ message }: LogEntry): string =>
  (message.match(/(?<![\w-])[A-Za-z][A-Za-z ]{5,}(?![\w-])/g) ?? []).reduce(
    (a, b) => (b.length > a.length ? b : a),
    '',
  );

const templateOf = ({ file, text }: LogEntry): string => `${roleOf(file)} ${withoutVolatileParts(text)}`;

type Kind = { template: string; first: LogEntry; count: number };

const weightOf = ({ first: { level }, count }: Kind): number =>
  (level === 'error' || level === 'fatal' ? 1e6 : 0) + count;

/** Most kinds are routine and turn up at once, so each is sought only until it does. */
async function kindsFound(kinds: readonly Kind[], files: readonly LogFile[], logs: Logs): Promise<Kind[]> {
  const unseen = new Map(kinds.map(({ template, first }) => [template, needleOf(first)]));
  const sought = new Set(unseen.values());
  await logs.hunt(files, sought, (entry) => {
    const template = templateOf(entry);
    const needle = unseen.get(template);
    unseen.delete(template);
    if (needle && ![...unseen.values()].includes(needle)) sought.delete(needle);
  });
  return kinds.filter(({ template }) => !unseen.has(template));
}

/** Messages about the chain's objects, or from their own logs, that the baseline's logs of the same kind never have. */
export async function newMessages(
  chain: readonly ObjectRef[],
  window: Span,
  current: Logs,
  baseline: Logs,
): Promise<Difference[]> {
  const names = [...new Set(chain.map(({ name }) => name))];
  const roles = new Set(baseline.files().map(roleOf));
  const comparable = current.files().filter((file) => roles.has(roleOf(file)) && file.unit !== 'journal');
  const isOwn = ({ of, pod, node }: LogFile): boolean => names.includes((of === 'node' ? node : pod) ?? '');
  const shared = comparable.filter(
    (file) => !isOwn(file) && (file.of !== 'node' || file.unit?.startsWith('kube-')) && (file.workload || !file.node),
  );
  const entries = [
    ...(await current.search(comparable.filter(isOwn), { containing: [], ...window })),
    ...(names.length > 0 ? await current.search(shared, { containing: names, ...window }) : []),
  ];

  const kinds = [...groupBy(entries.filter(needleOf), templateOf)]
    .flatMap(([template, [first, ...repeats]]) => (first ? [{ template, first, count: repeats.length + 1 }] : []))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MOST_KINDS_OF_MESSAGE);
  const seen = new Set<Kind>();
  for (const [role, ofRole] of groupBy(kinds, ({ first }) => roleOf(first.file))) {
    const files = baseline.files().filter((file) => roleOf(file) === role);
    for (const kind of await kindsFound(ofRole, files, baseline)) seen.add(kind);
  }
  return kinds
    .filter((kind) => !seen.has(kind))
    .slice(0, MOST_SHOWN)
    .map(({ first, count }) => ({
      type: 'new-log-message',
      text: `New in ${roleOf(first.file) || 'the log'} (${plural(count, 'time')}): ${gist(first.text)}`,
      citation: first.cite(),
    }));
}
