// Ranks the commits of a window by how their files and diffs touch what the failure's chain names.
import { redactText } from '../../redact/text.ts';
import { git } from './git.ts';

export type RankedCommit = { commit: string; subject: string; score: number; reasons: string[] };

/** `strong` is the cause's topic and the failing file; `weak` is the rest of the chain and the message. */
export type Clues = { strong: string[]; weak: string[] };

const MOST_COMMITS = 500;
/** Versions, file names, dashed names and CamelCase identifiers. Plain words would match everything. */
const SPECIFIC = /\b(?:v?\d+\.\d+\.\d+|\w+\.go|[a-z][a-z0-9]*(?:-[a-z][a-z0-9]*)+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+)\b/g;
const WORD = /[a-z][a-z0-9]{3,}/gi;

function termsOf({ strong, weak }: Clues): Map<string, number> {
  const found = (texts: string[], pattern: RegExp, weight: number): [string, number][] =>
    texts
      .flatMap((text) => text.slice(0, 2000).match(pattern) ?? [])
      .map((term) => [term.toLowerCase().replace(/^v(?=\d)/, ''), weight]);
  return new Map([...found(weak, SPECIFIC, 1).slice(0, 100), ...found(strong, WORD, 2), ...found(strong, SPECIFIC, 4)]);
}

type Change = { commit: string; subject: string; files: { path: string; lines: string }[] };

function changeOf(entry: string): Change {
  const [header = '', ...diffs] = entry.split('\ndiff --git ');
  const [commit = '', subject = ''] = header.split('\n');
  const files = diffs.map((diff) => ({
    path: diff.slice(diff.indexOf(' b/') + 3, diff.indexOf('\n')),
    lines: (diff.slice(Math.max(0, diff.indexOf('\n@@'))).match(/^[-+].*/gm) ?? []).join('\n').toLowerCase(),
  }));
  return { commit, subject, files: files.filter(({ path }) => !/\.md$|(?:^|\/)go\.sum$/.test(path)) };
}

function touchOf({ files }: Change, term: string): { term: string; weight: number; reason: string } | undefined {
  const named = files.find(({ path }) => path.toLowerCase().includes(term));
  if (named) return { term, weight: 1.5, reason: `changes ${named.path}` };
  const edited = files.find(({ lines }) => lines.includes(term));
  return edited && { term, weight: 1, reason: `edits "${term}" in ${edited.path}` };
}

/** The commits after `from` up to `to`, the likeliest first, and otherwise the newest. */
export async function rankCommits(repository: string, from: string, to: string, clues: Clues): Promise<RankedCommit[]> {
  const format = [
    '--format=%x00%H%n%s',
    '--patch',
    '--unified=0',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    '--src-prefix=a/',
    '--dst-prefix=b/',
  ];
  const log = await git(repository, [
    'log',
    '--no-merges',
    `--max-count=${MOST_COMMITS}`,
    ...format,
    `${from}..${to}`,
    '--',
  ]);
  const changes = log.split('\0').slice(1).map(changeOf);
  const terms = termsOf(clues);
  const touches = changes.map((change) => [...terms.keys()].flatMap((term) => touchOf(change, term) ?? []));
  const commitsWith = new Map<string, number>();
  for (const { term } of touches.flat()) commitsWith.set(term, (commitsWith.get(term) ?? 0) + 1);

  const ranked = changes.map(({ commit, subject, files }, at) => {
    // A term that many commits touch, or a commit that touches everything, says little.
    const scored = (touches[at] ?? [])
      .map(({ term, weight, reason }) => ({
        reason,
        score: (weight * (terms.get(term) ?? 0)) / (commitsWith.get(term) ?? 1),
      }))
      .sort((a, b) => b.score - a.score);
    const score = scored.reduce((sum, touch) => sum + touch.score, 0) / Math.log2(4 + files.length);
    const reasons = [...new Set(scored.map(({ reason }) => reason))].slice(0, 2);
    return { commit, subject: redactText(subject), score: Number(score.toFixed(2)), reasons };
  });
  return ranked.sort((a, b) => b.score - a.score);
}
