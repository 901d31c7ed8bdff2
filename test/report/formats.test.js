// Constructed runs whose text is hostile or secret.
import { describe, expect, test } from 'vitest';
import { renderMarkdown } from '../../src/report/formats/markdown.ts';
import { renderText } from '../../src/report/formats/text.ts';
import { cluster, failing, machine, managerLog, tree, workers } from '../support/constructed-cluster.js';
import { timedOut } from '../support/constructed-run.js';
import { explainFiles } from '../support/explain-files.js';

function runWith(text, specs = 1) {
  const [deployment, set] = workers(1);
  const stuck = machine('w-1', set, { reached: { data: 2 } });
  const { 'build-log.txt': block } = timedOut(
    `Timed out waiting for Machine Deployment ns/c-md to have 1 replicas\n${text}`,
    { steps: [[text.replaceAll('\n', ' '), 0]] },
  );
  const log = Array.from({ length: specs }, (_, index) => block.replace('[It] works', `[It] works ${index}`)).join('');
  return explainFiles({
    'build-log.txt': log,
    ...tree([cluster(), deployment, set, stuck]),
    ...managerLog('capd', [stuck.host], failing(stuck.host, text)),
  });
}

describe('text from artifacts stays text', () => {
  const hostile = [
    'x \u001b]0;title\u0007 \u001b[2J \u202e @someone #12 <img src=x> [a](https://example.com) ##[error]x ##vso[task.complete]',
    '```',
    '/close',
    '::add-mask::x',
    ...Array(60).fill('::error::y'),
  ].join('\n');

  test('in a terminal or a CI log', async () => {
    const text = renderText(await runWith(hostile), { verbose: true, width: 60 });
    expect(text).toContain('@someone');
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e|##\[|##vso\[|^\s*::/mu);
  });

  test('in an issue', async () => {
    const markdown = renderMarkdown(await runWith(hostile));
    expect(markdown).not.toMatch(/^\/|^\s*::|##\[/m);
    const outsideCode = markdown
      .replace(/^(`{4,})text\n.*?\n\1$/gms, '')
      .replace(/(?<![\\`])(`+)(?!`).+?(?<!`)\1(?!`)/g, '');
    expect(outsideCode).toContain('someone');
    expect(outsideCode).not.toMatch(/@someone|#12|(?<!\\)<img|(?<!\\)\]\(|https:\/\/|(?<!\\)`/);
  });
});

test.each([
  ['a bootstrap token', 'kubeadm join --token', 'abcdef.0123456789abcdef'],
  ['a bearer token', 'Authorization: Bearer', 'c2VjcmV0LXRva2VuLXZhbHVl'],
  ["a kubeconfig's key", 'client-key-data:', 'LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQ=='],
  [
    'a bootstrap payload',
    '"bootstrap data"=',
    Buffer.from('## template: jinja\n#cloud-config\n'.repeat(20)).toString('base64'),
  ],
  ['a password far into a long line', `${'word '.repeat(80)}password:`, 'hunter2hunter2'],
])('%s reaches no format', async (_, label, secret) => {
  const report = await runWith(`failed: ${label} ${secret} and then some`);
  const all = [JSON.stringify(report), renderText(report, { verbose: true }), renderMarkdown(report)].join();
  expect(all).toContain('[redacted]');
  expect([secret.slice(0, 14), secret.slice(-14)].filter((part) => all.includes(part))).toEqual([]);
});

test('failures that share a cause show it once', async () => {
  const report = await runWith('QuotaExceeded', 3);
  expect(report.failures.map(({ sameCauseAs }) => sameCauseAs)).toEqual([undefined, 0, 0]);
  for (const shown of [renderText(report), renderMarkdown(report)]) {
    expect(shown.match(/cloud\/quota/g)).toHaveLength(1);
    expect(shown).toContain('A suite works 2');
  }
});
