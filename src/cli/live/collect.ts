import { join } from 'node:path';
import { plural } from '../../diagnose/wording.ts';
import type { CollectOptions } from '../../live/collect.ts';
import { collect } from '../../live/collect.ts';
import { oneLine } from '../../live/wait/observations.ts';

export async function runCollect(options: CollectOptions): Promise<void> {
  const { clusters, warnings } = await collect(options);
  for (const { path, message } of warnings) console.error(`flaketrace: warning: ${oneLine(`${path}: ${message}`)}`);
  for (const { folder, objects, logs } of clusters) {
    console.log(`${plural(objects, 'object')} and ${plural(logs, 'log')} in ${join(options.output, folder)}`);
  }
}
