// What an agent waits for and reads: each tool beside one `explain` command, and its reply beside the artifacts.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI, ENV, median, report, scratchFolder, timeCommands } from './measure.js';

const source = 'examples/slow-cni-pull';
const store = scratchFolder();
const CALLS = {
  explain_run: { source },
  get_timeline: { source },
  get_object: { source, kind: 'Pod', name: 'kindnet-hdwdk' },
  search_logs: { source, text: 'PullImage' },
  list_flakes: {},
};

execFileSync(process.execPath, [CLI, 'ingest', '--store', store, source], { stdio: 'pipe' });
const [explainMs] = timeCommands([[process.execPath, CLI, 'explain', source]]);
const rowOf = (name, ms) => ({
  name,
  measured: `${ms.toFixed(1)} ms`,
  baseline: `${explainMs.toFixed(0)} ms for explain`,
  ratio: ms / explainMs,
});

async function timeOf(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

const client = new Client({ name: 'bench', version: '1' });
const transport = new StdioClientTransport({
  command: process.execPath,
  args: [CLI, 'mcp', source, '--store', store],
  env: ENV,
});
async function call(name) {
  const { content, isError } = await client.callTool({ name, arguments: CALLS[name] });
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}

const rows = [
  rowOf('mcp: starting', await timeOf(() => client.connect(transport))),
  rowOf('the first explain_run', await timeOf(() => call('explain_run'))),
];
for (const name of Object.keys(CALLS)) {
  const times = [];
  while (times.length < 7) times.push(await timeOf(() => call(name)));
  rows.push(rowOf(name, median(times)));
}
const replyBytes = (await call('explain_run')).length;
await client.close();

const files = readdirSync(source, { recursive: true }).map((path) => statSync(join(source, path)));
const runBytes = files.reduce((total, file) => total + (file.isFile() ? file.size : 0), 0);
const size = {
  measured: `${replyBytes} bytes`,
  baseline: `${runBytes} bytes of artifacts`,
  ratio: replyBytes / runBytes,
};
report([...rows, { name: "explain_run's reply", ...size }]);
