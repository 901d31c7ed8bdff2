// Azure Pipelines' build API for one project. Its zips are made on the fly, so it ignores Range.
import { zipOf } from '../zip.js';
import { serve } from './serve.js';

const PROJECT = '/example/My%20Project';

/** With `token` the project is private. */
export async function startAzure({ delay, token } = {}) {
  const replies = new Map();
  let nextId = 100;
  const server = await serve(
    ({ url, headers }) => {
      if (token && headers.authorization !== `Basic ${btoa(`:${token}`)}`) {
        return headers['x-tfs-fedauthredirect'] ? { status: 401 } : { status: 203, body: '<html>Sign in</html>' };
      }
      return replies.get(url.pathname);
    },
    { delay },
  );

  /** A job is `{ name, result, log, artifacts: { name: files }, earlier }`, where `earlier` is its first attempt. */
  function addBuild({ jobs, status = 'completed' }) {
    const id = nextId++;
    const base = `${PROJECT}/_apis/build/builds/${id}`;
    const artifacts = [];
    const recordsOf = ({ name = 'test', result = 'failed', log = '', artifacts: uploads = {}, earlier }) => {
      const [jobId, logId, attempt] = [`job-${nextId++}`, nextId++, earlier ? 2 : 1];
      replies.set(`${base}/logs/${logId}`, { body: log });
      if (earlier) replies.set(`${base}/timeline/of-${jobId}`, { json: { records: recordsOf({ name, ...earlier }) } });
      for (const [name, files] of Object.entries(uploads)) {
        const zip = zipOf(
          Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content])),
        );
        replies.set(`/content/${nextId}`, { body: zip });
        const downloadUrl = `${server.origin}/content/${nextId}?format=zip`;
        const resource = { type: 'PipelineArtifact', downloadUrl, properties: { artifactsize: String(zip.length) } };
        artifacts.push({ id: nextId++, name, source: jobId, resource });
      }
      const shared = { state: 'completed', result, attempt };
      const previousAttempts = earlier ? [{ attempt: 1, timelineId: `of-${jobId}` }] : [];
      return [
        { id: jobId, type: 'Job', name, previousAttempts, ...shared },
        {
          id: `task-${logId}`,
          parentId: jobId,
          type: 'Task',
          name: 'Run tests',
          order: 3,
          log: { id: logId },
          ...shared,
        },
      ];
    };
    const records = jobs.flatMap(recordsOf);
    const result = records.some((record) => record.result === 'failed') ? 'failed' : 'succeeded';
    const times = { startTime: '2025-01-03T10:00:00Z', finishTime: '2025-01-03T11:00:00Z' };
    const source = {
      sourceBranch: 'refs/heads/main',
      sourceVersion: 'b'.repeat(40),
      repository: { id: 'example/project' },
    };
    replies.set(base, { json: { id, status, result, definition: { name: 'e2e' }, ...times, ...source } });
    replies.set(`${base}/timeline`, { json: { records } });
    replies.set(`${base}/artifacts`, { json: { count: artifacts.length, value: artifacts } });
    return `${server.origin}${PROJECT}/_build/results?buildId=${id}`;
  }

  return Object.assign(server, { addBuild, env: { SYSTEM_COLLECTIONURI: `${server.origin}/example/` } });
}
