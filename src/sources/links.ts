import { InputError } from './input-error.ts';

/** `deck` is the origin of the Prow site, where the link names it. */
export type BucketPath = { bucket: string; path: string; deck?: string };
export type Repository = { host: string; owner: string; repo: string };

export type ProwRunLink = BucketPath & { kind: 'prow-run'; job: string; id: string; pullRequest?: string };
export type ProwJobLink = BucketPath & { kind: 'prow-job'; job: string };
export type GitHubRunLink = Repository & { kind: 'github-run'; run?: string; job?: string; attempt?: number };
export type WorkflowLink = Repository & { kind: 'github-workflow'; workflow?: string; filters: Record<string, string> };
/** `project` is the address that `_build` and `_apis` are under. */
export type AzureLink = { kind: 'azure-build'; project: string; id: string; job?: string; attempt?: number };
export type TestGridLink = { kind: 'testgrid-tab'; origin: string; dashboard: string; tab: string };

export type BucketLink =
  ProwRunLink | ProwJobLink | (BucketPath & { kind: 'prow-pointer' }) | (BucketPath & { kind: 'bucket-folder' });

export type Link = BucketLink | TestGridLink | GitHubRunLink | WorkflowLink | AzureLink;

const PROW_JOB = '(?:logs|pr-logs/pull/(?:batch|(?:[^/]+/)??(?<pullRequest>\\d+)))/(?<job>[^/]+)';
const PROW_RUN = new RegExp(`(?:^|/)${PROW_JOB}/(?<id>\\d+)(?=/|$)`);
const PROW_HISTORY = /(?:^|\/)(?:logs|pr-logs\/directory|pr-logs\/pull\/(?:batch|(?:[^/]+\/)?\d+))\/([^/]+)$/;
const PROW_POINTER = /(?:^|\/)pr-logs\/directory\/[^/]+\/\d+\.txt$/;
const GITHUB = /^\/([\w.-]+)\/([\w.-]+)\/(.*)$/;

export const isLink = (name: string): boolean => /^(?:https?|gs|s3):\/\//i.test(name);

/** A link as it may be shown or stored: without a password or a signature that was pasted with it. */
export const shownLink = (name: string): string =>
  name
    .replace(/^(\w+:\/\/)[^/@]*@/, '$1')
    .replace(/([?&][\w-]{0,30}(?:token|sig|signature|credential)=)[^&#]*/gi, '$1[redacted]');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What `<bucket>/<path>` names. A file deep inside a run names the run. */
export function parseBucketPath(location: string, deck?: string): BucketLink {
  const [bucket = '', ...parts] = location.split('/').filter(Boolean);
  if (bucket === 'k8s-triage') throw new InputError('a triage page names no one job; give the link of a run in it');
  if (!/^[\w.-]+$/.test(bucket) || parts.length === 0) throw new InputError('it names no folder in a bucket');
  const path = parts.join('/').replace(/\/latest-build\.txt$/, '');
  const run = PROW_RUN.exec(path);
  if (run?.groups) {
    const { job = '', id = '', pullRequest } = run.groups;
    return { kind: 'prow-run', bucket, path: path.slice(0, run.index + run[0].length), deck, job, id, pullRequest };
  }
  if (PROW_POINTER.test(path)) return { kind: 'prow-pointer', bucket, path, deck };
  const job = PROW_HISTORY.exec(path)?.[1];
  return job ? { kind: 'prow-job', bucket, path, deck, job } : { kind: 'bucket-folder', bucket, path };
}

function parseStorage({ host, origin, pathname }: URL): Link | undefined {
  const path = decoded(pathname);
  const page = /^\/(?:view|job-history)\/(?:(gs|gcs|s3)\/)?(.*)/.exec(path);
  if (page?.[1] === 's3')
    throw new InputError('only Google Cloud Storage is read; download the run and name its folder');
  if (page && (page[1] || /\/(?:pr-)?logs\//.test(path))) return parseBucketPath(page[2] ?? '', origin);
  if (host === 'storage.googleapis.com' || host === 'storage.cloud.google.com') return parseBucketPath(path);
  if (host.endsWith('.storage.googleapis.com')) return parseBucketPath(host.replace('.storage.googleapis.com', path));
  const listing = host === 'github.com' ? null : /^\/(?:gcs|storage\/browser(?:\/_details)?)\/([^;]*)/.exec(path);
  return listing ? parseBucketPath(listing[1] ?? '') : undefined;
}

function parseGitHub(url: URL): Link | undefined {
  const [, owner = '', repo = '', rest = ''] = GITHUB.exec(url.pathname) ?? [];
  const repository = { host: url.host.replace(/^www\./, ''), owner, repo };
  const run = /^actions\/runs\/(\d+)(?:\/attempts\/(\d+))?(?:\/job\/(\d+))?(?:\/|$)/.exec(rest);
  if (run) return { kind: 'github-run', ...repository, run: run[1], attempt: Number(run[2]) || undefined, job: run[3] };
  const job = /^runs\/(\d+)\/?$/.exec(rest)?.[1];
  if (job) return { kind: 'github-run', ...repository, job };
  const workflow = /^actions(?:\/workflows\/([^/]+))?\/?$/.exec(rest);
  if (!workflow) return undefined;
  const terms = (url.searchParams.get('query') ?? '').matchAll(/\b(branch|event|actor):(\S+)/g);
  const filters = Object.fromEntries([...terms].map(([, name, value]) => [name, value]));
  return { kind: 'github-workflow', ...repository, workflow: workflow[1] && decoded(workflow[1]), filters };
}

function parseAzure({ origin, pathname, searchParams }: URL): Link | undefined {
  const project = /^(.+)\/_build(?:\/results|\/index)?\/?$/.exec(pathname)?.[1];
  const id = searchParams.get('buildId') ?? '';
  if (!project || !/^\d+$/.test(id)) return undefined;
  const [job, attempt] = [searchParams.get('j') ?? undefined, Number(searchParams.get('attempt')) || undefined];
  return { kind: 'azure-build', project: origin + project, id, job, attempt };
}

function parseTestGrid({ host, origin, pathname, hash }: URL): Link | undefined {
  const dashboard = /^\/([^/.][^/]*)\/?$/.exec(pathname)?.[1];
  const tab = decoded(hash.slice(1).split('&')[0] ?? '');
  if (dashboard && tab && tab !== 'Summary') return { kind: 'testgrid-tab', origin, dashboard, tab };
  if (host.includes('testgrid'))
    throw new InputError('it names no TestGrid tab; open one and copy its link, in quotes');
  return undefined;
}

/** Links are told apart by their paths, so that other installations of each service work as they are. */
export function parseLink(name: string): Link {
  if (/^gs:/i.test(name)) return parseBucketPath(name.slice('gs://'.length));
  const url = URL.canParse(name) && /^http/i.test(name) ? new URL(name) : undefined;
  const link = url && (parseAzure(url) ?? parseStorage(url) ?? parseGitHub(url) ?? parseTestGrid(url));
  if (link) return link;
  throw new InputError('it is no link to Prow, Google Cloud Storage, TestGrid, GitHub Actions or Azure Pipelines');
}
