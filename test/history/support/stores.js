import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { ingest, openHistory } from '../../../src/public/history.ts';
import { folderWith } from '../../support/source-files.js';
import { writeRuns } from './prow-runs.js';

export const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
export const CLI = fromRoot('dist/flaketrace.js');

export const newStore = () => join(folderWith(), 'store');

/** Workers exist only in the build, so tests of the source use none. */
export const ingestInto = (store, sources, options) => ingest(sources, { store, workers: 1, ...options });

export async function opened(store, groups) {
  const history = await openHistory(store, { config: groups && { path: 'flaketrace.yaml', data: { groups } } });
  onTestFinished(() => history.close());
  return history;
}

export async function storeOf(runs) {
  const [folder, store] = [folderWith(), newStore()];
  writeRuns(folder, runs);
  await ingestInto(store, [folder]);
  return store;
}

export const historyOf = async (runs) => opened(await storeOf(runs));

/** The answers about the costliest group, or the one whose title has `title` in it. */
export async function answersOf(history, question, title = '') {
  const { groups } = await history.groups();
  return history.group(groups.find((group) => group.title.includes(title)).id, question);
}

/** Starts the built CLI. The promise has the `child`. */
export function flaketrace(args, { env, cwd, input = '', command = [process.execPath, CLI] } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], {
    cwd,
    env: { ...process.env, COLUMNS: '120', NO_COLOR: '1', ...env },
  });
  child.stdin.end(input);
  const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const status = new Promise((resolve) => child.on('close', resolve));
  const result = Promise.all([status, text(child.stdout), text(child.stderr)]);
  return Object.assign(
    result.then(([code, stdout, stderr]) => ({ code, stdout, stderr })),
    { child },
  );
}

/** A real git repository. */
export function newRepository() {
  const path = folderWith();
  const settings = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  const git = (...args) =>
    execFileSync('git', ['-C', path, ...settings, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
  git('init', '--initial-branch=main');
  function commit(subject, files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(join(path, name, '..'), { recursive: true });
      writeFileSync(join(path, name), content);
    }
    git('add', '.');
    git('commit', '-m', subject);
    return git('rev-parse', 'HEAD');
  }
  return { path, git, commit };
}
