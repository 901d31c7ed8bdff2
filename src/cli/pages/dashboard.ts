import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openHistory } from '../../history/history.ts';
import { readConfigFile } from '../../report/config.ts';
import { InputError } from '../../sources/input-error.ts';
import { ingestExample } from '../../web/site/example.ts';
import { serveSite } from '../../web/site/serve.ts';
import type { Pages } from '../../web/site/site.ts';
import { buildSite, INDEX_PAGE } from '../../web/site/site.ts';
import { writeSite } from '../../web/site/write.ts';
import { questionOf } from '../history/flags.ts';
import { progressLine } from '../progress.ts';
import type { DashboardFlags } from './commands.ts';

async function pagesOf(store: string, flags: DashboardFlags): Promise<Pages> {
  const { runs, example: isExample = false, fetch = false } = flags;
  const question = questionOf(flags);
  const history = await openHistory(store, {
    config: isExample ? undefined : await readConfigFile(flags.config),
    preload: true,
  });
  const progress = progressLine();
  return buildSite(history, { ...question, runs, isExample, fetch, onProgress: progress.show })
    .finally(history.close)
    .finally(progress.clear);
}

async function serveUntilStopped(pages: Pages, port: number | undefined): Promise<void> {
  const server = await serveSite(pages, port);
  const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  console.log(server.url);
  console.error('Serving the dashboard. Ctrl+C stops it.');
  await stopped;
  server.close();
}

export async function runDashboard(flags: DashboardFlags): Promise<void> {
  const { output, serve, port, example } = flags;
  if (output === undefined && !serve)
    throw new InputError('Give -o <folder> to write the dashboard, or --serve to browse it. Try --example --serve.');
  const scratch = example ? mkdtempSync(join(tmpdir(), 'flaketrace-example-')) : undefined;
  try {
    const pages = await pagesOf(scratch ? await ingestExample(scratch) : flags.store, flags);
    if (output !== undefined) {
      await writeSite(pages, output);
      console.log(join(output, INDEX_PAGE));
    }
    if (serve) await serveUntilStopped(pages, port);
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}
