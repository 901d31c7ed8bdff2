import { onTestFinished } from 'vitest';
import { folderWith } from '../source-files.js';

/** A stand-in that closes when the test ends. Its `env` has an empty cache, and no `gh` or `gcloud` on its PATH. */
export async function forTest(starting) {
  const standIn = await starting;
  onTestFinished(() => standIn.close());
  return Object.assign(standIn, { env: { ...standIn.env, FLAKETRACE_CACHE_DIR: folderWith(), PATH: folderWith() } });
}
