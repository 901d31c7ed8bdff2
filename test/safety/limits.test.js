// Each limit of docs/limits.md, passed by one constructed file inside an example run.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readText } from '../../src/sources/text.ts';
import { times } from '../history/support/prow-runs.js';
import { filesIn } from '../support/example-runs.js';
import { folderWith, tarOf } from '../support/source-files.js';
import { zipOf } from '../support/zip.js';
import { explained, flaketrace } from './cli.js';

const RUN = filesIn('examples/slow-cni-pull');
// The diagnosis reads every Machine and this Node's logs.
const MACHINE = 'artifacts/clusters/bootstrap/resources/k8s-upgrade-08pw1m/Machine/extra.yaml';
const LOG = 'artifacts/clusters/k8s-upgrade-c83g22/machines/k8s-upgrade-c83g22-tx2q9-mljv8/containerd.log';
const OWNER = '{kind: KubeadmControlPlane, name: k8s-upgrade-c83g22-tx2q9}';
const HEAD = `apiVersion: cluster.x-k8s.io/v1beta2\nkind: Machine\nmetadata: {name: extra, ownerReferences: [${OWNER}]}\n`;

const nested = (open, close) => open.repeat(200_000) + close.repeat(200_000);
const laughs = (levels, width) =>
  times(levels, (n) => `a${n + 1}: &a${n + 1} [${times(width, () => `*a${n}`)}]\n`).join('');

/** Gzip members may follow one another, so 4 GB take no time to pack. */
function bomb(start) {
  const member = gzipSync(Buffer.alloc(8e6, 'a'));
  return Buffer.concat([gzipSync(start), ...times(500, () => member)]);
}

/** Only the directory's end, in its 64-bit form: the count is refused before any entry is read. */
function zipClaimingFiles(count) {
  const zip = Buffer.concat([zipOf({ a: '' }).subarray(0, 31), Buffer.alloc(56 + 20), Buffer.alloc(22, 0xff)]);
  zip.writeUInt32LE(0x06064b50, 31);
  zip.writeBigUInt64LE(BigInt(count), 31 + 32);
  zip.writeUInt32LE(0x07064b50, 87);
  zip.writeBigUInt64LE(31n, 87 + 8);
  zip.fill(0, 107, 115).writeUInt32LE(0x06054b50, 107);
  zip.writeUInt16LE(0, 127);
  return zip;
}

function zipClaimingBytes(size) {
  const zip = zipOf({ a: 'a'.repeat(1000) });
  zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
  return zip;
}

async function warningsOf(folder) {
  const { failures, warnings } = await explained(folder);
  expect(failures[0].diagnoses[0]).toMatchObject({ code: 'image/slow-pull', confidence: 'proven' });
  return warnings;
}

test.each([
  ['YAML nesting', MACHINE, () => `${HEAD}spec: ${nested('[', ']')}\n`, /100/],
  [
    'JSON nesting',
    MACHINE,
    () => `{"kind":"Machine","metadata":{"name":"extra"},"spec":${nested('[', ']')}}`,
    /100 deep/,
  ],
  ['YAML aliases', MACHINE, () => `${HEAD}a0: &a0 [x]\n${laughs(20, 9)}`, /alias/],
  ['what few YAML aliases expand to', MACHINE, () => `${HEAD}a0: &a0 [x]\n${laughs(45, 2)}`, /alias/],
  ['a YAML alias of itself', MACHINE, () => `${HEAD}items: &a [*a]\n`, /alias/],
  ['the expansion of a zip', 'bomb.zip', () => zipClaimingBytes(4e9), /500 times/],
  ['the expansion of a tar', 'bomb.tar', () => tarOf({ a: { size: 40e9 } }), /32 GB/],
  ['the expansion of a gzip file', 'artifacts/junit_extra.xml.gz', () => bomb('<testsuites>'), /500 times/],
  [
    'lines of test output',
    'artifacts/junit_extra.xml',
    () => `<testsuite><testcase><failure>${'a\n'.repeat(5e6)}`,
    /2,000,000 lines/,
  ],
  ['elements of JUnit', 'artifacts/junit_extra.xml', () => '<testsuite>'.repeat(3e6), /2,000,000 lines/],
  [
    'lines of kubectl describe',
    'describe.txt',
    () => `Name:  a\nNamespace:  b\n${'  a:\n'.repeat(3e6)}`,
    /2,000,000 lines/,
  ],
  ['specs of a Ginkgo report', 'report.json', () => `[{"SpecReports":[${'{},'.repeat(3e6)}{}]}]`, /2,000,000 lines/],
  ['values in JSON', MACHINE, () => `{"kind":"Machine","spec":[${'{},'.repeat(2e7)}{}]}`, /25,000,000/],
  ['the length of a path', 'long.zip', () => zipOf({ ['a'.repeat(5000)]: 'a' }), /4096 characters/],
  ['archives within archives', 'a.zip', () => times(5, String).reduce((inner) => zipOf({ 'a.zip': inner }), 'x'), /3/],
  ['files in an archive', 'many.zip', () => zipClaimingFiles(1_000_001), /1,000,000 files/],
])('%s: that file is refused, and the rest is explained', async (_, path, content, reason) => {
  expect(await warningsOf(folderWith({ ...RUN, [path]: content() }))).toEqual([
    { path: expect.stringContaining(path), message: expect.stringMatching(reason) },
  ]);
});

test('archives within an archive share its limit of expansion', async () => {
  const inner = Object.fromEntries(times(50, (n) => [`${n}.zip`, zipClaimingBytes(60e6)]));
  const warnings = await warningsOf(folderWith({ ...RUN, 'outer.zip': zipOf(inner) }));
  expect(warnings.filter(({ message }) => message.includes('500 times'))).toHaveLength(49);
});

test('the files that one run reads whole share a limit, and a refused one does not count', async () => {
  const chunk = Buffer.from('\n'.repeat(5e6));
  const source = {
    name: 'run',
    paths: ['a', 'b', 'c'],
    warnings: [],
    read: (path) => Readable.from(times(path === 'c' ? 1 : 4, () => chunk)),
  };
  expect(await readText(source, 'a')).toHaveLength(20e6);
  await expect(readText(source, 'b')).rejects.toThrow('25,000,000 lines');
  expect(await readText(source, 'c')).toHaveLength(5e6);
  expect(await readText(source, 'a')).toHaveLength(20e6);
});

test.each(['--builds', '--previous', '--owners'])('triage refuses a file too large for %s', async (flag) => {
  const folder = folderWith({ 'large.json': '[', 'builds.json': '[]', 'tests.jsonl': '' });
  const [large, builds, tests, output] = ['large.json', 'builds.json', 'tests.jsonl', 'out.json'].map((name) =>
    join(folder, name),
  );
  truncateSync(large, 600e6);
  const { code, stderr } = await flaketrace('triage', '--builds', builds, flag, large, '--output', output, tests);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^.*large.json.*500 MB.*\n$/)]);
});

test('a message of millions of entities is read within the caps', async () => {
  const junit = `<testsuite><testcase name="a"><failure>${'&amp;'.repeat(5e6)}</failure></testcase></testsuite>`;
  expect((await explained(folderWith({ 'junit.xml': junit }))).tests.failed).toBe(1);
}, 30_000);

test('a report holds only the start of a huge message', async () => {
  const junit = `<testsuite><testcase name="a"><failure>${'word '.repeat(1e6)}</failure></testcase></testsuite>`;
  const [{ message }] = (await explained(folderWith({ 'junit.xml': junit }))).failures;
  expect([message.length < 2e6, message.slice(0, 5), message.at(-1)]).toEqual([true, 'word ', '…']);
}, 30_000);

test.each([
  [
    'aliases',
    `a0: &a0 [x]\n${laughs(45, 2)}groups: [{ids: *a45}]`,
    (file) => ['explain', 'examples/passing', '--config', file],
  ],
  [
    '100 deep',
    `[{"path":${nested('[', ']')}}]`,
    (file) => ['triage', '--builds', file, '--output', `${file}.out`, file],
  ],
])("a config and triage's input are held to the limit on %s", async (reason, content, command) => {
  const { code, stderr } = await flaketrace(...command(join(folderWith({ file: content }), 'file')));
  expect([code, stderr.trimEnd().split('\n')]).toEqual([2, [expect.stringContaining(reason)]]);
});

test('thousands of failed tests, and a tag with a million attributes, are read within the caps', async () => {
  const cases = times(6000, (n) => `<testcase name="t${n}"><failure>a</failure></testcase>`).join('');
  const folder = folderWith({ 'junit.xml': `<testsuite><a ${'a="" '.repeat(4e6)}/>${cases}</testsuite>` });
  expect((await flaketrace('explain', folder)).stdout).toContain('6000 failed');
}, 30_000);

test('a file too large to parse is refused unread', async () => {
  const folder = folderWith({ ...RUN, [MACHINE]: HEAD + '# filling\n'.repeat(10_000) });
  truncateSync(join(folder, MACHINE), 501e6);
  expect(await warningsOf(folder)).toEqual([{ path: MACHINE, message: expect.stringContaining('500 MB') }]);
});

test('a log line larger than the memory cap is passed over', async () => {
  const folder = folderWith({ ...RUN, [LOG]: `${RUN[LOG]}${'PullImage '.repeat(200_000)}` });
  truncateSync(join(folder, LOG), 300e6);
  await warningsOf(folder);
});

test('JUnit may nest to any depth', async () => {
  const junit = `<testsuites>${nested('<testsuite>', '</testsuite>')}</testsuites>`;
  expect(await warningsOf(folderWith({ ...RUN, 'artifacts/junit_extra.xml': junit }))).toEqual([]);
});

test('too many files in no known layout are left out', async () => {
  const loose = Object.fromEntries(times(5010, (n) => [`loose/${n}.txt`, 'text\n']));
  const folder = folderWith({ ...RUN, 'loose.zip': zipOf(loose, { level: 0 }) });
  expect(await warningsOf(folder)).toMatchObject([{ message: expect.stringContaining('over 5000 files') }]);
});

test.each([
  ['many.zip', () => zipClaimingFiles(1_000_001), '1,000,000 files'],
  ['junit.xml.gz', () => bomb('<testsuites>'), '500 times'],
])('%s, given as the source, is refused in one line', async (name, content, reason) => {
  const { code, stdout, stderr } = await flaketrace('explain', join(folderWith({ [name]: content() }), name));
  expect([code, stdout, stderr.trimEnd().split('\n')]).toEqual([2, '', [expect.stringMatching(`${name}.*${reason}`)]]);
});
