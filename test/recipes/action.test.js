import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../support/source-files.js';
import {
  isOnPath,
  packageFolder,
  packageTarball,
  programs,
  readYaml,
  runStep,
  SYSTEM_PATH,
  sealedEnv,
} from './runner.js';

const action = readYaml('action.yml');
const [explainStep, , linkStep] = action.runs.steps;
const FAILED = resolve('examples/slow-cni-pull');

function explain(inputs, env = { PATH: `${programs({ flaketrace: true })}:${SYSTEM_PATH}` }, cwd = folderWith()) {
  const context = Object.entries(action.inputs).map(([name, input]) => [
    `inputs.${name}`,
    inputs[name] ?? input.default,
  ]);
  return runStep(explainStep, Object.fromEntries(context), {
    cwd,
    env: sealedEnv({ RUNNER_TEMP: folderWith(), ...env }),
  });
}

describe('the action', () => {
  test('writes the summary, an annotation and the page, and nothing in the workspace', async () => {
    const workspace = folderWith();
    const { status, stdout, summary, outputs } = await explain({ path: FAILED }, undefined, workspace);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^::error title=When upgrading.*::Cause: image\/slow-pull \(proven\)\. .*%0AFix: .*\n$/);
    expect(summary).toContain('**Cause:** `image/slow-pull`');
    expect(readFileSync(outputs.page, 'utf8')).toContain('kindest/kindnetd');
    expect(readdirSync(workspace)).toEqual([]);
  });

  test('has no annotation and no page for a passing run', async () => {
    const result = await explain({ path: resolve('examples/passing') });
    expect(result).toMatchObject({ status: 0, stdout: '', summary: 'No failures: 5 passed.\n' });
    expect(result.outputs).toEqual({});
  });

  test('installs a tarball', async () => {
    const { summary } = await explain({ path: FAILED, package: packageTarball() }, {});
    expect(summary).toContain('image/slow-pull');
  });

  test('builds its own source when nothing is installed', async () => {
    const source = packageFolder({ scripts: { build: 'mv unbuilt dist' } });
    execFileSync('mv', ['dist', 'unbuilt'], { cwd: source });
    execFileSync('npm', ['install', '--package-lock-only'], { cwd: source, env: sealedEnv() });
    const { summary } = await explain({ path: FAILED }, { GITHUB_ACTION_PATH: source });
    expect(summary).toContain('image/slow-pull');
  });

  test.each([
    ['artifacts that are missing', () => explain({})],
    ['a path that reads as shell code', () => explain({ path: '"; exit 7; $(exit 7)' })],
    ['a config that is missing', () => explain({ path: FAILED, config: 'no such.yaml' })],
    ['a package that is missing', () => explain({ path: FAILED, package: './missing.tgz' })],
    ['a time limit that is no number', () => explain({ path: FAILED, 'timeout-seconds': 'soon' })],
    [
      'a hang',
      () =>
        explain(
          { package: 'x', 'timeout-seconds': '0.3' },
          { PATH: `${programs({ npm: 'sleep 60' })}:${SYSTEM_PATH}` },
        ),
    ],
  ])('only warns of %s', async (_, start) => {
    const { status, stdout, outputs } = await start();
    expect([status, outputs]).toEqual([0, {}]);
    expect(stdout).toMatch(/^::warning title=flaketrace::It could not explain this run \(exit code [1-9]/m);
  });

  test('links to the uploaded page', async () => {
    const context = { 'steps.upload.outputs.artifact-url': 'https://ci.example/artifacts/1' };
    expect((await runStep(linkStep, context, { env: sealedEnv() })).summary).toContain(
      '(https://ci.example/artifacts/1)',
    );
  });

  test('lets no step fail the job', () => {
    expect(action.runs.steps.map((step) => step['continue-on-error'])).toEqual([true, true, true]);
  });
});

describe.skipIf(!isOnPath('actionlint') || !isOnPath('shellcheck'))('linters', () => {
  const lint = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });

  test('pass the recipes', () => {
    expect(lint('actionlint', 'docs/recipes/e2e-workflow.yml', 'docs/recipes/dashboard-workflow.yml')).toBe('');
    expect(lint('shellcheck', 'docs/recipes/prow-wrapper.sh', 'docs/recipes/ginkgo-record.sh')).toBe('');
  });

  test("pass the action's steps, which actionlint reads only in a workflow", () => {
    const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
    const jobs = { action: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } };
    const file = join(folderWith(), 'action.yml');
    writeFileSync(file, dump({ on: { workflow_call: { inputs } }, jobs }));
    expect(lint('actionlint', file)).toBe('');
  });
});
