// The recipes run for real. The suites, Ginkgo and the download server are stand-ins.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/source-files.js';
import { serve } from '../support/stand-ins/serve.js';
import { isOnPath, packageTarball, programs, readYaml, run, runStep, SYSTEM_PATH, sealedEnv } from './runner.js';

const COPY_ARTIFACTS = `cp -R '${resolve('examples/slow-cni-pull/artifacts')}/.' "$ARTIFACTS"`;

async function serving(handle) {
  const server = await serve(handle);
  onTestFinished(() => server.close());
  return server;
}

describe('the Prow wrapper', () => {
  async function wrap(script, env, onStart) {
    const ARTIFACTS = folderWith();
    const options = { env: sealedEnv({ ARTIFACTS, ...env }), onStart };
    const result = await run(resolve('docs/recipes/prow-wrapper.sh'), ['bash', '-c', script], options);
    return { ...result, hasPage: existsSync(join(ARTIFACTS, 'flaketrace.html')) };
  }

  /** An image with no Node.js, and a server with an archive whose programs lead to this machine's. */
  async function withoutNode() {
    const PATH = folderWith();
    for (const name of 'bash sh cp curl env gzip mktemp mv rm sha256sum tar timeout'.split(' '))
      symlinkSync(isOnPath(name), join(PATH, name));
    const folder = folderWith({ 'node/bin/.keep': '' });
    symlinkSync(process.execPath, join(folder, 'node/bin/node'));
    symlinkSync(isOnPath('npm'), join(folder, 'node/bin/npm'));
    const body = execFileSync('tar', ['-cz', 'node'], { cwd: folder });
    const { origin } = await serving(() => ({ body }));
    return {
      PATH,
      NODE_ARCHIVE: `${origin}/node.tar.gz`,
      NODE_SHA256: createHash('sha256').update(body).digest('hex'),
    };
  }

  test('gets Node.js and flaketrace, explains, and keeps the exit code', async () => {
    const result = await wrap(`${COPY_ARTIFACTS}; exit 3`, {
      ...(await withoutNode()),
      FLAKETRACE_PACKAGE: packageTarball(),
    });
    expect(result).toMatchObject({ status: 3, hasPage: true, stdout: expect.stringContaining('image/slow-pull') });
  });

  test('runs nothing from an archive with another checksum', async () => {
    const result = await wrap('exit 3', { ...(await withoutNode()), NODE_SHA256: '0'.repeat(64) });
    expect(result).toMatchObject({
      status: 3,
      hasPage: false,
      stderr: expect.stringMatching(/did NOT match[\s\S]*could not explain/),
    });
  });

  test('does nothing after a pass', async () => {
    expect(await wrap('true')).toEqual({ status: 0, stdout: '', stderr: '', hasPage: false });
  });

  test("passes on Prow's interrupt, and explains what the suite then leaves", async () => {
    const suite = `stop() { ${COPY_ARTIFACTS}; exit 5; }; trap stop INT; echo started; while :; do sleep 0.1; done`;
    const interrupt = (child) => child.stdout.once('data', () => setTimeout(() => child.kill('SIGINT'), 200));
    const result = await wrap(suite, { PATH: `${programs({ flaketrace: true })}:${SYSTEM_PATH}` }, interrupt);
    expect(result).toMatchObject({ status: 5, hasPage: true });
  });
});

test('the Ginkgo recipe records, explains and keeps the exit code', async () => {
  const [ARTIFACTS, cluster] = [folderWith(), await serving(() => undefined)];
  const kubeconfig = {
    clusters: [{ name: 'c', cluster: { server: cluster.origin, 'insecure-skip-tls-verify': true } }],
    users: [{ name: 'u', user: {} }],
    contexts: [{ name: 'c', context: { cluster: 'c', user: 'u' } }],
    'current-context': 'c',
  };
  const env = sealedEnv({
    ARTIFACTS,
    KUBECONFIG: join(folderWith({ config: JSON.stringify(kubeconfig) }), 'config'),
    PATH: `${programs({ flaketrace: true, ginkgo: `echo "$@"; ${COPY_ARTIFACTS}; exit 1` })}:${SYSTEM_PATH}`,
  });
  const { status, stdout } = await run(resolve('docs/recipes/ginkgo-record.sh'), ['./test/e2e'], { env });
  expect(status).toBe(1);
  expect(stdout).toMatch(/--junit-report \S+ \.\/test\/e2e\n[\s\S]*image\/slow-pull/);
  expect(readdirSync(ARTIFACTS)).toEqual(expect.arrayContaining(['recording', 'flaketrace.html']));
});

test('the dashboard workflow keeps its store from one run to the next', { timeout: 120_000 }, async () => {
  const steps = readYaml('docs/recipes/dashboard-workflow.yml').jobs.publish.steps.filter((step) => step.run);
  const git = (...args) => execFileSync('git', args, { env: sealedEnv(), stdio: 'pipe' });
  const origin = folderWith();
  git('init', origin);
  git('-C', origin, '-c', 'user.name=test', '-c', 'user.email=', 'commit', '--allow-empty', '-m', 'Start');

  async function runWorkflow(example) {
    const [cwd, RUNNER_TEMP, jobs] = [folderWith(), folderWith(), folderWith()];
    git('clone', origin, cwd);
    cpSync(`examples/${example}`, join(jobs, example), { recursive: true });
    writeFileSync(join(jobs, example, 'started.json'), JSON.stringify({ timestamp: Math.floor(Date.now() / 1000) }));
    // This package leads to the build here, whose dependencies are installed.
    const { name, version, bin } = JSON.parse(readFileSync('package.json', 'utf8'));
    const linked = folderWith({
      'package.json': JSON.stringify({ name, version, bin }),
      'dist/flaketrace.js': `#!/bin/sh\nexec node '${resolve('dist/flaketrace.js')}' "$@"\n`,
    });
    const context = { 'vars.FLAKETRACE_PACKAGE': linked, 'vars.FLAKETRACE_JOBS': jobs, 'github.token': '' };
    const env = sealedEnv({ RUNNER_TEMP });
    for (const step of steps) {
      const { status, stderr, addedPaths } = await runStep(step, context, { cwd, env });
      expect(status, `${step.name}: ${stderr}`).toBe(0);
      env.PATH = [...addedPaths, env.PATH].join(':');
    }
    return readFileSync(join(RUNNER_TEMP, 'site/index.html'), 'utf8');
  }

  expect(await runWorkflow('slow-cni-pull')).not.toContain('node/runtime-down');
  const second = await runWorkflow('runtime-down');
  expect(second).toContain('image/slow-pull');
  expect(second).toContain('node/runtime-down');
});
