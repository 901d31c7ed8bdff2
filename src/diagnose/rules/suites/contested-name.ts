import type { Citation } from '../../../formats/citation.ts';
import { citeLine, focused } from '../../../formats/citation.ts';
import { parseGomega } from '../../../formats/tests/gomega.ts';
import type { Step, TestResult } from '../../../formats/tests/test-result.ts';
import { testCleanup, testCollision } from '../../causes/test.ts';
import { withoutVolatileParts } from '../../classify/volatile.ts';
import { namespacesIn } from '../../expectations/mentions.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

/** Each gives `name`, and `resource` where it is one of Kubernetes'. */
const TAKEN = [
  /(?<resource>[a-z][\w.-]{0,200}) \\*"(?<name>[^"\\\s]+)\\*" already exists/,
  /in (?<resource>namespace) (?<name>\S+) because it is being terminated/,
  /container name \\*"\/?(?<name>[^"\\\s]+)\\*" is already in use/,
  /already exist for a cluster with the name \\*"(?<name>[^"\\\s]+)/,
  /:(?<name>\d{2,5})(?:: bind: address already in use| failed: port is already allocated)/,
  /(?<name>\d{5}): provided port is already allocated/,
];
const CLUSTER_SCOPED =
  /^(?:namespace|cluster(?!s\b|classes|resourceset)|nodes|persistentvolumes$|customresourcedef|\w+webhookconf|(?:storage|priority|runtime|ingress|gateway)classes|apiservices)/;

type Other = { test: TestResult; step: Step; span?: Span };

function spanOf({ startedAt, durationMs, steps, failures }: TestResult): Span | undefined {
  const times = [...steps, ...failures].flatMap(({ at }) => at ?? []);
  const from = startedAt ?? times[0];
  return from === undefined ? undefined : { from, to: Math.max(from + (durationMs ?? 0), times.at(-1) ?? 0) };
}

/** Other tests whose steps use the name. A namespaced name is contested only within one namespace. */
function othersUsing(name: string, resource: string | undefined, own: TestResult, all: readonly TestResult[]): Other[] {
  const escaped = name.replace(/[^\w-]/g, '\\$&');
  // A plain word counts only where it is set off as a name.
  const mention = new RegExp(/[\d-]/.test(name) ? `(?<![\\w.-])${escaped}(?![\\w-])` : `["/]${escaped}(?![\\w-])`);
  const namespacesOf = ({ steps }: TestResult): string[] => namespacesIn(steps.map(({ text }) => text));
  const namespaces = resource && !CLUSTER_SCOPED.test(resource) ? namespacesOf(own) : undefined;
  return all.flatMap((test) => {
    const isRelative = `${test.name}/`.startsWith(`${own.name}/`) || own.name?.startsWith(`${test.name}/`);
    const step = isRelative ? undefined : test.steps.find(({ text }) => mention.test(text));
    if (!step || (namespaces && !namespacesOf(test).some((used) => namespaces.includes(used)))) return [];
    return [{ test, step, span: spanOf(test) }];
  });
}

function otherLink({ test, step }: Other, name: string, when: string): Link {
  const citation: Citation = focused(step.citation, name);
  return { claim: `"${gist(test.name ?? '', /^/, 100)}" used it ${when}`, evidence: [citation], inferred: true };
}

/** A name or port was taken. By a test that ran alongside, that is a collision; by an earlier one, a leftover. */
export const contestedName = defineRule({
  name: 'contested-name',
  answers: ['failure'],
  causes: [testCollision, testCleanup],
  async apply({ test, failure, window }, { tests }): Promise<Finding | undefined> {
    const { error, matcher } = parseGomega(failure.message);
    const text = (error ?? (matcher ? '' : failure.message)).slice(0, 20_000);
    const pattern = TAKEN.find((one) => one.test(text));
    const { name, resource } = pattern?.exec(text)?.groups ?? {};
    const citation = pattern && citeLine(failure.lines, pattern);
    if (!name || !citation) return undefined;
    const what = /^\d+$/.test(name) ? `Port ${name}` : `The name ${name}`;
    const taken: Link = { claim: `${what} was taken`, evidence: [citation] };
    const topic = withoutVolatileParts(`${resource ?? 'name'} ${name}`);
    const others = failure.at === undefined ? [] : othersUsing(name, resource, test, tests);
    const began = spanOf(test)?.from ?? window.from;
    const alongside = others.find(({ span }) => span && span.from <= window.to && span.to > began + 1000);
    if (alongside) {
      const summary = `${what} was in use by "${gist(alongside.test.name ?? '', /^/, 100)}", which ran at the same time.`;
      return {
        links: [taken, otherLink(alongside, name, 'at the same time')],
        cause: { kind: testCollision, summary, topic },
      };
    }
    const earlier = others.findLast(({ span }) => span && span.from < began);
    if (earlier || /being (?:deleted|terminated)/.test(text)) {
      const summary = `${what} was still taken${earlier ? ` from "${gist(earlier.test.name ?? '', /^/, 100)}", which ran before` : ' by something that was being deleted'}.`;
      return {
        links: earlier ? [taken, otherLink(earlier, name, 'before')] : [taken],
        cause: {
          kind: testCleanup,
          summary,
          topic,
          fix: 'Give each test names of its own, or make the earlier one wait until its objects are gone.',
          avoid: ['Ignoring the error: the test would go on with an object that is not its own.'],
          // The earlier test may have done its part, and the cluster failed to finish the deletion.
          lead: /being (?:deleted|terminated)/.test(text),
        },
      };
    }
    return {
      links: [taken],
      cause: { kind: testCollision, summary: `${what} was already taken.`, topic, lead: true },
      missing: [
        `The steps of the other tests, with their times (Ginkgo's JSON report), to see which one used ${name}.`,
      ],
    };
  },
});
