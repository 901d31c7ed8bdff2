/** One container's log in the output of `kubectl cluster-info dump`. Offsets are in characters, without the frame. */
export type FramedLog = { namespace: string; pod: string; container: string; start: number; end: number };

const START = /==== START logs for container (\S+) of pod ([^/\s]+)\/(\S+) ==== *\r?\n/g;

export function framedLogsIn(text: string): FramedLog[] {
  const starts = [...text.matchAll(START)];
  return starts.map(({ 0: frame, 1: container = '', 2: namespace = '', 3: pod = '', index }, at) => {
    const start = index + frame.length;
    const log = text.slice(start, starts[at + 1]?.index);
    // A log that does not end its last line runs into the frame.
    const length = log.lastIndexOf('==== END logs for container ');
    return { namespace, pod, container, start, end: start + (length < 0 ? log.length : length) };
  });
}

/** The lists between the logs, each on the lines that it has in the file. */
export function withoutFramedLogs(text: string): string {
  let [kept, from] = ['', 0];
  for (const { start, end } of framedLogsIn(text)) {
    kept += text.slice(from, start) + text.slice(start, end).replace(/[^\n]+/g, '');
    from = end;
  }
  return (kept + text.slice(from)).replace(/^(?:==== (?:START|END) logs |Cluster info dumped to ).*/gm, '');
}
