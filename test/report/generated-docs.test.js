// These files are made from the code. `npx vitest run --project unit generated-docs --update` rewrites them.
import { expect, test } from 'vitest';
import { z } from 'zod';
import { catalogue } from '../../src/diagnose/rules/rules.ts';
import { renderCausesMarkdown } from '../../src/report/formats/causes.ts';
import { reportSchema } from '../../src/report/schema.ts';

const INTRODUCTION = `# Causes

Every cause that \`explain\` can name. This page is generated from the rules, as \`flaketrace causes\` is.

A diagnosis names the deepest cause that the evidence supports: a webhook that is down because its image is missing is
\`image/not-found\`.

`;

test("the manual's catalogue is the rules' own", async () => {
  await expect(INTRODUCTION + renderCausesMarkdown(catalogue())).toMatchFileSnapshot('../../docs/causes.md');
});

test("the published schema is the report's", async () => {
  // As an input schema it allows further fields, which later releases may add.
  const schema = z.toJSONSchema(reportSchema, { io: 'input', reused: 'ref' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../docs/report.schema.json');
});
