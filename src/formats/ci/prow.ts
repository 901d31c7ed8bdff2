import { type Citation, focused } from '../citation.ts';
import {
  type CloneRecord,
  type Parsed,
  type ProwFiles,
  type Refs,
  recogniseProwFiles,
  type TextFile,
} from './prow-files.ts';

type ProwRun = {
  system: 'prow';
  job?: string;
  id?: string;
  url?: string;
  repository?: string;
  branch?: string;
  /** For a pull request its head, since the merge commit that was built exists nowhere else. */
  commit?: string;
  /** What a pull request was merged into. */
  baseCommit?: string;
  pullRequest?: string;
  startedAt?: number;
  finishedAt?: number;
  result?: 'passed' | 'failed' | 'aborted' | 'running';
};

type PodTrouble = { reason: string; message: string; citation: Citation };

export type ProwMetadata = {
  /** Only what is known is present, so with no file of Prow's it is empty. */
  run: Partial<ProwRun>;
  /** The job's own Pod was evicted, killed for its memory, lost or never started. */
  podTrouble?: PodTrouble;
  cloneFailure?: Citation;
};

const RESULTS: Record<string, ProwRun['result']> = {
  success: 'passed',
  failure: 'failed',
  error: 'failed',
  aborted: 'aborted',
  pending: 'running',
  triggered: 'running',
  scheduling: 'running',
};
const LOST_POD = /^(?:Evicted|NodeLost|NodeShutdown|Shutdown|Terminated|Preempt\w+|OutOf\w+|UnexpectedAdmissionError)$/;
const LOST_CONTAINER = /^(?:OOMKilled|ContainerStatusUnknown|ErrImagePull|ImagePullBackOff)$/;
const LOST_BY_PROW =
  /pod (?:got deleted|was evicted|was oom|(?:pending|scheduling) timeout|can ?not be created)|OOM ?killed/i;

/** What started.json, finished.json, prowjob.json, clone-records.json and podinfo.json say, whatever their names. */
export function readProwMetadata(files: TextFile[], warn: (path: string, message: string) => void): ProwMetadata {
  const found = recogniseProwFiles(files, warn);
  if (Object.keys(found).length === 0) return { run: {} };
  try {
    const run = withoutGaps({ system: 'prow' as const, ...jobOf(found), ...codeOf(found) });
    const podTrouble = run.result === 'passed' ? undefined : troubleOf(found);
    return { run, ...withoutGaps({ podTrouble, cloneFailure: found.clones && cloneFailureOf(found.clones) }) };
  } catch {
    warn(Object.values(found)[0]?.path ?? '', "Prow's metadata here or beside it has a field of an unexpected type.");
    return { run: {} };
  }
}

function withoutGaps<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== ''),
  ) as Partial<Fields>;
}

function jobOf({ started, finished, job }: ProwFiles): Partial<ProwRun> {
  const { state, url, build_id, startTime, completionTime } = job?.value.status ?? {};
  const time = (seconds?: number, text = ''): number | undefined =>
    seconds ? seconds * 1000 : Date.parse(text) || undefined;
  const { passed, result = passed === undefined ? state : passed ? 'success' : 'failure' } = finished?.value ?? {};
  return {
    job: job?.value.spec?.job,
    id: build_id,
    url,
    startedAt: time(started?.value.timestamp, startTime),
    finishedAt: time(finished?.value.timestamp, completionTime),
    result: RESULTS[result?.toLowerCase() ?? ''],
  };
}

function codeOf({ started, finished, job, clones }: ProwFiles): Partial<ProwRun> {
  const records = clones?.value ?? [];
  const { refs, extra_refs } = job?.value.spec ?? {};
  const listed = Object.entries(started?.value.repos ?? {}).map(refsOfStarted);
  const candidates = [refs, ...(extra_refs ?? []), ...records.map((record) => record.refs)];
  // started.json sorts its repositories by name, so among several only a pull request marks the main one.
  const main =
    candidates.find((one) => one?.repo && !one.auxiliary) ??
    listed.find(({ pulls }) => pulls?.length) ??
    (listed.length === 1 ? listed[0] : undefined);
  const cloned = records.find((record) => record.refs?.org === main?.org && record.refs?.repo === main?.repo);
  const [pull] = main?.pulls ?? [];
  const reported = [
    started?.value['repo-commit'],
    started?.value['repo-version'],
    main?.base_sha,
    finished?.value.revision,
  ];
  const number = pull?.number ?? started?.value.pull;
  return {
    repository: main && `${main.org}/${main.repo}`,
    branch: main?.base_ref,
    commit: [pull?.sha, cloned?.final_sha, ...reported].find((sha) => /^[\da-f]{40}$/.test(sha ?? '')),
    baseCommit: pull && main?.base_sha,
    pullRequest: number === undefined ? undefined : String(number),
  };
}

/** `"org/repo": "<ref>[:<sha>][,<pull>:<sha>[:<ref>]]"` */
function refsOfStarted([repository, printed]: [string, string]): Refs {
  const [[base_ref, base_sha] = [], ...pulls] = printed.split(',').map((part) => part.split(':'));
  const slash = repository.lastIndexOf('/');
  const [org, repo] = [repository.slice(0, slash), repository.slice(slash + 1)];
  return { org, repo, base_ref, base_sha, pulls: pulls.map(([number, sha]) => ({ number: Number(number), sha })) };
}

function troubleOf({ pod, job }: ProwFiles): PodTrouble | undefined {
  const status = pod?.value.pod?.status;
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])].map(
    ({ name, state }) => {
      const { reason, message } = state?.terminated ?? state?.waiting ?? {};
      // A terminated container's message is the tail of its log.
      return { reason, message: (state?.waiting && message) || `Container ${name} of the job's Pod: ${reason}` };
    },
  );
  const found =
    [status].find((one) => LOST_POD.test(one?.reason ?? '')) ??
    status?.conditions?.find((one) => one.type === 'DisruptionTarget' && one.status === 'True') ??
    containers.find(({ reason = '' }) => LOST_CONTAINER.test(reason)) ??
    status?.conditions?.find((one) => one.reason === 'Unschedulable') ??
    pod?.value.events?.find(({ reason = '' }) => LOST_POD.test(reason));
  if (pod && found?.reason) {
    return { reason: found.reason, message: found.message ?? found.reason, citation: citeString(pod, found.reason) };
  }
  const description = job?.value.status?.description ?? '';
  if (!job || !LOST_BY_PROW.test(description)) return undefined;
  const reason = /evict/i.test(description) ? 'Evicted' : /oom/i.test(description) ? 'OOMKilled' : 'PodLost';
  return { reason, message: description, citation: citeString(job, description) };
}

/** Prow retries a fetch, so the last command with an error is the one that ended the clone. */
function cloneFailureOf(clones: Parsed<CloneRecord[]>): Citation | undefined {
  const record = clones.value.find(({ failed }) => failed);
  if (!record) return undefined;
  const { output = '', error = 'failed' } = record.commands?.findLast((command) => command.error) ?? {};
  return citeString(
    clones,
    output
      .split('\n')
      .find((line) => /^(?:fatal|error|CONFLICT)\b/.test(line))
      ?.trim() ?? error,
    false,
  );
}

/** The line of a JSON file that holds a string, or a part of one. Go escapes `<`, `>` and `&`. */
function citeString({ path, text }: TextFile, value: string, whole = true): Citation {
  const spelled = JSON.stringify(value).slice(whole ? 0 : 1, whole ? undefined : -1);
  const escaped = spelled.replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  const at = Math.max(0, text.indexOf(spelled), text.indexOf(escaped));
  return focused({ path, line: text.slice(0, at).split('\n').length, quote: value });
}
