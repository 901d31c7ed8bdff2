import type { VNode } from 'preact';
import { day } from '../../history/wording.ts';
import { Bullets, Card } from '../parts/parts.tsx';
import type { DashboardData, SiteGroup } from '../site/data.ts';
import { hrefTo } from './address.ts';
import { GroupLink } from './causes.tsx';
import { GridCard } from './grid-card.tsx';
import { GroupTable } from './lists.tsx';
import type { Selection } from './select.ts';
import { newsOf } from './select.ts';

const MOST_SHOWN = 5;

function News({ title, groups, say }: { title: string; groups: SiteGroup[]; say(group: SiteGroup): string }): VNode {
  return (
    <Card title={title}>
      <div class="stack tight">
        {groups.length === 0 && <p class="muted">Nothing.</p>}
        {groups.slice(0, MOST_SHOWN).map((group) => (
          <div key={group.id}>
            <GroupLink id={group.id} />
            <p class="muted small indented">{say(group)}</p>
          </div>
        ))}
        {groups.length > MOST_SHOWN && <a href={hrefTo({ view: 'groups' })}>{groups.length - MOST_SHOWN} more</a>}
      </div>
    </Card>
  );
}

export function Overview({ data, selection, job }: { data: DashboardData; selection: Selection; job?: string }): VNode {
  const { fresh, stopped } = newsOf(selection.groups, data.total);
  const active = selection.groups.filter(({ state }) => state !== 'quiet');
  // What fails every run blocks everyone, however little it has cost so far.
  const first = active.toSorted((a, b) => Number(b.state === 'failing') - Number(a.state === 'failing'));
  return (
    <>
      <div class="columns">
        <Card title="Fix first" tools={<a href={hrefTo({ view: 'groups' })}>All causes</a>}>
          <GroupTable groups={first.slice(0, MOST_SHOWN)} total={data.total} job={job} />
        </Card>
        <div class="stack">
          <News
            title="New or worse this week"
            groups={fresh}
            say={({ details, firstSeen }) => details?.since.text ?? `First seen on ${day(firstSeen)}.`}
          />
          <News
            title="Stopped lately"
            groups={stopped}
            say={({ lastSeen, stateReason }) => `Last failed on ${day(lastSeen)}: ${stateReason}.`}
          />
        </div>
      </div>
      <GridCard data={data} selection={selection} />
      {data.waits.length > 0 && (
        <Card title="Waits that are getting slower">
          <Bullets items={data.waits} />
        </Card>
      )}
    </>
  );
}
