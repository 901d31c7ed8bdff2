import type { Investigation } from '../diagnose/investigate.ts';
import type { Run } from '../evidence/run.ts';
import { InputError } from '../sources/input-error.ts';
import type { Config } from './config.ts';
import type { Cite } from './failure.ts';
import type { Failure } from './schema.ts';

/** The parts of a failure that only some users ask for. Their code is loaded only then. */
export type Addition = (investigation: Investigation) => Promise<Partial<Failure>>;

export async function knownIssuesOf(config: Config, cite: Cite): Promise<Addition> {
  const { knownIssuesSchema, matchKnownIssues } = await import('../diagnose/known-issues.ts');
  const { data: issues, error } = knownIssuesSchema.safeParse(config.data.known);
  const [problem] = error?.issues ?? [];
  if (!issues)
    throw new InputError(`${config.path}: ${['known', ...(problem?.path ?? [])].join('.')}: ${problem?.message}`);
  return async (investigation) => ({
    known: (await matchKnownIssues(issues, investigation)).map(
      ({ issue: { name, link, note }, summary, evidence }) => ({
        name,
        link,
        note,
        summary,
        evidence: evidence.map(cite),
      }),
    ),
  });
}

export async function differencesFrom(baseline: Run, cite: Cite): Promise<Addition> {
  const { compareWithBaseline } = await import('../diagnose/baseline/compare.ts');
  return async (investigation) => ({
    baseline: (await compareWithBaseline(investigation, baseline.at())).map(({ citation, ...difference }) => ({
      ...difference,
      evidence: citation && cite(citation),
    })),
  });
}
