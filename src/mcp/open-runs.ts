import pLimit from 'p-limit';
import { z } from 'zod';
import { stampOf } from '../history/ingest/run-facts.ts';
import type { Config } from '../report/config.ts';
import type { ExplainedRun } from '../report/explain.ts';
import { explainRun } from '../report/explain.ts';
import { isLink } from '../sources/links.ts';
import { openSource } from '../sources/open.ts';
import type { Source } from '../sources/source.ts';
import type { Admit } from './allowed.ts';

export type OpenRun = ExplainedRun & { source: Source };
export type Runs = {
  use<Result>(name: string, question: (run: OpenRun) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
};

export const sourceName = z.string().describe('A run: its folder, archive or file, or a link to it in a CI service');

/** An agent asks many questions of one run, so the last one stays open until its files change. */
export function openRuns(admit: Admit, config?: Config): Runs {
  const inTurn = pLimit(1);
  let last: { key: string; run: OpenRun } | undefined;

  async function closeLast(): Promise<void> {
    await last?.run.source.close();
    last = undefined;
  }

  async function open(name: string): Promise<OpenRun> {
    const key = isLink(name) ? name : `${name} ${stampOf(name).hash}`;
    if (last?.key === key && last.run.report.run.result !== 'running') return last.run;
    await closeLast();
    const source = await openSource(name);
    try {
      last = { key, run: { ...(await explainRun(source, { config })), source } };
      return last.run;
    } catch (error) {
      await source.close();
      throw error;
    }
  }

  return {
    use: (name, question) => inTurn(async () => question(await open(admit(name)))),
    close: () => inTurn(closeLast),
  };
}
