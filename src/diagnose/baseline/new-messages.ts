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

  const byTemplate = groupBy(entries.filter(needleOf), templateOf);
  const weight = (group: LogEntry[]): number =>
    (group[0]?.level === 'error' || group[0]?.level === 'fatal' ? 1e6 : 0) + group.length;
  const unseen = new Map([...byTemplate].sort(([, a], [, b]) => weight(b) - weight(a)).slice(0, MOST_KINDS_OF_MESSAGE));
  for (const role of new Set(
    [...unseen.values()].flatMap((group) => group.slice(0, 1).map(({ file }) => roleOf(file))),
  )) {
    const needles = [...unseen.values()].flatMap(([first]) =>
      first && roleOf(first.file) === role ? [needleOf(first)] : [],
    );
    const strikeOut = (entry: LogEntry): boolean => unseen.delete(templateOf(entry));
    await baseline.search(
      baseline.files().filter((file) => roleOf(file) === role),
      { containing: [...new Set(needles)], where: strikeOut },
    );
  }
  return [...unseen.values()].slice(0, MOST_SHOWN).flatMap(([first, ...repeats]): Difference[] =>
    first
      ? [
          {
            type: 'new-log-message',
            text: `New in ${roleOf(first.file) || 'the log'} (${plural(repeats.length + 1, 'time')}): ${gist(first.text)}`,
            citation: first.cite(),
          },
        ]
      : [],
  );
}
