import type { Field } from './field.ts';
import type { Dump, ObjectRef, Resource } from './resource.ts';

export type ObjectQuery = {
  kind?: string;
  group?: string;
  namespace?: string;
  name?: string;
  /** The name of its owner, of a Pod's node, or of an Event's object. Files without that name are not parsed. */
  linkedTo?: string;
};

/** The objects of a run, each in the version that best shows the moment of failure. Files are parsed on demand. */
export type Objects = {
  dumps: readonly Dump[];
  get(ref: ObjectRef): Promise<Resource | undefined>;
  /** Sorted by kind, namespace and name. Events are left out unless `kind` asks for them. */
  list(query: ObjectQuery): Promise<Resource[]>;
  /** Only the dump that this object came from, so that another cluster's or moment's objects do not mix in. */
  beside(resource: Resource): Objects;
  within(dump: Dump): Objects;
  /** The object that a reference field such as `spec.infrastructureRef` points at. */
  follow(from: Resource, reference: Field): Promise<Resource | undefined>;
  owners(resource: Resource): Promise<Resource[]>;
  children(owner: Resource, kind?: string): Promise<Resource[]>;
  /** Every version in any dump or stream, oldest first, whichever dump this view is limited to. */
  versions(ref: Partial<ObjectRef>): Promise<Resource[]>;
  /** The files read so far, in these namespaces or kube-system or none, that turned out cut short or malformed. */
  damaged(namespaces: readonly (string | undefined)[]): string[];
  /** Absence is evidence only where this is true. */
  collected(kind: string, namespace?: string): Promise<boolean>;
};
