import pLimit from 'p-limit';
import { InputError } from '../../sources/input-error.ts';
import type { Client } from '../api/client.ts';
import { hasStatus } from '../api/client.ts';
import { wholeLines } from '../whole-lines.ts';
import type { Container } from './container-logs.ts';
import { isLogGoneNotice, openLog } from './container-logs.ts';
import type { Output } from './output.ts';
import { redactedLog } from './redacted-log.ts';

/** `failing` also takes controllers. `recent` takes the end of as many logs as a quick diagnosis can afford. */
export type LogChoice = 'all' | 'failing' | 'recent' | 'none';

const AT_ONCE = 8;
const RECENT_CONTAINERS = 150;
const RECENT_LINES = 3000;

function choose(containers: Container[], choice: LogChoice, namespace: string): Container[] {
  if (choice === 'none') return [];
  if (choice === 'all') return containers;
  if (choice === 'failing') return containers.filter(({ failing, isController }) => failing || isController);
  const interest = (container: Container): number =>
    3 * Number(container.failing) + 3 * Number(container.isController) + 2 * Number(container.namespace === namespace);
  return containers.toSorted((a, b) => interest(b) - interest(a)).slice(0, RECENT_CONTAINERS);
}

export async function dumpLogs(
  client: Client,
  containers: Container[],
  choice: LogChoice,
  folder: string,
  output: Output,
): Promise<{ count: number; warnings: string[] }> {
  const wanted = choose(containers, choice, client.namespace).flatMap((container) =>
    (container.restarts > 0 ? [false, true] : [false]).map((previous) => ({ container, previous })),
  );
  const silentNodes = new Set<string>();
  const problems: string[] = [];
  let count = 0;

  await pLimit(AT_ONCE).map(wanted, async ({ container, previous }) => {
    const path = `${folder}/${container.path}${previous ? '.previous' : ''}.log`;
    const log = redactedLog((text) => output.append(path, text));
    try {
      if (silentNodes.has(container.node)) throw new Error(`the Node ${container.node} does not answer`);
      const body = await openLog(client, container, { previous, tailLines: choice === 'recent' && RECENT_LINES });
      for await (const lines of wholeLines(body)) if (!isLogGoneNotice(lines)) log.write(lines);
      count++;
    } catch (error) {
      if (error instanceof InputError) throw error;
      if (hasStatus(error, 0)) silentNodes.add(container.node);
      // The Pod or the container went away after it was listed.
      if (hasStatus(error, 400, 404)) return;
      problems.push(`${container.namespace}/${container.pod}: ${(error as Error).message}`);
    } finally {
      log.end();
    }
  });
  const what = problems.length === 1 ? 'the log of' : `${problems.length} logs, such as that of`;
  return { count, warnings: problems.length > 0 ? [`could not read ${what} ${problems[0]}`] : [] };
}
