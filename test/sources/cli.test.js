import { execFile } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { tarOf } from '../support/source-files.js';
import { forTest } from '../support/stand-ins/for-test.js';
import { startGcs } from '../support/stand-ins/gcs.js';
import { zipOf } from '../support/zip.js';

// Constructed.
const JUNIT = `<testsuite name="e2e"><testcase name="logs in">
<failure message="refused password=swordfish">refused password=swordfish</failure></testcase></testsuite>`;

function explain(source, { input = '', env = {} }) {
  return new Promise((resolve) => {
    const args = ['dist/flaketrace.js', 'explain', source, '--format', 'json'];
    const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
    execFile(process.execPath, args, { env }, done).stdin.end(input);
  });
}

const FAILURE = { test: expect.stringContaining('logs in'), message: 'refused password=[redacted]' };

test.each([
  ['text', JUNIT],
  ['UTF-16', Buffer.from(`\ufeff${JUNIT}`, 'utf16le')],
  ['a zip', zipOf({ 'junit.xml': JUNIT })],
  ['a tar.gz', gzipSync(tarOf({ 'junit.xml': JUNIT }))],
])('explain reads %s from stdin', async (_, input) => {
  expect(JSON.parse((await explain('-', { input })).stdout).failures).toMatchObject([FAILURE]);
});

test('explain reads a link, and ends with one line and code 2 on a bad one', async () => {
  const { addRun, env } = await forTest(startGcs());
  const url = addRun('logs/e2e/7', { files: { 'artifacts/junit.xml': JUNIT } });
  const { stdout } = await explain(url, { env });
  expect(JSON.parse(stdout)).toMatchObject({ run: { job: 'e2e', id: '7' }, failures: [FAILURE] });
  expect(stdout).not.toContain('swordfish');
  expect(await explain(`${url}0`, { env })).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^.*nothing at.*\n$/),
  });
});
