import type { Tracking } from '../../history/github/filed.ts';
import type { Group } from '../../history/groups/list.ts';
import type { History } from '../../history/history.ts';
import { findFiledIssues, openHistory } from '../../history/history.ts';
import { readConfigFile } from '../../report/config.ts';
import { terminalOf } from '../../report/formats/terminal.ts';
import { InputError } from '../../sources/input-error.ts';
import { digestOf } from './digest.ts';
import type { QuestionFlags } from './flags.ts';
import { printJson, questionOf } from './flags.ts';
import { groupAsMarkdown, groupAsText } from './group-view.ts';
import { listAsText } from './list-view.ts';

type Flags = QuestionFlags & { github?: string; limit: number; format: 'text' | 'markdown' | 'json' };

const WEEK_MS = 7 * 86_400_000;

const track = async (groups: Group[], { github }: Flags): Promise<Record<string, Tracking> | undefined> =>
  github === undefined ? undefined : findFiledIssues(groups, github);

async function showGroup(history: History, id: string, flags: Flags): Promise<void> {
  const answers = await history.group(id, questionOf(flags));
  const tracking = (await track([answers.group], flags))?.[answers.group.id];
  if (flags.format === 'json') printJson({ ...answers, tracking });
  else if (flags.format === 'markdown') console.log(groupAsMarkdown(answers, tracking));
  else console.log(groupAsText(answers, tracking, terminalOf(process.stdout, process.env)));
}

async function showList(history: History, flags: Flags): Promise<void> {
  const filter = questionOf(flags);
  const list = await history.groups({ ...filter, limit: flags.limit });
  const view = { ...list, waits: await history.waits(filter), tracking: await track(list.groups, flags) };
  if (flags.format === 'json') printJson(view);
  else console.log(listAsText(view, terminalOf(process.stdout, process.env)));
}

/** The week that ends with the newest run, so that a digest of an old store is not empty. */
async function showDigest(history: History, flags: Flags): Promise<void> {
  const filter = questionOf(flags);
  const [newest] = await history.runs({ ...filter, limit: 1 });
  const until = filter.until ?? (newest?.startedAt ?? Date.now()) + 1;
  const since = filter.since ?? until - WEEK_MS;
  const list = await history.groups({ ...filter, since, until, limit: flags.limit });
  const waits = await history.waits({ ...filter, since: undefined });
  const changes = await history.changes({ ...filter, since, until });
  console.log(digestOf({ ...list, waits, tracking: await track(list.groups, flags) }, changes));
}

export async function runFlakes(id: string | undefined, flags: Flags): Promise<void> {
  if (id === undefined && flags.fixedBy !== undefined)
    throw new InputError('--fixed-by needs a group: flaketrace flakes <id> --fixed-by …');
  const history = await openHistory(flags.store, { config: await readConfigFile(flags.config) });
  try {
    if (id !== undefined) await showGroup(history, id, flags);
    else await (flags.format === 'markdown' ? showDigest : showList)(history, flags);
  } finally {
    history.close();
  }
}
