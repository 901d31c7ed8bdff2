// Every secret here is made up, and is put together from parts so that no scanner takes it for a real one.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { object, resources } from '../support/constructed-run.js';
import { filesIn } from '../support/example-runs.js';
import { folderWith } from '../support/source-files.js';
import { flaketrace, printed } from './cli.js';
import { inRunFolder, outputsOf, repliesOf } from './outputs.js';
import { plantedRun } from './planted-run.js';

// Letters alone, since a signature masks numbers, which would hide a leak from this test.
const MARK = 'zqxjvw';
const secret = (kind, length = 0) => `${MARK}${kind}`.padEnd(length, 'Kq');
const encoded = btoa(MARK.repeat(12));
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

const IN_TEXT = [
  `login failed: password: ${secret('Pair')} for ghp_${secret('Github', 36)} at https://bob:${secret('Url')}@git.test/x`,
  `join failed: --token abcdef.${MARK}0123456789 --client-secret ${secret('Flag')} Bearer ${secret('Bearer', 30)}`,
  `bad config {"apiKey":"${secret('Json')}"} eyJhbGciOiJub25l.${secret('Jwt', 20)}.abc ?sig=${secret('Signed')} ${encoded}`,
  `bad key ${pem('BEGIN')}\n${secret('Pem', 40)}\n${secret('Pem', 40)}\n${pem('END')}`,
  `refused \u001b[31mpassword\u001b[0m=${secret('Colour')} \u001b[36mtoken=\u001b[0m${secret('Colour')}`,
  `apply failed: {"kind":"Secret","stringData":{"phrase":"${secret('Manifest')}"}}`,
];

const IN_OBJECTS = resources('bootstrap', [
  object('Secret', 'e2e/db', { data: { phrase: btoa(MARK) }, stringData: { other: secret('Data') } }),
  object('KubeadmConfig', 'e2e/boot', { spec: { files: [{ path: '/etc/cloud', content: secret('File') }] } }),
  object('Pod', 'e2e/configured', {
    spec: {
      containers: [
        { name: 'app', env: [{ name: 'DB_PASSWORD', value: secret('Env') }], args: ['--token', secret('Arg')] },
      ],
    },
  }),
]);

const IN_FILES = { 'artifacts/azure.json': `{"id": "${secret('Cloud')}"}`, 'artifacts/sshkey': secret('Ssh') };

const LEAK = new RegExp(`.{0,80}(?:${MARK}|${btoa(MARK)}).{0,20}`, 'i');

test('no planted secret reaches a format, the store, an issue, the dashboard or MCP', async () => {
  const objects = Object.entries(IN_OBJECTS).map(([path, text]) => [`artifacts/${path}`, text]);
  const folder = folderWith(inRunFolder({ ...plantedRun(IN_TEXT), ...Object.fromEntries(objects), ...IN_FILES }));
  const outputs = await outputsOf(folder);
  const { replies, tools } = await repliesOf(folder);
  expect(Object.keys(replies).sort()).toEqual(tools.sort());

  const all = Object.entries({ ...outputs, ...replies });
  expect(all.flatMap(([name, text]) => LEAK.exec(text)?.map((leak) => `${name}: ${leak}`) ?? [])).toEqual([]);
  // The text around the secrets does get there.
  const quotingNothing = all.filter(([, text]) => !text.includes('redacted')).map(([name]) => name);
  expect(quotingNothing).toEqual(['ingest', 'dashboard', 'list_logs', 'list_objects', 'list_runs']);
}, 120_000);

test('a value that differs from the baseline is not shown apart from the name that makes it secret', async () => {
  const files = filesIn('examples/slow-cni-pull');
  const pod = Object.keys(files).find((path) => path.includes('Pod/kindnet'));
  const runWith = (word, mode) => {
    const env = [{ name: 'DB_PASSWORD', value: secret(word) }];
    const extra = { args: ['--token', secret(word)], env, files: [{ content: secret(word), mode }] };
    return folderWith({
      ...files,
      [pod]: files[pod].replace(/^spec:\n/m, `spec:\n  extra: ${JSON.stringify(extra)}\n`),
    });
  };
  const report = await printed('explain', runWith('New'), '--baseline', runWith('Old', '0600'), '-f', 'json');
  expect(report).not.toMatch(LEAK);
  const settings = JSON.parse(report).failures[0].baseline.filter(({ type }) => type === 'setting');
  expect(settings.map(({ baseline }) => baseline)).toEqual(['[redacted]', '[redacted]', '[redacted]', '0600']);
});

test('an error does not quote a secret', async () => {
  const builds = join(
    folderWith({ 'builds.json': `[{"started": 1, "number": "password=${secret('Error')}"}]` }),
    'builds.json',
  );
  const { code, stderr } = await flaketrace('triage', '--builds', builds, '--output', `${builds}.out`, builds);
  expect([code, stderr]).toEqual([2, expect.stringContaining('password=[redacted]')]);
});
