// The report's contract. Only the types are imported at run time; docs/report.schema.json is generated from this.
import { z } from 'zod';

const time = z.iso.datetime().describe('UTC');

const citation = z.object({
  path: z.string().describe('Relative to the source; `-` for standard input'),
  line: z.int().min(1),
  quote: z.string().describe("The file's own text from that line on, with … for a cut and [redacted] for a secret"),
  url: z.string().optional(),
});

const objectRef = z.object({
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  group: z.string().optional(),
  cluster: z.string().optional(),
});

const link = z.object({
  claim: z.string(),
  inferred: z.boolean(),
  about: objectRef.optional(),
  evidence: z.array(citation),
});

const diagnosis = z.object({
  code: z.string(),
  confidence: z
    .enum(['proven', 'likely', 'possible'])
    .describe('proven: every link is cited. likely: some are inferred. possible: a lead only'),
  summary: z.string(),
  topic: z.string().optional().describe('What the cause is about, free of generated names'),
  fix: z.string(),
  avoid: z.array(z.string()),
  culprit: objectRef.optional(),
  affected: z.array(objectRef).describe('What suffered, most direct first'),
  chain: z.array(link),
});

const moment = z.object({
  at: time,
  until: time.optional(),
  type: z.enum(['step', 'wait', 'object', 'condition', 'pull', 'restart', 'event', 'cause']),
  about: objectRef.optional(),
  text: z.string(),
  decisive: z.boolean().optional().describe('The step that took the time'),
  evidence: citation.optional(),
});

const graph = z.object({
  nodes: z.array(objectRef.extend({ id: z.string(), state: z.enum(['culprit', 'affected', 'healthy', 'unhealthy']) })),
  edges: z.array(z.object({ from: z.string(), to: z.string() })),
});

const fieldChange = z.object({
  object: objectRef,
  field: z.string(),
  from: z.string().optional(),
  to: z.string().optional(),
  manager: z.string().optional(),
  at: time.optional(),
  evidence: citation.optional(),
});

const knownIssue = z.object({
  name: z.string().optional(),
  link: z.string().optional(),
  note: z.string().optional(),
  summary: z.string().describe('Such as "fixed in v1.8.1, this run has v1.8.0"'),
  evidence: z.array(citation),
});

const baselineDifference = z.object({
  type: z.enum(['slower-step', 'image', 'version', 'setting', 'new-log-message']),
  text: z.string(),
  baseline: z.string().optional(),
  current: z.string().optional(),
  evidence: citation.optional(),
});

const failure = z.object({
  test: z.string().nullable().describe('Null for a job that died before any test, a bare dump or a nameless paste'),
  message: z.string(),
  headline: z.string().describe('The one line of the message that says most'),
  status: z.enum(['failed', 'flaked', 'interrupted']),
  folder: z.string().optional().describe('Where the source holds several jobs: the folder of the one that failed so'),
  phase: z.string().optional().describe('The Ginkgo node, such as It or AfterEach'),
  location: z.string().optional(),
  failedAt: time.optional(),
  wait: z.object({ from: time.optional(), seconds: z.number(), step: z.string().optional() }).optional(),
  question: z.string().optional().describe('What the wait really checks'),
  notes: z.array(z.string()),
  pace: z.enum(['slow', 'stuck', 'unknown']).describe('slow: it was advancing. stuck: no progress during the wait'),
  paceReason: z.string().optional(),
  diagnoses: z.array(diagnosis).describe('Best first'),
  trail: z.array(link).describe('With no diagnosis: the links that could be proven'),
  sameCauseAs: z.int().optional().describe('The index of an earlier failure that has the same cause'),
  missing: z.array(z.string()).describe('Evidence that would decide more, and how to collect it'),
  laterFailures: z.array(z.object({ phase: z.string().optional(), headline: z.string() })),
  timeline: z.array(moment),
  graph: graph.optional(),
  changes: z.array(fieldChange).optional().describe('For a stability check: what changed, in order'),
  known: z.array(knownIssue).optional(),
  baseline: z.array(baselineDifference).optional(),
  history: z.object({ group: z.string(), summary: z.string() }).optional(),
});

export const reportSchema = z.object({
  schemaVersion: z.literal(1),
  source: z.string(),
  outcome: z
    .enum(['failed', 'passed', 'no-results'])
    .describe('no-results: no test output was found, and nothing in the artifacts is wrong'),
  note: z
    .string()
    .optional()
    .describe('For a source that has no tests by nature, such as a live cluster: what was found'),
  run: z.object({
    system: z.enum(['prow', 'github', 'azure']).optional(),
    job: z.string().optional(),
    id: z.string().optional(),
    attempt: z.int().optional(),
    url: z.string().optional(),
    repository: z.string().optional(),
    branch: z.string().optional(),
    commit: z.string().optional(),
    baseCommit: z.string().optional().describe('What a pull request was merged into'),
    pullRequest: z.string().optional(),
    startedAt: time.optional(),
    finishedAt: time.optional(),
    result: z.enum(['passed', 'failed', 'aborted', 'running']).optional(),
  }),
  tests: z.object({ passed: z.int(), failed: z.int(), skipped: z.int(), flaked: z.int() }),
  failures: z.array(failure).describe('The first real failure first, and interrupted bystanders last'),
  flakes: z.array(failure).describe('Failed attempts of tests that passed on retry'),
  warnings: z.array(z.object({ path: z.string(), message: z.string() })),
});

export type Report = z.infer<typeof reportSchema>;
export type Failure = z.infer<typeof failure>;
export type Diagnosis = z.infer<typeof diagnosis>;
export type ChainLink = z.infer<typeof link>;
export type Moment = z.infer<typeof moment>;
export type ReportCitation = z.infer<typeof citation>;
