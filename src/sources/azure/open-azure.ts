import type { Chunks } from '../chunks.ts';
import type { Files, Opening } from '../files.ts';
import { wholeOf } from '../files.ts';
import { InputError } from '../input-error.ts';
import type { AzureLink } from '../links.ts';
import { openRunCache } from '../remote/cache.ts';
import type { Hosted } from '../remote/hosted.ts';
import { listArtifact, NOT_FINISHED, uniqueFolder } from '../remote/hosted.ts';
import { downloadWhole, remoteFile } from '../remote/ranged.ts';
import type { ReadHint } from '../source.ts';
import type { Build, BuildApi } from './builds.ts';
import { buildPage, factsOf, openBuildApi, resultOf } from './builds.ts';

/** A stage, job or task in a build's timeline. */
type TimelineRecord = {
  id: string;
  parentId?: string | null;
  type: string;
  name: string;
  order?: number;
  state?: string;
  result?: string | null;
  attempt?: number;
  previousAttempts?: { attempt: number; timelineId: string }[];
  log?: { id: number } | null;
};
type Artifact = {
  id: number;
  name: string;
  /** The job that published it. */
  source?: string;
  resource?: { downloadUrl?: string; properties?: { artifactsize?: string } };
};
type Contents = { records: TimelineRecord[]; artifacts: Artifact[] };

async function listContents(api: BuildApi, attempt: number | undefined): Promise<Contents> {
  const timeline = async (path: string): Promise<TimelineRecord[]> =>
    (await api.json<{ records?: TimelineRecord[] }>(path)).records ?? [];
  const [latest, artifacts] = await Promise.all([
    timeline('/timeline'),
    api.json<{ value?: Artifact[] }>('/artifacts'),
  ]);
  // The build's timeline shows each job's latest attempt. Earlier ones have timelines of their own.
  const earlier = latest
    .flatMap(({ previousAttempts }) => previousAttempts ?? [])
    .filter((it) => it.attempt === attempt);
  const ids = [...new Set(earlier.map(({ timelineId }) => timelineId))];
  const more = await Promise.all(ids.map((id) => timeline(`/timeline/${encodeURIComponent(id)}`)));
  const all = [...latest, ...more.flat()].filter((record) => !attempt || (record.attempt ?? 1) === attempt);
  return { records: [...new Map(all.map((record) => [record.id, record])).values()], artifacts: artifacts.value ?? [] };
}

function chooseJobs(records: TimelineRecord[], link: AzureLink): TimelineRecord[] {
  const ran = records.filter(({ type, result }) => type === 'Job' && result !== 'skipped');
  const named = ran.filter(({ id }) => id === link.job);
  const [failed, aborted] = ['failed', 'aborted'].map((wanted) =>
    ran.filter(({ result }) => resultOf(result) === wanted),
  );
  return [named, failed, aborted].find((some) => some?.length) ?? ran;
}

/** A build: each task's log at `jobs/<job>/<order> <task>/build-log.txt`, the rest under `artifacts/<name>/`. */
export async function openAzure(link: AzureLink, opening: Opening): Promise<Hosted> {
  const api = openBuildApi(link, opening);
  const run = factsOf(link, await api.json<Build>(''));
  const cache = openRunCache(buildPage(link), opening);
  // A job that is run again gives its build a new end.
  const contentsKey = `contents ${link.attempt} ${run.finishedAt}`;
  const cached = run.result === 'running' ? undefined : await cache.getJson<Contents>(contentsKey);
  const { records, artifacts } = cached ?? (await listContents(api, link.attempt));
  if (run.result === 'running') opening.warnings.push({ path: 'jobs', message: NOT_FINISHED });
  else if (!cached) await cache.putJson(contentsKey, { records, artifacts });

  const jobs = chooseJobs(records, link);
  if (link.attempt || link.job) run.result = resultOf(jobs[0]?.result) ?? run.result;
  const files: Files = new Map();
  const links = new Map<string, string>();
  const folders = new Set<string>();
  for (const job of jobs) {
    const folder = `jobs/${uniqueFolder(job.name, folders)}`;
    if (!link.attempt && job.previousAttempts?.length) {
      const message = `This job was run again; add &attempt=${(job.attempt ?? 2) - 1} to the link for the attempt before`;
      opening.warnings.push({ path: folder, message });
    }
    const tasks = records.filter(({ parentId, state }) => parentId === job.id && state !== 'inProgress');
    const taskFolders = new Set<string>();
    for (const { id, name, order = 0, log } of tasks) {
      if (!log) continue;
      const path = `${folder}/${uniqueFolder(`${String(order).padStart(2, '0')} ${name}`, taskFolders)}/build-log.txt`;
      const file = remoteFile(api.send, api.url(`/logs/${log.id}`), cache);
      const read = async function* (hint?: ReadHint): Chunks {
        yield* wholeOf(await downloadWhole(file)).read(hint);
      };
      files.set(path, { read, size: () => undefined });
      links.set(path, `${buildPage(link)}&view=logs&j=${encodeURIComponent(job.id)}&t=${encodeURIComponent(id)}`);
    }
  }

  const addArtifact = async ({ id, name, source, resource }: Artifact): Promise<void> => {
    const isOthers = !jobs.some((job) => job.id === source) && (link.attempt || records.some((it) => it.id === source));
    if (isOthers || !resource?.downloadUrl?.startsWith('http')) return;
    const file = remoteFile(api.send, resource.downloadUrl, cache, `artifact ${id} ${run.finishedAt ?? Date.now()}`);
    const size = Number(resource.properties?.artifactsize) || 0;
    // The zip holds one folder, named for the artifact.
    const members = await listArtifact({ file, path: `artifacts/${name}`, prefix: 'artifacts/', size }, opening);
    for (const member of members) files.set(...member);
  };
  await Promise.all(artifacts.map(addArtifact));
  if (files.size === 0) throw new InputError('the build has no logs or artifacts, or has none yet');
  const linkTo = (path: string, line: number): string =>
    links.has(path) ? `${links.get(path)}&l=${line}` : `${buildPage(link)}&view=artifacts`;
  return { files, run, link: linkTo };
}
