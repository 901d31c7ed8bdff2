import type { Citation } from '../../formats/citation.ts';

export type FieldPath = readonly (string | number)[];

/**
 * A place in an object: its value, and where the file says so.
 * Artifacts are untrusted, so a missing value or one of the wrong type reads as absent and never throws.
 */
export class Field {
  readonly value: unknown;
  readonly path: FieldPath;
  readonly #locate: (path: FieldPath) => Citation;

  constructor(value: unknown, path: FieldPath, locate: (path: FieldPath) => Citation) {
    this.value = value;
    this.path = path;
    this.#locate = locate;
  }

  /** Follows a dotted path, such as `status.nodeRef.name`. */
  field(dotted: string): Field {
    return dotted.split('.').reduce<Field>((field, key) => field.key(key), this);
  }

  /** Follows one key, which may hold dots, as label and annotation keys do. */
  key(key: string | number): Field {
    const holds = typeof this.value === 'object' && this.value !== null && Object.hasOwn(this.value, key);
    const value = holds ? (this.value as Record<string | number, unknown>)[key] : undefined;
    return new Field(value, [...this.path, key], this.#locate);
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get text(): string | undefined {
    return ['string', 'number', 'boolean'].includes(typeof this.value) ? String(this.value) : undefined;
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
    return this.#locate(this.path);
  }
}
