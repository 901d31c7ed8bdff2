/** The parts of Prow's metadata files that we read. Any field may be missing. */
export type Refs = {
  org?: string;
  repo?: string;
  base_ref?: string;
  base_sha?: string;
  auxiliary?: boolean;
  pulls?: { number?: number; sha?: string }[];
};
type Started = {
  timestamp?: number;
  pull?: string | number;
  repos?: Record<string, string>;
  'repo-commit'?: string;
  'repo-version'?: string;
};
type Finished = { timestamp?: number; passed?: boolean; result?: string; revision?: string };
type ProwJob = {
  spec?: { job?: string; refs?: Refs; extra_refs?: Refs[] };
  status?: {
    state?: string;
    description?: string;
    url?: string;
    build_id?: string;
    startTime?: string;
    completionTime?: string;
  };
};
export type CloneRecord = {
  refs?: Refs;
  commands?: { command?: string; output?: string; error?: string }[];
  failed?: boolean;
  final_sha?: string;
};
type Reasoned = { type?: string; status?: string; reason?: string; message?: string };
type ContainerStatus = { name?: string; state?: { terminated?: Reasoned; waiting?: Reasoned } };
type PodInfo = {
  pod?: {
    status?: Reasoned & {
      conditions?: Reasoned[];
      containerStatuses?: ContainerStatus[];
      initContainerStatuses?: ContainerStatus[];
    };
  };
  events?: Reasoned[];
};

export type TextFile = { path: string; text: string };
export type Parsed<Value> = TextFile & { value: Value };
export type ProwFiles = {
  started?: Parsed<Started>;
  finished?: Parsed<Finished>;
  job?: Parsed<ProwJob>;
  clones?: Parsed<CloneRecord[]>;
  pod?: Parsed<PodInfo>;
};

/** Tells the files apart by their fields. The first of each kind is kept. */
export function recogniseProwFiles(files: TextFile[], warn: (path: string, message: string) => void): ProwFiles {
  const found: ProwFiles = {};
  for (const file of files) {
    let value: unknown;
    try {
      value = JSON.parse(file.text.replace(/^\uFEFF/, ''));
    } catch {
      warn(file.path, file.text.trim() ? "Prow's metadata is cut short or is not JSON." : 'The file is empty.');
      continue;
    }
    const kind = kindOf(value);
    if (kind && !found[kind]) Object.assign(found, { [kind]: { ...file, value } });
  }
  return found;
}

function kindOf(value: unknown): keyof ProwFiles | undefined {
  const has = (holder: unknown, key: string): boolean => typeof holder === 'object' && holder !== null && key in holder;
  if (Array.isArray(value))
    return value.length > 0 && value.every((record) => has(record, 'refs')) ? 'clones' : undefined;
  if (has(value, 'spec')) return has((value as ProwJob).spec, 'job') ? 'job' : undefined;
  if (has(value, 'pod')) return 'pod';
  if (typeof (value as Started | null)?.timestamp !== 'number') return undefined;
  return has(value, 'passed') || has(value, 'result') ? 'finished' : 'started';
}
