// A fix can be reverted, and the revert too. What a clone and GitHub have in common about that.

export type Presence = 'present' | 'absent' | 'reverted';

/** A commit that brings the fix in, or takes it out. */
export type Change = { commit: string; reverts: boolean };

/** `contained` are the changes that a commit has in its history, the oldest first. */
export function presenceAfter(contained: readonly Change[]): Presence {
  if (contained.every(({ reverts }) => reverts)) return 'absent';
  return contained.at(-1)?.reverts ? 'reverted' : 'present';
}

const NAMES_OF_REVERTED = [
  /\bThis reverts commit ([0-9a-f]{7,64})/g,
  // The branch and the words of GitHub's Revert button, and how people put it themselves.
  /^Merge pull request #\d+ from [^/\s]+\/revert-(\d+)-/g,
  /(?:^[^\w\n]{0,9}|\bthis (?:PR )?)reverts? (?:PR |pull request )?(?:(?:[\w.-]+\/[\w.-]+)?#|https:\S{1,200}\/pull\/)(\d+)/gim,
  /^[^"\n]{0,40}\bRevert ".*\(#(\d+)\)"/g,
];

/** The commits, and the numbers of the pull requests, that a commit's or a pull request's text says it reverts. */
export const revertedBy = (text: string): string[] =>
  NAMES_OF_REVERTED.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name));
