// What all tools share: how they are declared, and how their replies are paged and redacted.
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { shorten } from '../formats/shorten.ts';
import { parseTime } from '../history/groups/filter.ts';
import { redactDeep, redactText } from '../redact/text.ts';
import { inert, withInertEscapes } from '../report/formats/terminal.ts';
import { InputError } from '../sources/input-error.ts';

/** About 5,000 tokens. */
const PAGE_CHARACTERS = 20_000;
const LONGEST_TEXT = 4000;

export const paging = {
  offset: z.int().min(0).default(0).describe('The nextOffset of the page before'),
  limit: z.int().min(1).max(500).default(50).describe('A page may hold fewer, to stay small'),
};

export const timeText = z.string().describe('UTC unless it has a zone, as in 2025-10-21T12:00:05Z');

export function timeOf(text: string | undefined): number | undefined {
  const time = text === undefined ? undefined : parseTime(text);
  if (text === undefined || time !== undefined) return time;
  throw new InputError(`"${text}" is no time. Write one such as 2025-10-21T12:00:05Z, 2025-10-21 or 14d.`);
}

/** Cut only after redaction, which needs a text whole. */
const safeJson = (value: unknown): string =>
  withInertEscapes(
    JSON.stringify(redactDeep(value), (_, item) => (typeof item === 'string' ? shorten(item, LONGEST_TEXT) : item)),
  );

export type Paging = { offset: number; limit: number };
export type Page<Item> = { total: number; items: Item[]; nextOffset?: number };

/** The first of `items`, which begin at `offset` among `total`, that fit in a reply. */
export function fitted<Item>(items: readonly Item[], offset: number, total: number): Page<Item> {
  let size = 0;
  const overflow = items.findIndex((item, index) => {
    size += safeJson(item).length;
    return index > 0 && size > PAGE_CHARACTERS;
  });
  const kept = items.slice(0, overflow < 0 ? undefined : overflow);
  return { total, items: kept, nextOffset: offset + kept.length < total ? offset + kept.length : undefined };
}

export const pageOf = <Item>(all: readonly Item[], { offset, limit }: Paging): Page<Item> =>
  fitted(all.slice(offset, offset + limit), offset, all.length);

export function addTool<Shape extends z.ZodRawShape>(
  server: McpServer,
  name: string,
  description: string,
  shape: Shape,
  answer: (input: z.output<z.ZodObject<Shape>>) => Promise<object>,
): void {
  const inputSchema: z.ZodType = z.strictObject(shape);
  const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true };
  server.registerTool(name, { description, inputSchema, annotations }, async (input): Promise<CallToolResult> => {
    try {
      return { content: [{ type: 'text', text: safeJson(await answer(input as z.output<z.ZodObject<Shape>>)) }] };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: inert(redactText((error as Error).message)) }] };
    }
  });
}
