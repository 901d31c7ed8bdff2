/** The files of one run, wherever they are kept. */
export type Source = {
  /** What the user named: a path, a URL, or `-`. */
  name: string;
  /** Every file, sorted, relative to the source and with `/` between folders. */
  paths: readonly string[];
  /** A file's bytes as stored. Callers may stop early. `text.ts` turns them into text. */
  read(path: string, hint?: ReadHint): AsyncIterable<Uint8Array>;
  /** A file's size as stored, where that is known without reading it. */
  size?(path: string): number | undefined;
  /** An address at which a browser shows the file, at the line if the host can. */
  link?(path: string, line: number): string | undefined;
  /** What the host knows of the run, apart from its files. */
  run?: HostedRun;
  /** Files that could not be listed or unpacked. */
  warnings: { path: string; message: string }[];
  close(): Promise<void>;
};

/** Lets a source do less work. It may ignore either part. */
export type ReadHint = {
  /** Chunks may be views of this buffer, each valid only until the next is asked for. */
  buffer?: Buffer;
  /** The caller expects to stop after about this many bytes. */
  bytes?: number;
};

export type OpenOptions = {
  onProgress?: (text: string) => void;
  signal?: AbortSignal;
  /** Where tokens, endpoints, proxies and the cache folder are looked up. The default is `process.env`. */
  env?: NodeJS.ProcessEnv;
};

export type HostedRun = {
  system: 'prow' | 'github' | 'azure';
  job?: string;
  id?: string;
  attempt?: number;
  url?: string;
  repository?: string;
  branch?: string;
  commit?: string;
  /** What a pull request was merged into. */
  baseCommit?: string;
  pullRequest?: string;
  /** Epoch milliseconds, as every time in the source code is. */
  startedAt?: number;
  finishedAt?: number;
  result?: 'passed' | 'failed' | 'aborted' | 'running';
};
