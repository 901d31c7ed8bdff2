import type { ObjectRef } from '../evidence/objects/resource.ts';
import { shorten } from '../formats/shorten.ts';
import { redactText } from '../redact/text.ts';

/** `12:22:46`, in UTC as every time in a report is. */
export const clock = (time: number): string => new Date(time).toISOString().slice(11, 19);

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const titleOf = ({ kind, name }: ObjectRef): string => `${kind} ${name}`;

export function listed(items: readonly string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

/** Artifact text made fit for a sentence. It is redacted before the cut, which could leave a secret unrecognisable. */
export function gist(text: string, focus?: string | RegExp, length = 200): string {
  return shorten(redactText(text).replace(/\s+/g, ' ').trim(), length, focus).replace(/\.$/, '');
}

/** A name from the artifacts as one word of a command that the reader may paste into a shell. */
export const shellWord = (text = ''): string =>
  /^\w[\w./:-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
