import { issueTextOf, prefilledUrl } from '../../history/github/issue-text.ts';
import type { Posted } from '../../history/github/post.ts';
import { parseRepository } from '../../history/github/repository-name.ts';
import type { History } from '../../history/history.ts';
import { openHistory } from '../../history/history.ts';
import { readConfigFile } from '../../report/config.ts';
import { InputError } from '../../sources/input-error.ts';
import type { QuestionFlags } from './flags.ts';
import { printJson, questionOf } from './flags.ts';

type Flags = QuestionFlags & {
  format: 'markdown' | 'url' | 'json';
  github?: string;
  template?: string;
  post?: boolean;
  force?: boolean;
};

const OUTCOMES: Record<Posted['action'], string> = {
  created: 'Filed',
  updated: 'Updated',
  reopened: 'Reopened',
  unchanged: 'Nothing to change in',
  duplicate: 'Nothing was posted (--force would), as this issue already covers it:',
  withdrawn: 'Another post filed it at the same moment, so this one was closed as a duplicate of',
};

async function post(history: History, id: string, flags: Flags): Promise<void> {
  // The repository that the runs name comes from their artifacts, which must not choose where a token writes.
  if (flags.github === undefined) throw new InputError('--post needs --github <owner/name>.');
  const posted = await history.postIssue(id, { ...questionOf(flags), github: flags.github, force: flags.force });
  if (flags.format === 'json') printJson(posted);
  else console.log(`${OUTCOMES[posted.action]} ${posted.url}`);
}

async function print(history: History, id: string, flags: Flags): Promise<void> {
  const answers = await history.group(id, questionOf(flags));
  const text = issueTextOf(answers);
  const repository = flags.github ?? answers.repository;
  if (flags.format === 'json') printJson(text);
  else if (flags.format === 'markdown') {
    console.error(`Title: ${text.title}`);
    process.stdout.write(text.body);
  } else if (repository) console.log(prefilledUrl(text, parseRepository(repository).home, flags.template));
  else throw new InputError('These runs do not name their repository. Give --github <owner/name>.');
}

export async function runIssue(id: string, flags: Flags): Promise<void> {
  const history = await openHistory(flags.store, { config: await readConfigFile(flags.config) });
  try {
    await (flags.post ? post : print)(history, id, flags);
  } finally {
    history.close();
  }
}
