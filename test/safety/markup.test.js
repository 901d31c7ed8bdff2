import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { code, codeBlock, prose } from '../../src/report/formats/markdown-text.ts';
import { inert } from '../../src/report/formats/terminal.ts';
import { condition, object } from '../support/constructed-run.js';
import { holds } from '../support/properties.js';
import { folderWith } from '../support/source-files.js';
import { explained } from './cli.js';
import { inRunFolder, outputsOf } from './outputs.js';
import { plantedRun } from './planted-run.js';

const ESCAPES = '\u001b]0;title\u0007\u001b[2J\u009b2J\u202e';
const MARKUP = '</script><img src=x> ![a](//evil.test) @someone ##[error]a ##vso[task.complete]';
const TEXTS = [
  `broke ${MARKUP} ${ESCAPES}`,
  `::error::evil ${ESCAPES}\n::error::evil\r::error::evil\n/close\n\`\`\`\n${MARKUP}\n\`\`\`\`\n\` ${MARKUP}`,
];

/** What Markdown would interpret: all but fenced blocks, escaped characters, code spans and the run's own address. */
const outsideCode = (markdown) =>
  markdown
    .replace(/^ *(`{3,})\w*\n[\s\S]*?\n *\1`*$/gm, '')
    .replace(/\\.|\(https:\/\/prow[^\s)]*\)|(`+)(?!`).*?(?<!`)\1(?!`)/g, '');

// An annotation is a workflow command of our own, and an issue's title goes to stderr. Neither is rendered.
const withoutPlainText = (text) => text.replace(/^(?:::error|::warning|Title:) .*/gm, '');

const DANGERS = [
  [/text|markdown|github|ingest|dashboard/, /[^\P{Cc}\n\t]|\u202e|##(?:vso)?\[/u, String],
  [/text|markdown|github|issue|ingest|dashboard/, /^\s*::error::evil/m, String],
  [/json/, /[^\P{Cc}\n]|\u202e|##(?:vso)?\[/u, String],
  [/markdown|github/, /^\/close/m, String],
  [/markdown|github/, /<img|<\/script|\]\(\/\/evil|@someone/, (text) => outsideCode(withoutPlainText(text))],
  [/html|site/, /<img src=x|<\/script><img/, String],
];

test('escapes, HTML, Markdown and workflow commands stay text in the output of every command', async () => {
  const files = {
    ...plantedRun(TEXTS, { label: TEXTS[1] }),
    'artifacts/junit_##[error]<img src=x>\u001b[2J\n::error::evil.xml': '<testsuite><testcase',
  };
  const outputs = Object.entries(await outputsOf(folderWith(inRunFolder(files))));
  const found = DANGERS.flatMap(([names, danger, interpreted]) =>
    outputs
      .filter(([name]) => names.test(name))
      .flatMap(([name, text]) => {
        const match = danger.exec(interpreted(text));
        return match
          ? JSON.stringify(`${name}: ${match.input.slice(Math.max(0, match.index - 60), match.index + 30)}`)
          : [];
      }),
  );
  expect(found).toEqual([]);
  expect(outputs.filter(([, text]) => !text.includes('evil')).map(([name]) => name)).toEqual(['ingest', 'dashboard']);
}, 120_000);

test('a file name, an empty value or an odd blank lets no command or markup out', () => {
  expect(inert(' ::error::evil ##teamcity[a]')).toBe(': :error::evil # #teamcity[a]');
  expect(codeBlock('\u00a0::error::evil')).not.toContain('::error');
  expect(outsideCode(`${code('')} to ${code('`` <img>')}`)).not.toContain('<img');
});

test("an object's name stays one word in a command", async () => {
  const name = "web'; echo $(id) #";
  const status = { conditions: [condition('Available', false, 0, 'MinimumReplicasUnavailable')] };
  const deployment = object('Deployment', 'e2e/web', {
    apiVersion: 'apps/v1',
    spec: { paused: true, replicas: 1 },
    status,
  });
  const folder = folderWith({
    'web.json': JSON.stringify({ ...deployment, metadata: { ...deployment.metadata, name } }),
  });
  const [, words] = /kubectl (.*)/.exec((await explained(folder)).failures[0].diagnoses[0].fix);
  expect(execFileSync('sh', ['-c', `printf '%s|' ${words}`]).toString()).toBe(
    `rollout|resume|deployment/${name}|-n|e2e|`,
  );
});

test('whatever pieces a text is made of, it stays text', () => {
  const signs = ['#', '[', ':', '`', '\\', '\n', '\r', ' ', '\u00a0', '\u001b', '\u001b[m', '\u202e', '\0'];
  holds(fc.array(fc.constantFrom(...signs, '::error', '<img', '@someone', '/close'), { maxLength: 12 }), (pieces) => {
    const text = pieces.join('');
    const markdown = [prose(text), code(text), codeBlock(text)].join('\n\n');
    expect(`${inert(text)}\n${markdown}`).not.toMatch(/[^\P{Cc}\n\t]|\u202e|##\[|^\s*::/mu);
    expect(markdown).not.toMatch(/^\/close/m);
    expect(outsideCode(markdown)).not.toMatch(/<img|@someone/);
  });
});
