import type { EventsLogFile } from './events.ts';
import type { Files } from './files.ts';
import { HEAD_BYTES, rolesByContent } from './layouts/by-content.ts';
import type { FileRole } from './layouts/layout.ts';
import { LAYOUTS } from './layouts/layouts.ts';
import { listingOf } from './layouts/listing.ts';
import type { LogFile } from './logs/logs.ts';
import type { IndexedFile } from './objects/object-index.ts';
import type { Dump } from './objects/resource.ts';

/** A run's files, sorted by what they hold. */
export type Inventory = {
  objects: IndexedFile[];
  eventLogs: EventsLogFile[];
  collectedKinds: { path: string; dump: Dump }[];
  logs: LogFile[];
  tests: string[];
  plainText: string[];
  runMetadata: string[];
  waits: string[];
};

const MOST_FILES_SNIFFED = 5000;
const SNIFFED_AT_ONCE = 32;

function file(inventory: Inventory, path: string, role: FileRole): void {
  if (role.holds === 'objects') inventory.objects.push({ path, ...role });
  else if (role.holds === 'log') inventory.logs.push({ path, ...role.log });
  else if (role.holds === 'events-log') inventory.eventLogs.push({ path, namespace: role.namespace });
  else if (role.holds === 'collected-kinds') inventory.collectedKinds.push({ path, dump: role.dump });
  else if (role.holds === 'tests') (role.unsure ? inventory.plainText : inventory.tests).push(path);
  else if (role.holds === 'run-metadata') inventory.runMetadata.push(path);
  else if (role.holds === 'wait') inventory.waits.push(path);
}

export async function takeInventory(paths: readonly string[], files: Files): Promise<Inventory> {
  const inventory: Inventory = {
    objects: [],
    eventLogs: [],
    collectedKinds: [],
    logs: [],
    tests: [],
    plainText: [],
    runMetadata: [],
    waits: [],
  };
  // A file that was compressed afterwards is still the same file.
  const names = paths.map((path) => (path.endsWith('.gz') ? path.slice(0, -3) : path));
  const listing = listingOf(names);
  const layouts = LAYOUTS.flatMap((layout) => layout(listing) ?? []);
  const unknown: string[] = [];
  for (const [index, path] of paths.entries()) {
    let role: FileRole | FileRole[] | undefined;
    for (const layout of layouts) role ??= layout(names[index] ?? path);
    if (Array.isArray(role)) for (const one of role) file(inventory, path, one);
    else if (role) file(inventory, path, role);
    else unknown.push(path);
  }

  const [firstLeftOut, ...others] = unknown.splice(MOST_FILES_SNIFFED);
  if (firstLeftOut) {
    files.warn(
      firstLeftOut,
      `not read, nor were ${others.length} more: over ${MOST_FILES_SNIFFED} files are in no known layout`,
    );
  }
  for (let start = 0; start < unknown.length; start += SNIFFED_AT_ONCE) {
    const batch = unknown.slice(start, start + SNIFFED_AT_ONCE);
    const heads = await Promise.all(batch.map((path) => files.head(path, HEAD_BYTES)));
    for (const [index, path] of batch.entries()) {
      const head = heads[index];
      if (head?.trim() === '') files.warn(path, 'the file is empty');
      else if (head) for (const role of await rolesByContent(path, head, files)) file(inventory, path, role);
    }
  }
  return inventory;
}
