import type { Citation } from '../../formats/citation.ts';

/** Whose log a file is, as far as its path or content tells. */
export type LogFile = {
  path: string;
  /** `node`: a journal or a host service. `pod`: a container, controllers included. */
  of: 'node' | 'pod' | 'unknown';
  cluster?: string;
  /** The Node or Machine that it was taken from. */
  node?: string;
  /** For a node: `kubelet`, `containerd`, `journal`, `cloud-init-output`, `kube-apiserver`… */
  unit?: string;
  namespace?: string;
  /** The Deployment, where the layout names it, as it does for Cluster API's controllers. */
  workload?: string;
  pod?: string;
  container?: string;
  /** Counts up with each restart of the container. A `previous` log has -1, below the current one's 0. */
  restart?: number;
  /** Where one file holds many logs: this one's UTF-8 byte offsets, and the number of its first line. */
  part?: { start: number; end: number; line: number };
};

export type LogEntry = {
  file: LogFile;
  line: number;
  /** Epoch milliseconds, with year and zone worked out. */
  at?: number;
  level?: 'debug' | 'info' | 'warning' | 'error' | 'fatal';
  /** The journal's identifier, such as `kubelet` or `systemd`. */
  program?: string;
  /** Unescaped, without headers and key-value pairs. */
  message: string;
  /** Key-value pairs, unescaped. An object reference is `namespace/name` in text and JSON logs alike. */
  fields: Record<string, string>;
  /** The `err` or `error` value. */
  error?: string;
  /** Message and error together: what a rule matches against. */
  text: string;
  /** The entry as the file has it, cut down to the part around `focus`. */
  cite(focus?: string | RegExp): Citation;
};

export type LogQuery = {
  /** Literal text, any of which the raw entry must hold. Only entries that do are parsed. */
  containing: string | readonly string[];
  /** Entries with no time are kept. */
  from?: number;
  to?: number;
  where?: (entry: LogEntry) => boolean;
};

/** Logs are streamed and searched as bytes, so their size does not matter to memory. */
export type Logs = {
  /** The files whose fields equal those given. */
  files(filter?: Partial<LogFile>): LogFile[];
  /** One node's log of a unit, or else its whole journal, which repeats that log. */
  ofNode(node: string, unit: string): LogFile[];
  /** In time order. Of a flood of matches, only the first and last few thousand in each file are kept. */
  search(files: readonly LogFile[], query: LogQuery): Promise<LogEntry[]>;
  /** Shows `visit` each entry that holds any text still in `sought`, which it may strike out. Reading ends with the last. */
  hunt(files: readonly LogFile[], sought: ReadonlySet<string>, visit: (entry: LogEntry) => void): Promise<void>;
  head(file: LogFile, count: number): Promise<LogEntry[]>;
  tail(file: LogFile, count: number): Promise<LogEntry[]>;
  /** It stops in the middle of a line, so its end is not the end of what was logged. */
  isCutShort(file: LogFile): Promise<boolean>;
};
