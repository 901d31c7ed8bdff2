// GitHub's Actions API for one repository, and the storage host that its downloads redirect to.
import { zipOf } from '../zip.js';
import { rangeReply, serve } from './serve.js';

const REPOSITORY = 'example/project';
const TOKEN = 'stand-in-token';
const MINUTE = 60_000;

const iso = (time) => new Date(time).toISOString().replace(/\.\d+Z/, 'Z');

/** `ranges: false` makes the storage host ignore Range. */
export async function startGitHubActions({ delay, pageSize = 100, ranges = true } = {}) {
  const [runs, jobs, artifacts, blobs] = [[], [], [], new Map()];
  let nextId = 12595032471;
  let signature = 1;

  const storage = await serve(
    (request) => {
      if (request.headers.authorization || request.url.searchParams.get('sig') !== String(signature))
        return { status: 403 };
      const blob = blobs.get(request.url.pathname);
      return ranges ? rangeReply(request, blob.length, (start, end) => blob.subarray(start, end)) : { body: blob };
    },
    { delay },
  );

  function paged({ url }, key, items) {
    const size = Math.min(pageSize, Number(url.searchParams.get('per_page') ?? 30));
    const page = Number(url.searchParams.get('page') ?? 1);
    const next = new URL(url);
    next.searchParams.set('page', page + 1);
    const headers = page * size < items.length ? { link: `<${next}>; rel="next"` } : {};
    return { headers, json: { total_count: items.length, [key]: items.slice((page - 1) * size, page * size) } };
  }

  function route(request) {
    const { pathname, searchParams } = request.url;
    const { authorization } = request.headers;
    if (authorization && authorization !== `Bearer ${TOKEN}`)
      return { status: 401, json: { message: 'Bad credentials' } };
    const path = pathname.replace(`/repos/${REPOSITORY}/actions`, '');
    const [, kind, id, part, attempt] = path.split('/');
    const found = (json) => json && { json };
    const attempts = runs.filter((run) => String(run.id) === id);
    if (part === 'logs' || part === 'zip') {
      if (!authorization) return { status: 403, json: { message: 'Must have admin rights to Repository.' } };
      if (!blobs.has(path)) return { status: 410, json: { message: 'Gone' } };
      return { status: 302, headers: { location: `${storage.origin}${path}?sig=${signature}` } };
    }
    if (kind === 'jobs') return found(jobs.find((job) => String(job.id) === id));
    if (path === '/runs' || path === '/workflows/e2e.yaml/runs') {
      const latest = [...new Map(runs.map((run) => [run.id, run])).values()];
      const wanted = latest.filter((run) => run.head_branch === (searchParams.get('branch') ?? run.head_branch));
      return paged(
        request,
        'workflow_runs',
        wanted.sort((a, b) => b.created_at.localeCompare(a.created_at)),
      );
    }
    if (kind !== 'runs' || attempts.length === 0) return undefined;
    if (part === 'artifacts')
      return paged(
        request,
        'artifacts',
        artifacts.filter((it) => String(it.workflow_run.id) === id),
      );
    if (part !== 'jobs') return found(attempts.at(attempt ? attempt - 1 : -1));
    const shown = (job) => searchParams.get('filter') === 'all' || job.run_attempt === attempts.length;
    return paged(
      request,
      'jobs',
      jobs.filter((job) => String(job.run_id) === id && shown(job)),
    );
  }

  const api = await serve(route, { delay });

  /**
   * Each attempt is a list of jobs, `{ name, conclusion, log, steps, artifacts: { name: files } }`. An artifact may
   * also be a Buffer, or null for one that has expired; a job without a log has lost it. Gives the run's link.
   */
  function addRun({ attempts, startedAt = Date.now() - 120 * MINUTE, branch = 'main', status = 'completed' }) {
    const id = nextId++;
    const url = `https://github.com/${REPOSITORY}/actions/runs/${id}`;
    const jobUrls = [];
    for (const [index, attemptJobs] of attempts.entries()) {
      const start = startedAt + index * 20 * MINUTE;
      const failed = attemptJobs.some(({ conclusion = 'failure' }) => conclusion === 'failure');
      const [run_attempt, started_at, completed_at] = [index + 1, iso(start), iso(start + 10 * MINUTE)];
      const conclusion = status !== 'completed' ? null : failed ? 'failure' : 'success';
      const head = { head_branch: branch, head_sha: 'a'.repeat(40), pull_requests: [] };
      const times = { created_at: iso(startedAt), run_started_at: started_at, updated_at: completed_at };
      runs.push({ id, name: 'e2e', run_attempt, status, conclusion, ...head, ...times });
      for (const { name = 'test', conclusion = 'failure', log, steps = [], artifacts: uploads = {} } of attemptJobs) {
        const job = {
          id: nextId++,
          run_id: id,
          run_attempt,
          name,
          status,
          conclusion,
          started_at,
          completed_at,
          steps,
        };
        jobs.push(job);
        jobUrls.push(`${url}/job/${job.id}`);
        if (log !== undefined) blobs.set(`/jobs/${job.id}/logs`, Buffer.from(log));
        for (const [name, files] of Object.entries(uploads)) {
          const zip = files && (Buffer.isBuffer(files) ? files : zipOf(files));
          const stored = { size_in_bytes: zip?.length ?? 0, expired: !zip, created_at: iso(start + 9 * MINUTE) };
          artifacts.push({ id: nextId, name, ...stored, workflow_run: { id } });
          if (zip) blobs.set(`/artifacts/${nextId}/zip`, zip);
          nextId++;
        }
      }
    }
    return { id: String(id), url, jobUrls };
  }

  const closeApi = api.close;
  return Object.assign(api, {
    storage,
    addRun,
    workflowUrl: `https://github.com/${REPOSITORY}/actions/workflows/e2e.yaml`,
    env: { GITHUB_API_URL: api.origin, GITHUB_TOKEN: TOKEN },
    expireSignatures: () => signature++,
    close() {
      closeApi();
      storage.close();
    },
  });
}
