import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRepository } from '../../src/history/github/repository-name.ts';
import { curatedGroupsOf } from '../../src/history/groups/curation.ts';
import { parseTime } from '../../src/history/groups/filter.ts';
import { isInShard, parseShard } from '../../src/history/ingest/shard.ts';
import { literal, openDatabase } from '../../src/history/store/database.ts';
import { InputError } from '../../src/sources/input-error.ts';
import { holds, name, time } from '../support/properties.js';

test('a time is read back in any zone, as a date, and as an age', () => {
  holds(time, fc.nat(9), fc.nat(9999), (at, hours, days) => {
    const local = new Date(at + hours * 3_600_000).toISOString().slice(0, -1);
    expect(parseTime(`${local}+0${hours}:00`)).toBe(at);
    expect(parseTime(new Date(at).toISOString().slice(0, 10))).toBe(at - (at % 86_400_000));
    expect(parseTime(`${days}d`, at)).toBe(at - days * 86_400_000);
  });
});

test('each run is in exactly one shard', () => {
  holds(fc.string(), fc.integer({ min: 1, max: 20 }), (run, count) => {
    const shards = Array.from({ length: count }, (_, index) => parseShard(`${index}/${count}`, {}));
    expect(shards.filter((shard) => isInShard(run, shard))).toHaveLength(1);
    expect(() => parseShard(`${count}/${count}`, {})).toThrow(InputError);
  });
});

test('a repository is the same in each spelling', () => {
  const [start, end] = [fc.constantFrom('', 'github.com/', 'https://github.com/'), fc.constantFrom('', '/', '.git')];
  holds(start, name, name, end, (before, owner, repo, after) => {
    expect(parseRepository(`${before}${owner}/${repo}${after}`)).toMatchObject({ host: 'github.com', owner, repo });
  });
});

test("any value in a config's groups is read or refused in a line", () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(['0123456789'], { text: 'a' }, 'a'));
  holds(fc.array(fc.dictionary(fc.constantFrom('name', 'link', 'ids', 'match'), value), { maxLength: 2 }), (groups) => {
    let read;
    try {
      read = curatedGroupsOf({ path: 'config', data: { groups } });
    } catch (error) {
      return void expect(error).toBeInstanceOf(InputError);
    }
    expect(read).toHaveLength(groups.length);
  });
});

test('any text stays text in SQL', async () => {
  const piece = fc.oneof(fc.constantFrom("'", '\\', '$$', '--', '/*', ';', '\n', '?'), fc.string({ unit: 'grapheme' }));
  const texts = fc.sample(
    fc.array(piece).map((pieces) => pieces.join('')),
    { seed: 1, numRuns: 200 },
  );
  const database = await openDatabase();
  const [row] = await database.query(`SELECT [${texts.map(literal)}] AS texts`).finally(database.close);
  expect(row.texts).toEqual(texts);
});
