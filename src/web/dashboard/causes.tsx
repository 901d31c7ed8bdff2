// Each of the costliest groups has a colour and a letter, the same in every view.
import type { VNode } from 'preact';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { Badge } from '../parts/parts.tsx';
import type { SiteGroup } from '../site/data.ts';
import { hrefTo } from './address.ts';

export type Look = { group?: SiteGroup; letter: string; colour: string };
export type LookUp = (id: string | undefined) => Look;

const LETTERS = 'ABCDEFGH';
const STATES = {
  failing: { tone: 'red', words: '✗ Failing' },
  flaky: { tone: 'amber', words: '↺ Flaky' },
  once: { tone: '', words: 'Seen once' },
  quiet: { tone: 'green', words: '✓ Stopped' },
} as const;

export function looksOf(groups: readonly SiteGroup[]): LookUp {
  const ranks = new Map(groups.map(({ id }, rank) => [id, rank]));
  return (id) => {
    const rank = ranks.get(id ?? '') ?? -1;
    return { group: groups[rank], letter: LETTERS[rank] ?? '✗', colour: `cause-${LETTERS[rank] ?? 'other'}` };
  };
}

export const Looks = createContext(looksOf([]));

export const lettered = (groups: readonly SiteGroup[], lookUp: LookUp): SiteGroup[] =>
  groups.filter(({ id }) => LETTERS.includes(lookUp(id).letter));

export function Swatch({ id }: { id?: string }): VNode {
  const { letter, colour } = useContext(Looks)(id);
  return <span class={`swatch ${colour}`}>{letter}</span>;
}

export function GroupLink({ id }: { id: string }): VNode {
  const { group } = useContext(Looks)(id);
  return (
    <span class="group-link">
      <Swatch id={id} />
      {group ? (
        <a href={hrefTo({ group: id })} title={group.title}>
          {group.title}
        </a>
      ) : (
        id
      )}
    </span>
  );
}

export function StateBadge({ group: { state } }: { group: SiteGroup }): VNode {
  return <Badge tone={STATES[state].tone}>{STATES[state].words}</Badge>;
}
