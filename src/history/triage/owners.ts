import type { Build } from './input.ts';

/** The test-name prefixes of each SIG. */
export type Owners = Record<string, string[]>;

const DAY_IN_SECONDS = 86_400;

function sigOf(test: string, owners: Owners): string | undefined {
  const tagged = /\[sig-([^\][]*)\]/.exec(test)?.[1];
  if (tagged !== undefined) return tagged;
  const bare = test
    .replace(/\[[^\][]*\]|\{[^{}]*\}/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return Object.keys(owners).find((sig) => owners[sig]?.some((prefix) => bare.startsWith(prefix)));
}

/** The SIG whose tests failed most in the last day of data, and then before it. Pull requests have no vote. */
export function ownerOf(buildsByTest: Map<string, Build[]>, owners: Owners, newestBuild: number): string {
  const votes = new Map<string, { recent: number; older: number }>();
  for (const [test, builds] of buildsByTest) {
    const sig = sigOf(test, owners);
    if (sig === undefined) continue;
    const tally = votes.get(sig) ?? { recent: 0, older: 0 };
    votes.set(sig, tally);
    for (const { job, started } of builds) {
      if (!job.includes(':')) tally[started > newestBuild - DAY_IN_SECONDS ? 'recent' : 'older']++;
    }
  }
  const ranked = [...votes].sort(
    ([sigA, a], [sigB, b]) => b.recent - a.recent || b.older - a.older || (sigA < sigB ? -1 : 1),
  );
  return ranked[0]?.[0] ?? 'testing';
}
