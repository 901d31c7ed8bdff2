// What a run's own report leaves out, and history needs.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Source } from '../../sources/source.ts';
import { readHead } from '../../sources/text.ts';
import { hashOf } from '../signature/signature.ts';

export const keyOfRun = (system: string, job: string, id: string, attempt = 1): string =>
  `${system}/${job}/${id}${attempt > 1 ? `/${attempt}` : ''}`;

/** Prow's jobs are named after their branch by convention, and triage's files have nothing else to go by. */
export function branchOfJob(job: string | undefined): string | undefined {
  const [, main, major, minor] = /-(?:(main|master)|release-(\d+)[-.](\d+))$/.exec(job ?? '') ?? [];
  return main ?? (major && `release-${major}.${minor}`);
}

/** A hash of the names, sizes and times of the files at a local path, and the newest of those times. */
export function stampOf(path: string): { hash: string; modifiedAt: number } {
  const lines: string[] = [];
  let modifiedAt = 0;
  const visit = (entry: string, isFolder: boolean): void => {
    try {
      if (isFolder)
        for (const child of readdirSync(entry, { withFileTypes: true }))
          visit(join(entry, child.name), child.isDirectory());
      else {
        const { size, mtimeMs } = statSync(entry);
        lines.push(`${entry} ${size} ${mtimeMs}`);
        modifiedAt = Math.max(modifiedAt, Math.floor(mtimeMs));
      }
    } catch {
      lines.push(`${entry} unreadable`);
    }
  };
  visit(path, statSync(path, { throwIfNoEntry: false })?.isDirectory() === true);
  return { hash: hashOf(lines.sort().join('\n')), modifiedAt };
}

type ProwJob = {
  metadata?: { annotations?: Record<string, string> };
  spec?: { cluster?: string; pod_spec?: { containers?: { image?: string }[] } };
};

type Runner = { runner: Record<string, string>; testgrid?: string };

const textsOf = (facts: Record<string, unknown>): Record<string, string> =>
  Object.fromEntries(Object.entries(facts).filter((entry): entry is [string, string] => typeof entry[1] === 'string'));

function prowRunner(json: string): Runner {
  const { metadata, spec }: ProwJob = JSON.parse(json);
  const { 'testgrid-dashboards': dashboards, 'testgrid-tab-name': tab } = textsOf(metadata?.annotations ?? {});
  return {
    runner: textsOf({ 'runner image': spec?.pod_spec?.containers?.[0]?.image, 'build cluster': spec?.cluster }),
    testgrid:
      dashboards &&
      tab &&
      `https://testgrid.k8s.io/${encodeURIComponent(dashboards.split(',')[0]?.trim() ?? '')}#${encodeURIComponent(tab)}`,
  };
}

/** GitHub Actions and Azure Pipelines open each job's log with these. */
function hostedRunner(log: string): Runner {
  const [, image, version] = /\bImage: (\S+)\r?\n\S* ?Version: (\S+)/.exec(log) ?? [];
  const agent = /Current (?:runner|agent) version: '([^'\n]+)'/.exec(log)?.[1];
  return { runner: textsOf({ 'runner image': image && `${image} ${version}`, 'runner version': agent }) };
}

export async function readRunner(source: Source): Promise<Runner> {
  const prowJob = source.paths.find((path) => /^(?:[^/]+\/)?prowjob\.json$/.test(path));
  const log = source.paths.find((path) => path.endsWith('build-log.txt'));
  try {
    if (prowJob) return prowRunner(await readHead(source, prowJob, 1 << 20));
    return hostedRunner(log ? await readHead(source, log, 8192) : '');
  } catch {
    // The report already warns of a file that cannot be read.
    return { runner: {} };
  }
}
