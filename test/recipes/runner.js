// Runs the shell steps of an action or a workflow as GitHub's runner does, with no network and an empty home folder.
import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { load } from 'js-yaml';
import { folderWith } from '../support/source-files.js';

const CLI = resolve('dist/flaketrace.js');
export const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

export const readYaml = (path) => load(readFileSync(path, 'utf8'));

export const isOnPath = (program) => {
  try {
    return execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();
  } catch {
    return '';
  }
};

export const run = (command, args, options) =>
  new Promise((done) => {
    const child = execFile(command, args, options, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    );
    options.onStart?.(child);
  });

export const sealedEnv = (more) => ({
  PATH: SYSTEM_PATH,
  HOME: folderWith(),
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  ...more,
});

/** A folder of programs: shell scripts by their text, and flaketrace itself if asked for. */
export function programs({ flaketrace, ...scripts }) {
  const folder = folderWith(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/bash\n${text}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  if (flaketrace) symlinkSync(CLI, join(folder, 'flaketrace'));
  return folder;
}

/** The built package without its dependencies, which npm could only get from a registry. */
export function packageFolder(more = {}) {
  const { name, version, type, bin, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
  const folder = folderWith({ 'package/package.json': JSON.stringify({ name, version, type, bin, exports, ...more }) });
  cpSync('dist', join(folder, 'package/dist'), { recursive: true });
  return join(folder, 'package');
}

export function packageTarball() {
  const folder = dirname(packageFolder());
  execFileSync('tar', ['-czf', 'flaketrace.tgz', 'package'], { cwd: folder });
  return join(folder, 'flaketrace.tgz');
}

/** `context` holds the value of each `${{ … }}` expression. A step's `run` may hold none, as that would be an injection. */
export async function runStep(step, context, { cwd, env }) {
  if (step.run.includes('${{')) throw new Error(`An expression is pasted into the script of "${step.name}"`);
  const files = folderWith({ script: step.run, summary: '', output: '', path: '' });
  const filled = Object.entries(step.env ?? {}).map(([name, value]) => [
    name,
    context[/^\$\{\{ (.*) \}\}$/.exec(value)[1]],
  ]);
  const [script, summary, output, path] = ['script', 'summary', 'output', 'path'].map((name) => join(files, name));
  const result = await run('bash', ['--noprofile', '--norc', '-eo', 'pipefail', script], {
    cwd,
    env: {
      GITHUB_ACTIONS: 'true',
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_OUTPUT: output,
      GITHUB_PATH: path,
      ...env,
      ...Object.fromEntries(filled),
    },
  });
  const linesOf = (file) => readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return {
    ...result,
    summary: readFileSync(summary, 'utf8'),
    outputs: Object.fromEntries(linesOf(output).map((line) => line.split('='))),
    addedPaths: linesOf(path),
  };
}
