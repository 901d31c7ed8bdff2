import type { Evidence } from '../../evidence/evidence.ts';
import { Resource } from '../../evidence/objects/resource.ts';
import { componentVersions } from '../../evidence/versions.ts';
import type { Investigation } from '../investigate.ts';
import { chainObjects } from '../investigate.ts';
import type { Difference } from './difference.ts';
import { newMessages } from './new-messages.ts';
import { differentSettings } from './settings.ts';
import { slowerSteps } from './slower-steps.ts';

async function differentVersions(current: Evidence, baseline: Evidence): Promise<Difference[]> {
  const before = new Map((await componentVersions(baseline)).map(({ name, version }) => [name, version]));
  return (await componentVersions(current)).flatMap(({ name, version, type, citation }) =>
    (before.get(name) ?? version) === version
      ? []
      : [{ type, text: name, baseline: before.get(name), current: version, citation }],
  );
}

/** What sets a failure apart from a passing run: the place to start when no rule knows the cause. */
export async function compareWithBaseline(investigation: Investigation, baseline: Evidence): Promise<Difference[]> {
  const { attempt, window, evidence } = investigation;
  const passed = baseline.tests.filter(({ status }) => status === 'passed');
  const twin =
    attempt &&
    (attempt.test.name === null && passed.length === 1
      ? passed[0]
      : passed.find(({ name }) => name === attempt.test.name));
  const chain = chainObjects(investigation);
  const settings = await Promise.all(
    chain.filter((one) => one instanceof Resource).map((one) => differentSettings(one, baseline.objects)),
  );
  return [
    ...(attempt && twin ? slowerSteps(attempt, twin) : []),
    ...(await differentVersions(evidence, baseline)),
    ...settings.flat(),
    ...(await newMessages(chain, window, evidence.logs, baseline.logs)),
  ];
}
