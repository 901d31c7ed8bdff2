export type DocumentPath = readonly (string | number)[];

/** Offsets in the file's text. */
export type Range = { start: number; end: number };

/** One YAML or JSON value of a file, which remembers where its parts are written. */
export type Document = {
  value: unknown;
  /** The kind of the List that it is an item of. */
  listKind?: string;
  /** From the field's key to the end of its value. For a path that does not exist, its longest part that does. */
  rangeOf(path: DocumentPath): Range;
};

/** What could be read, and what was wrong with the rest. */
export type Documents = { documents: Document[]; problem?: string };

export const DEEPEST_NESTING = 100;
