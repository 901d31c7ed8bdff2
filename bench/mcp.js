// What an agent waits for and reads: each tool beside the nearest command, and a reply beside the artifacts.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { EXAMPLES, largeStore, smallStore } from './large-history.js';
import { manyFailures } from './large-runs.js';
import { against, CLI, ENV, growth, report, timeCall, timeCommands } from './measure.js';

async function timeOf(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** Starts a server with these arguments. `use` gets a function that calls a tool, and gives times by name. */
async function withServer(args, use) {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...args], env: ENV });
  const starting = await timeOf(() => client.connect(transport));
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  };
  return { starting, ...(await use(call).finally(() => client.close())) };
}

async function timeTools(call, inputs) {
  const times = {};
  for (const [name, input] of Object.entries(inputs)) times[name] = await timeCall(() => call(name, input));
  return times;
}

const timeRunTools = (source) =>
  withServer([source], async (call) => {
    const first = await timeOf(() => call('explain_run', { source }));
    const [{ path }] = (await call('list_logs', { source })).items;
    const [{ name }] = (await call('list_objects', { source, kind: 'Machine' })).items;
    const times = await timeTools(call, {
      explain_run: { source },
      get_timeline: { source },
      list_objects: { source },
      get_object: { source, kind: 'Machine', name },
      list_logs: { source },
      search_logs: { source, text: 'leader' },
      read_lines: { source, path, line: 1 },
    });
    return { 'the first explain_run': first, ...times };
  });

const timeHistoryTools = (store) =>
  withServer(['--store', store], async (call) => {
    const [{ id }] = (await call('list_flakes', {})).items;
    const [{ run }] = (await call('get_flake', { id })).items;
    return timeTools(call, { list_flakes: {}, get_flake: { id }, list_runs: {}, get_stored_run: { run } });
  });

/** `inputs` are a small one, a tenth of the large one, and the large one. */
async function compare(time, inputs, [smallName, largeName], command) {
  const [small, tenth, whole] = [await time(inputs[0]), await time(inputs[1]), await time(inputs[2])];
  const [smallMs, largeMs] = timeCommands(
    [inputs[0], inputs[2]].map((input) => [process.execPath, CLI, ...command, input]),
    3,
  );
  report([against('mcp: starting', small.starting, command[0], smallMs)]);
  for (const name of Object.keys(small).slice(1)) {
    report([
      against(`${name}, ${smallName}`, small[name], command[0], smallMs),
      against(`${name}, ${largeName}`, whole[name], command[0], largeMs),
      growth([tenth[name], whole[name]]),
    ]);
  }
}

async function replyRow(source) {
  const { reply } = await withServer([source], async (call) => ({ reply: await call('explain_run', { source }) }));
  const files = readdirSync(source, { recursive: true }).map((path) => statSync(join(source, path)));
  const [bytes, all] = [
    JSON.stringify(reply).length,
    files.reduce((total, file) => total + (file.isFile() ? file.size : 0), 0),
  ];
  return {
    name: "explain_run's reply",
    measured: `${bytes} bytes`,
    baseline: `${all} bytes of artifacts`,
    ratio: bytes / all,
  };
}

const example = join(EXAMPLES, 'slow-cni-pull');
await compare(timeRunTools, [example, manyFailures(20), manyFailures(200)], ['one spec', '200 specs'], ['explain']);
report([await replyRow(example)]);
const stores = [smallStore(), await largeStore(1_000_000), await largeStore(10_000_000)];
await compare(timeHistoryTools, stores, ['5 runs', '10 million results'], ['flakes', '--store']);
