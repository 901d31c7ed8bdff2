import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { checkStore } from '../../history/store/folder.ts';
import { createServer } from '../../mcp/server.ts';
import { readConfigFile } from '../../report/config.ts';
import { InputError } from '../../sources/input-error.ts';
import type { McpFlags } from './commands.ts';

export async function runMcp(allowed: string[], { store, config }: McpFlags): Promise<void> {
  if (allowed.length === 0 && store === undefined)
    throw new InputError('Name what an agent may read: folders, files or link prefixes, or a history with --store.');
  if (store !== undefined) checkStore(store);
  const { server, close } = createServer({ allowed, store, config: await readConfigFile(config, allowed) });
  await server.connect(new StdioServerTransport());
  // With its input closed, Node.js runs out of work only once the last reply is written.
  await once(process, 'beforeExit');
  await close();
}
