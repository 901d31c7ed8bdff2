// What `record` does for its command. test/cluster/ has what it does for clusters.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { explain } from '../../src/report/explain.ts';
import { scratch } from './scratch.js';

const CLI = join(import.meta.dirname, '../../dist/flaketrace.js');

function record(...command) {
  const output = scratch();
  const child = spawn(process.execPath, [
    CLI,
    'record',
    '-o',
    output,
    '--kubeconfig',
    join(output, 'none'),
    '--',
    ...command,
  ]);
  const read = (name) => readFileSync(join(output, name), 'utf8');
  const finish = async () => {
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { stdout, stderr, code };
  };
  return { child, output, read, finish };
}

test('passes on input, output and the exit code, and stores the output redacted', async () => {
  const { child, read, finish } = record('sh', '-c', 'cat; echo oops >&2; exit 7', 'sh', '--password=hunter2hunter2');
  // The input comes late, so that the command has to wait for it.
  await sleep(1000);
  child.stdin.end('token=hunter2hunter2\n');
  expect(await finish()).toEqual({
    code: 7,
    stdout: 'token=hunter2hunter2\n',
    stderr: expect.stringMatching(/^oops\nflaketrace: no cluster was recorded/),
  });
  expect(read('build-log.txt').split('\n').sort()).toEqual(['', 'oops', 'token=[redacted]']);
  expect(JSON.parse(read('recording.json'))).toMatchObject({ formatVersion: 1, exitCode: 7 });
  expect(read('recording.json')).not.toContain('hunter2');
});

test.each([
  ['SIGINT', 'trap "echo cleaned up; exit 3" INT; echo up; while sleep 0.05; do :; done', 3, 'up\ncleaned up\n'],
  ['SIGTERM', 'echo up; exec sleep 20', 143, 'up\n'],
])('passes on %s, and stays until the command has ended', async (signal, script, code, stdout) => {
  const { child, finish } = record('sh', '-c', script);
  await once(child.stdout, 'readable');
  child.kill(signal);
  expect(await finish()).toMatchObject({ code, stdout });
});

test('does not wait for what the command left running', async () => {
  const { stdout } = await record('sh', '-c', 'sleep 60 & echo $!').finish();
  expect(process.kill(Number(stdout))).toBe(true);
});

test('gives the command a TMPDIR of its own, and removes it', async () => {
  const { stdout } = await record('sh', '-c', 'test -d "$TMPDIR" && printf %s "$TMPDIR"').finish();
  expect([stdout, existsSync(stdout)]).toEqual([expect.stringMatching(/\/ft\w+$/), false]);
});

test('says when the command does not exist, and leaves the folder fit for the next attempt', async () => {
  const { output, finish } = record('no-such-suite');
  expect(await finish()).toMatchObject({
    code: 2,
    stderr: 'flaketrace: Cannot run no-such-suite: no such command\n',
  });
  expect(readdirSync(output)).toEqual([]);
});

// Recorded on the lab, and cut down to three kinds.
test('a recording of format version 1 opens. Never edit it: users keep theirs', async () => {
  const { failures, warnings } = await explain(join(import.meta.dirname, '../fixtures/recording-v1'));
  expect(warnings).toEqual([]);
  expect(failures[0].diagnoses[0]).toMatchObject({ code: 'container/panic', confidence: 'proven' });
});
