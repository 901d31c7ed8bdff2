import { readProwMetadata } from '../formats/ci/prow.ts';
import type { FailedWait } from '../formats/failed-wait.ts';
import { parseFailedWait } from '../formats/failed-wait.ts';
import { memoised } from '../formats/memoised.ts';
import type { Source } from '../sources/source.ts';
import { eventStore } from './events.ts';
import type { Evidence, RunFacts } from './evidence.ts';
import type { Files, Warning } from './files.ts';
import { filesOf } from './files.ts';
import type { Inventory } from './inventory.ts';
import { takeInventory } from './inventory.ts';
import { type FolderOf, jobFolders, type Results } from './job-folders.ts';
import { logStore } from './logs/log-store.ts';
import { objectIndex } from './objects/object-index.ts';
import type { CollectedKinds } from './objects/object-view.ts';
import { objectsAt } from './objects/object-view.ts';
import { asIndexedFile, quotedBy, withNodeNames } from './quoted/quoted-objects.ts';
import type { TestRun } from './tests/read-tests.ts';
import { readTests } from './tests/read-tests.ts';

/** One run. Only its test output and metadata have been read; the rest is read as questions are asked. */
export type Run = {
  facts: RunFacts;
  tests: TestRun;
  waits: FailedWait[];
  /** When `collect` took the dump. */
  collectedAt?: number;
  /** The evidence as of a moment, or with none, as last seen. With a job's folder, other jobs' files are left out. */
  at(time?: number, folder?: string): Evidence;
  warnings(): Warning[];
};

type Text = { path: string; text: string };

async function readAll(paths: readonly string[], files: Files): Promise<Text[]> {
  const texts = await Promise.all(paths.map(async (path) => ({ path, text: await files.text(path) })));
  return texts.filter((file): file is Text => file.text !== undefined);
}

async function parseEach<Parsed>(
  paths: string[],
  files: Files,
  parse: (path: string, text: string) => Parsed,
): Promise<Parsed[]> {
  return (await readAll(paths, files)).flatMap(({ path, text }) => {
    try {
      return [parse(path, text)];
    } catch (error) {
      files.warn(path, (error as Error).message);
      return [];
    }
  });
}

async function readCollectedKinds(
  { collectedKinds }: Inventory,
  files: Files,
): Promise<(CollectedKinds & { path: string })[]> {
  const lists = collectedKinds.map(({ path, dump }) =>
    parseEach([path], files, (_, text): CollectedKinds & { path: string } => {
      const { kinds, namespaces, at } = JSON.parse(text) as {
        at: string;
        kinds: { kind: string }[];
        namespaces: string[] | null;
      };
      return {
        path,
        dump,
        kinds: kinds.map(({ kind }) => kind),
        namespaces: namespaces?.map(String),
        at: Date.parse(at) || undefined,
      };
    }),
  );
  return (await Promise.all(lists)).flat();
}

async function readTestRun(inventory: Inventory, files: Files): Promise<TestRun> {
  const { tests, plainText } = inventory;
  const findJobs = (results: Results): FolderOf => jobFolders(inventory, results);
  const sure = await readAll(tests, files);
  const run = await readTests(sure, files.warn, findJobs);
  if (run.found || plainText.length === 0) return run;
  return readTests([...sure, ...(await readAll(plainText, files))], files.warn, findJobs);
}

const withoutGaps = (facts: RunFacts = {}): RunFacts =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));

export async function loadRun(source: Source): Promise<Run> {
  const files = filesOf(source);
  const inventory = await takeInventory(source.paths, files);
  const [tests, metadata, waits, collected] = await Promise.all([
    readTestRun(inventory, files),
    readAll(inventory.runMetadata, files),
    parseEach(inventory.waits, files, parseFailedWait),
    readCollectedKinds(inventory, files),
  ]);
  const { run: prow, podTrouble, cloneFailure } = readProwMetadata(metadata, files.warn);
  const facts = { ...withoutGaps(source.run), ...withoutGaps(prow) };
  const job = { logs: () => tests.jobLogs, podTrouble, cloneFailure, suiteFailures: tests.suiteFailures };

  const ofJob = memoised((folder: string | undefined): ((time?: number) => Evidence) => {
    const isOwn = (path = ''): boolean => folder === undefined || (tests.folderOf(path) ?? folder) === folder;
    const own = <File extends { path: string }>(all: File[]): File[] => all.filter(({ path }) => isOwn(path));
    const quoted = quotedBy(tests.failed.filter((test) => folder === undefined || test.folder === folder));
    const printed = quoted.map(asIndexedFile);
    const text = async (path: string): Promise<string | undefined> =>
      printed.some((file) => file.path === path) ? '' : files.text(path);
    const index = objectIndex([...own(inventory.objects), ...printed], { ...files, text });
    const eventsOf = eventStore(own(inventory.eventLogs), files);
    const logsNear = logStore(withNodeNames(own(inventory.logs), quoted), files);
    const alongside = tests.tests.filter(({ steps }) => isOwn(steps[0]?.citation.path));
    return memoised((time: number | undefined): Evidence => {
      const objects = objectsAt(index, own(collected), time ?? Number.POSITIVE_INFINITY);
      const logs = logsNear(time ?? facts.startedAt ?? facts.finishedAt ?? Date.now());
      return { run: facts, folder, job, tests: alongside, objects, events: eventsOf(objects), logs };
    });
  });
  const at = (time?: number, folder?: string): Evidence => ofJob(folder)(time);
  return { facts, tests, waits, collectedAt: collected[0]?.at, at, warnings: files.warnings };
}
