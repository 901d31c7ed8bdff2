// Collects failures by signature, and words each group as go.k8s.io/triage's web page expects.
import { redactText } from '../../redact/text.ts';
import { hashOf, signatureOf } from '../signature/signature.ts';
import type { Build, FailedTest } from './input.ts';
import type { Owners } from './owners.ts';
import { ownerOf } from './owners.ts';
import { spansOf } from './spans.ts';

export type Cluster = {
  key: string;
  id: string;
  text: string;
  spans: number[];
  tests: { name: string; jobs: { name: string; builds: string[] }[] }[];
  owner: string;
};

type Sample = { started: number; text: string };
export type Members = { count: number; samples: Sample[]; buildsByTest: Map<string, Build[]> };

/** The page highlights what varies within a cluster. This many texts show it, and keep memory flat. */
const SAMPLES = 3;

const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
const newestFirst = (a: Sample, b: Sample): number => b.started - a.started || compareText(a.text, b.text);

function truncated(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  return `${text.slice(0, half)}\n...[truncated]...\n${text.slice(text.length - half)}`;
}

export function addFailure(groups: Map<string, Members>, test: FailedTest, build: Build | undefined): void {
  const key = signatureOf(test.text);
  let members = groups.get(key);
  if (!members) {
    members = { count: 0, samples: [], buildsByTest: new Map() };
    groups.set(key, members);
  }
  members.count++;
  const builds = members.buildsByTest.get(test.name) ?? [];
  if (builds.length === 0) members.buildsByTest.set(test.name, builds);
  if (build) builds.push(build);

  const sample = { started: build?.started ?? 0, text: test.text };
  const last = members.samples[SAMPLES - 1];
  if (!last || newestFirst(sample, last) < 0)
    members.samples = [...members.samples, sample].sort(newestFirst).slice(0, SAMPLES);
}

function jobsOf(builds: Build[]): Cluster['tests'][number]['jobs'] {
  const numbers = new Map<string, Set<string>>();
  for (const { job, number } of builds) numbers.set(job, (numbers.get(job) ?? new Set<string>()).add(number));
  return [...numbers]
    .map(([name, set]) => ({ name, builds: [...set].sort().reverse() }))
    .sort((a, b) => b.builds.length - a.builds.length || compareText(a.name, b.name));
}

type ClusterOptions = {
  owners: Owners;
  newestBuild: number;
  previousIds: Map<string, string>;
  keyLimit: number;
  textLimit: number;
};

/** The largest first. */
export function clustersOf(groups: Map<string, Members>, options: ClusterOptions): Cluster[] {
  return [...groups]
    .sort(([keyA, a], [keyB, b]) => b.count - a.count || compareText(keyA, keyB))
    .map(([key, { samples, buildsByTest }]) => {
      const [newest = '', ...others] = samples.map((sample) => sample.text);
      const text = truncated(redactText(newest), options.textLimit);
      return {
        // A secret that masking has changed would no longer be recognised, so the key comes from the redacted text.
        key: truncated(text === newest ? key : signatureOf(redactText(newest)), options.keyLimit),
        id: options.previousIds.get(key) ?? hashOf(key),
        text,
        spans: spansOf(text, others),
        tests: [...buildsByTest]
          .sort(([nameA, a], [nameB, b]) => b.length - a.length || compareText(nameA, nameB))
          .map(([name, builds]) => ({ name: redactText(name), jobs: jobsOf(builds) })),
        owner: ownerOf(buildsByTest, options.owners, options.newestBuild),
      };
    });
}
