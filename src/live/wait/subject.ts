import type { Resource } from '../../evidence/objects/resource.ts';
import { InputError } from '../../sources/input-error.ts';
import type { Kind } from '../api/kinds.ts';
import type { View } from './view.ts';
import type { Target } from './wait-file.ts';
import { targetOf } from './wait-file.ts';

/** What the user named: one object, or those of a kind that have some labels. */
export type Subject = { kind: string; name?: string; selector?: string; text: string };

export type Found = { kind: Kind; target: Target; resource: Resource | undefined };

/** Reads `kind/name`, or `kind` with a selector. With `usualKind`, a bare name will do. */
export function parseSubject(text: string, selector?: string, usualKind?: string): Subject {
  const [first = '', name, ...rest] = text.split('/');
  if (selector !== undefined) {
    if (name === undefined && first)
      return { kind: first, selector, text: selector ? `${first} with ${selector}` : `all ${first}` };
    throw new InputError(`With a selector, give only a kind, not "${text}".`);
  }
  if (first && name && rest.length === 0) return { kind: first, name, text };
  if (first && name === undefined && usualKind) return { kind: usualKind, name: first, text: `${usualKind}/${first}` };
  throw new InputError(`"${text}" does not name an object. Write kind/name, such as deployment/web.`);
}

export async function findNamed(view: View, subject: Subject): Promise<Found> {
  const kind = await view.kind(subject.kind);
  const target = targetOf(kind, view.client.namespace, subject.name ?? '');
  return { kind, target, resource: await view.object(kind, target.namespace, target.name) };
}

export function absence({ kind, namespace, name }: Target): string {
  return `${kind} ${name} does not exist${namespace ? ` in the namespace ${namespace}` : ''}`;
}

export function refuseKind(kind: Kind, check: string, wanted: string): never {
  throw new InputError(`"${check}" is for ${wanted}, not for a ${kind.kind}.`);
}
