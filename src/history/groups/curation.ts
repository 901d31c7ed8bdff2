// The `groups:` of flaketrace.yaml. They apply when the store is read, so an edit needs no new ingest.
import { InputError } from '../../sources/input-error.ts';
import { literal, literals } from '../store/database.ts';
import type { Filter } from './filter.ts';
import { failureCondition } from './filter.ts';
import { GROUP_ID, idOf } from './keys.ts';

export type CuratedGroup = { id: string; name?: string; link?: string; ids: string[]; match?: Filter };

const ENTRY_KEYS = ['name', 'link', 'ids', 'match'];
const MATCH_KEYS = ['text', 'test', 'job', 'branch', 'cause'];

function mapWithKeys(value: unknown, keys: string[], where: string): Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new InputError(`${where} must be a map of ${keys.join(', ')}`);
  }
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown) throw new InputError(`${where} has the unknown key "${unknown}"; use ${keys.join(', ')}`);
  return value as Record<string, unknown>;
}

function checkTexts(map: Record<string, unknown>, where: string): Record<string, string | undefined> {
  const bad = Object.keys(map).find(
    (key) => map[key] !== undefined && (typeof map[key] !== 'string' || map[key] === ''),
  );
  if (bad) throw new InputError(`${where}: "${bad}" must be text; put it in quotes`);
  return map as Record<string, string>;
}

function entryOf(value: unknown, where: string): CuratedGroup {
  const entry = mapWithKeys(value, ENTRY_KEYS, where);
  const { name, link } = checkTexts({ name: entry.name, link: entry.link }, where);
  if (link && !/^https?:\/\/\S+$/.test(link)) throw new InputError(`${where}: "link" must be an http or https address`);
  const ids = [entry.ids ?? []].flat().map(String);
  const bad = ids.find((id) => !GROUP_ID.test(id));
  if (bad)
    throw new InputError(`${where}: ${bad} is no group id. An id is 10 hex digits; quote one that looks like a number`);
  if (entry.match === undefined) {
    if (ids[0] === undefined) throw new InputError(`${where} needs "ids", "match" or both`);
    return { id: ids[0], name, link, ids };
  }
  const match = checkTexts(mapWithKeys(entry.match, MATCH_KEYS, `${where}: "match"`), where);
  if (!name || Object.keys(match).length === 0)
    throw new InputError(`${where} needs a "name", and something to "match"`);
  return { id: idOf(`named\n${name}`), name, link, ids, match };
}

export function curatedGroupsOf(config: { path: string; data: Record<string, unknown> } | undefined): CuratedGroup[] {
  const entries = config?.data.groups ?? [];
  if (!Array.isArray(entries)) throw new InputError(`${config?.path}: "groups" must be a list`);
  return entries.map((entry, index) => entryOf(entry, `${config?.path}: group ${index + 1}`));
}

/** SQL for a failure's group. Splits come before merges, and otherwise the first entry that fits wins. */
export function groupExpression(curated: readonly CuratedGroup[]): string {
  const cases = [...curated.filter((group) => group.match), ...curated.filter((group) => !group.match)].map(
    ({ id, ids, match }) => {
      const among = ids.length > 0 ? `list_has_any(list_append(former_ids, own_id), ${literals(ids)})` : 'true';
      return `WHEN ${among} AND ${failureCondition(match ?? {})} THEN ${literal(id)}`;
    },
  );
  return cases.length > 0 ? `CASE ${cases.join(' ')} ELSE own_id END` : 'own_id';
}
