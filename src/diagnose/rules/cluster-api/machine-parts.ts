import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Question, Span } from '../../rule.ts';

/** A Machine with its bootstrap config, its infrastructure machine and its Node, as far as the dump has them. */
export type Parts = { machine: Resource; config?: Resource; host?: Resource; node?: Resource; window: Span };

/** The same question of each of these objects that exists. */
export function ask(
  window: Span,
  about: 'ready' | 'reconciled' | 'booted',
  ...subjects: (Resource | undefined)[]
): Question[] {
  return subjects.flatMap((subject) => (subject ? [{ about, subject, window }] : []));
}
