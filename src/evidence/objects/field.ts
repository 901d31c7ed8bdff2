import type { Citation } from '../../formats/citation.ts';
import { memoised } from '../../formats/memoised.ts';

export type FieldPath = readonly (string | number)[];

type Locate = (path: FieldPath) => Citation;

const keysOf = memoised((dotted: string): string[] => dotted.split('.'));

/**
 * A place in an object: its value, and where the file says so.
 * Artifacts are untrusted, so a missing value or one of the wrong type reads as absent and never throws.
 */
export class Field {
  readonly value: unknown;
  /** The field that holds this one or, for a whole object, what finds a path in its file. */
  readonly #above: Field | Locate;
  readonly #key: string | number;

  constructor(value: unknown, above: Field | Locate, key: string | number = '') {
    this.value = value;
    this.#above = above;
    this.#key = key;
  }

  /** Made only when asked for, since few of the fields that are read get cited. */
  get path(): FieldPath {
    return this.#above instanceof Field ? [...this.#above.path, this.#key] : [];
  }

  /** Follows a dotted path, such as `status.nodeRef.name`. */
  field(dotted: string): Field {
    let field: Field = this;
    for (const key of keysOf(dotted)) field = field.key(key);
    return field;
  }

  /** Follows one key, which may hold dots, as label and annotation keys do. */
  key(key: string | number): Field {
    const holds = typeof this.value === 'object' && this.value !== null && Object.hasOwn(this.value, key);
    return new Field(holds ? (this.value as Record<string | number, unknown>)[key] : undefined, this, key);
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get text(): string | undefined {
    const { value } = this;
    return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
      ? String(value)
      : undefined;
  }

  get number(): number | undefined {
    return typeof this.value === 'number' ? this.value : undefined;
  }

  get time(): number | undefined {
    const time = typeof this.value === 'string' ? Date.parse(this.value) : Number.NaN;
    return time > 0 ? time : undefined;
  }

  get items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.key(index)) : [];
  }

  get entries(): [string, Field][] {
    const isMap = typeof this.value === 'object' && this.value !== null && !Array.isArray(this.value);
    return isMap ? Object.keys(this.value).map((key) => [key, this.key(key)]) : [];
  }

  /** A map of strings, such as labels or a selector. */
  get strings(): Record<string, string> {
    return Object.fromEntries(this.entries.map(([key, field]) => [key, field.text ?? '']));
  }

  /** The line that holds this field. For an absent one, the nearest field above it that exists. */
  cite(): Citation {
    let above = this.#above;
    while (above instanceof Field) above = above.#above;
    return above(this.path);
  }
}
