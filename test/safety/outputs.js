// Everything that the commands print, write or answer about a run.
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { filesIn } from '../support/example-runs.js';
import { CLI, printed } from './cli.js';

/** Parquet is compressed, so its bytes would show nothing. */
async function storeText(store) {
  const database = await DuckDBInstance.create();
  const rows = await (await database.connect()).runAndReadAll(`FROM read_parquet('${store}/**/*.parquet')`);
  database.closeSync();
  return JSON.stringify([rows.getRowsJson(), filesIn(store)]);
}

/** Each output by its name. `folder` holds the run in `run/`, and gets the store and the site. */
export async function outputsOf(folder) {
  const [run, store, site] = ['run', 'store', 'site'].map((name) => join(folder, name));
  const outputs = {
    ingest: await printed('ingest', run, '--store', store),
    'flakes json': await printed('flakes', '--store', store, '-f', 'json'),
  };
  // A cause and a bare message are worded by different code.
  const { groups } = JSON.parse(outputs['flakes json']);
  const ids = [groups.find(({ cause }) => cause), groups.find(({ cause }) => !cause)].map(({ id }) => id);
  const commands = {
    'explain text': ['explain', run],
    'explain verbose text': ['explain', run, '--verbose'],
    ...Object.fromEntries(
      ['markdown', 'json', 'html', 'github'].map((as) => [`explain ${as}`, ['explain', run, '-f', as]]),
    ),
    'flakes text': ['flakes'],
    'flakes markdown': ['flakes', '-f', 'markdown'],
    'cause text': ['flakes', ids[0]],
    'message text': ['flakes', ids[1]],
    'cause issue markdown': ['issue', ids[0]],
    'message issue markdown': ['issue', ids[1]],
    dashboard: ['dashboard', '-o', site],
  };
  for (const [name, args] of Object.entries(commands)) outputs[name] = await printed(...args, '--store', store);
  return { ...outputs, site: Object.values(filesIn(site)).join('\n'), store: await storeText(store) };
}

/** The replies of every MCP tool, about every file and object. Call it after `outputsOf`. */
export async function repliesOf(folder) {
  const source = join(folder, 'run');
  const client = new Client({ name: 'test', version: '1' });
  const args = [CLI, 'mcp', source, '--store', join(folder, 'store')];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const replies = {};
  async function ask(name, input) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    replies[name] = `${replies[name] ?? ''}${content[0].text}\n`;
    const reply = isError ? { items: [] } : JSON.parse(content[0].text);
    const rest = reply.nextOffset ? (await ask(name, { ...input, offset: reply.nextOffset })).items : [];
    return { ...reply, items: [...(reply.items ?? []), ...rest] };
  }
  try {
    for (const name of ['explain_run', 'get_timeline', 'list_logs', 'search_logs']) await ask(name, { source });
    for (const path of Object.keys(filesIn(source))) await ask('read_lines', { source, path, line: 100, around: 200 });
    for (const { kind, name } of (await ask('list_objects', { source })).items)
      await ask('get_object', { source, kind, name });
    for (const { id } of (await ask('list_flakes', {})).items.slice(0, 4)) await ask('get_flake', { id });
    for (const { run } of (await ask('list_runs', {})).items) await ask('get_stored_run', { run });
    return { replies, tools: (await client.listTools()).tools.map(({ name }) => name) };
  } finally {
    await client.close();
  }
}

export const inRunFolder = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`run/${path}`, text]));
