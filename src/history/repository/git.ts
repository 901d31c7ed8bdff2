import { execFile } from 'node:child_process';
import { InputError } from '../../sources/input-error.ts';

/** Commits come from artifacts, so anything else is kept off git's command line. */
export const isCommitId = (text: string | undefined): text is string => /^[0-9a-f]{7,64}$/.test(text ?? '');

/** Runs a read-only git command in a local clone, which is never made to fetch. */
export function git(repository: string, args: string[], input = ''): Promise<string> {
  const env = { ...process.env, GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0' };
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      ['-C', repository, '-c', 'log.showSignature=false', ...args],
      { env, maxBuffer: 400 << 20 },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const [reason] = (stderr.trim() || error.message).replace(/^fatal: /, '').split('\n');
        reject(new InputError(`git failed in ${repository}: ${reason}`));
      },
    );
    // A git that exits before it reads its input is reported above.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

export const linesOf = (output: string): string[] => output.split('\n').filter((line) => line !== '');

/** The full id of each of these commits that the clone has. */
export async function resolveCommits(
  repository: string,
  commits: readonly (string | undefined)[],
): Promise<Map<string, string>> {
  const wanted = [...new Set(commits.filter(isCommitId))];
  const answers = linesOf(
    await git(repository, ['cat-file', '--batch-check'], wanted.map((id) => `${id}^{commit}\n`).join('')),
  );
  return new Map(
    wanted.flatMap((id, at) => {
      const [full = '', type] = answers[at]?.split(' ') ?? [];
      return type === 'commit' ? [[id, full] as const] : [];
    }),
  );
}
