import type { Files, Opening } from '../files.ts';
import { reasonOf, wholeOf } from '../files.ts';
import { isRefusal } from '../http/credentials.ts';
import type { Reply } from '../http/http.ts';
import { HttpError, statusOf } from '../http/retry.ts';
import { InputError } from '../input-error.ts';
import type { GitHubRunLink } from '../links.ts';
import type { RunCache } from '../remote/cache.ts';
import { openRunCache } from '../remote/cache.ts';
import type { Hosted } from '../remote/hosted.ts';
import { listArtifact, NOT_FINISHED, uniqueFolder } from '../remote/hosted.ts';
import type { RemoteFile } from '../remote/ranged.ts';
import { downloadWhole } from '../remote/ranged.ts';
import type { Artifact, Job, Run } from './actions.ts';
import { actionsPath, factsOf, findAttempt, resultOf, runUrl } from './actions.ts';
import { ownersOf } from './artifact-owners.ts';
import type { GitHubClient } from './client.ts';
import { createGitHubClient, explainGitHubError } from './client.ts';
import { stepAnchors } from './step-anchors.ts';

type Contents = { jobs: Job[]; artifacts: Artifact[] };

/** The API redirects to a signed address. That is used until it expires, which spares the rate limit. */
function download(client: GitHubClient, path: string, cache: RunCache): RemoteFile {
  let signed: URL | undefined;
  const get = async <T>(headers: Record<string, string>, consume: (reply: Reply) => Promise<T>): Promise<T> => {
    const afresh = (): Promise<T> =>
      client.send(client.apiUrl + path, { headers }, (reply) => {
        if (reply.status === 404 || reply.status === 410) throw new HttpError('it has expired or was deleted', 410);
        if (reply.status < 300) signed = reply.url;
        return consume(reply);
      });
    const reusing = (url: URL): Promise<T> =>
      client.send(url, { headers }, consume).catch((error: unknown) => {
        if (!isRefusal(error) && statusOf(error) !== 404) throw error;
        return afresh();
      });
    return (signed ? reusing(signed) : afresh()).catch((error: unknown) => {
      throw explainGitHubError(error, client);
    });
  };
  return { key: path, cache, get };
}

async function listContents({ octokit }: GitHubClient, runPath: string): Promise<Contents> {
  const all = <T>(path: string): Promise<T[]> => octokit.paginate<T>(`GET ${runPath}/${path}`, { per_page: 100 });
  const [jobs, artifacts] = await Promise.all([all<Job>('jobs?filter=all'), all<Artifact>('artifacts')]);
  // Octokit gives an id past 2^53 as a BigInt, which the cache could not hold.
  const idsAsText = (key: string, value: unknown): unknown => (/(?:^|_)id$/.test(key) ? String(value) : value);
  return JSON.parse(JSON.stringify({ jobs, artifacts }, idsAsText));
}

/** The jobs that failed, if any did: in a matrix, the same test passing elsewhere would pass for a retry. */
function chooseJobs(jobs: Job[], run: Run, link: GitHubRunLink): Job[] {
  if (link.job) return jobs.filter(({ id }) => id === link.job);
  const attempt = run.run_attempt ?? 1;
  const ran = jobs.filter((job) => (job.run_attempt ?? attempt) === attempt && job.conclusion !== 'skipped');
  const [failed, aborted] = ['failed', 'aborted'].map((result) => ran.filter((job) => resultOf(job) === result));
  return [failed, aborted].find((some) => some?.length) ?? ran;
}

async function open(client: GitHubClient, link: GitHubRunLink, opening: Opening): Promise<Hosted> {
  const attempt = await findAttempt(client, link);
  const run = factsOf(link, attempt);
  const api = actionsPath(link);
  const cache = openRunCache(`${client.apiUrl}${api}/runs/${run.id}/${run.attempt}`, opening);
  const cached = await cache.getJson<Contents>('contents');
  const contents = cached ?? (await listContents(client, `${api}/runs/${run.id}`));
  if (!cached && attempt.status === 'completed') await cache.putJson('contents', contents);

  const jobs = chooseJobs(contents.jobs, attempt, link);
  if (run.result === 'running') opening.warnings.push({ path: 'jobs', message: NOT_FINISHED });
  const files: Files = new Map();
  const links = new Map<string, (line: number) => string>();

  const jobFolders = new Set<string>();
  const addLog = async (job: Job): Promise<void> => {
    const path = `jobs/${uniqueFolder(job.name, jobFolders)}/build-log.txt`;
    try {
      const log = await downloadWhole(download(client, `${api}/jobs/${job.id}/logs`, cache));
      const anchor = await stepAnchors(log, job.steps ?? []);
      files.set(path, wholeOf(log));
      links.set(path, (line) => `${runUrl(link, run.id)}/job/${job.id}${anchor(line)}`);
    } catch (error) {
      if (statusOf(error) !== 410) throw error;
      opening.warnings.push({ path, message: `Could not be read: ${reasonOf(error)}` });
    }
  };
  const artifactFolders = new Set<string>();
  const addArtifact = async ({ id, name, size_in_bytes: size, expired }: Artifact): Promise<void> => {
    const path = `artifacts/${uniqueFolder(name, artifactFolders)}`;
    if (expired) return void opening.warnings.push({ path, message: 'Could not be read: it has expired' });
    const file = download(client, `${api}/artifacts/${id}/zip`, cache);
    for (const member of await listArtifact({ file, path, prefix: `${path}/`, size }, opening)) files.set(...member);
    links.set(path, () => `${runUrl(link, run.id)}/artifacts/${id}`);
  };
  const isOurs = (artifact: Artifact): boolean => {
    const owners = ownersOf(artifact, contents.jobs);
    return owners.length === 0 || owners.some((owner) => jobs.includes(owner));
  };
  opening.onProgress?.(`Downloading the logs of ${run.job}`);
  const finished = jobs.filter(({ status }) => status === 'completed');
  await Promise.all([...finished.map(addLog), ...contents.artifacts.filter(isOurs).map(addArtifact)]);
  if (files.size === 0) {
    const why = jobs.length === 0 ? 'none of its jobs ran' : 'its logs and artifacts have expired';
    throw new InputError(run.result === 'running' ? 'GitHub gives no logs until a job ends; try again then' : why);
  }
  const linkTo = (path: string, line: number): string | undefined =>
    (links.get(path) ?? links.get(path.split('/', 2).join('/')))?.(line);
  return { files, run, link: linkTo };
}

/** One attempt of a run, or one job: logs at `jobs/<job>/build-log.txt`, the rest under `artifacts/<name>/`. */
export async function openGitHub(link: GitHubRunLink, opening: Opening): Promise<Hosted> {
  const client = await createGitHubClient({ ...opening, host: link.host });
  return open(client, link, opening).catch((error: unknown) => {
    throw explainGitHubError(error, client);
  });
}
