import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatDuration } from '../../formats/go-duration.ts';
import { totalOf } from '../../history/statistics/counts.ts';
import { percent } from '../../history/wording.ts';
import { Badge, WebLink } from '../parts/parts.tsx';
import { minuteOf } from '../parts/time.ts';
import type { DashboardData, SiteGroup, SiteRun } from '../site/data.ts';
import { GroupLink, StateBadge } from './causes.tsx';
import { Sparkline } from './rate-chart.tsx';

const ROWS_AT_ONCE = 100;

type TableProps<Item> = { head: VNode; items: readonly Item[]; row(item: Item): VNode };

function Table<Item>({ head, items, row }: TableProps<Item>): VNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (items.length === 0) return <p class="muted">Nothing to show.</p>;
  return (
    <>
      <table>
        <thead>{head}</thead>
        <tbody>{items.slice(0, shown).map(row)}</tbody>
      </table>
      {items.length > shown && (
        <button type="button" class="button" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          Show more ({items.length - shown} left)
        </button>
      )}
    </>
  );
}

type GroupTableProps = { groups: SiteGroup[]; total: DashboardData['total']; job?: string };

export function GroupTable({ groups, total, job }: GroupTableProps): VNode {
  const head = (
    <tr>
      <th>Cause</th>
      <th class="nowrap">{job ? 'In this job' : 'Runs hit'}</th>
      <th class="roomy">{job ? 'All jobs' : 'Over time'}</th>
      <th class="roomy nowrap">CI time lost</th>
    </tr>
  );
  const row = (group: SiteGroup): VNode => {
    const { failed, runs } = totalOf(group.jobs.filter((one) => !job || one.job === job));
    return (
      <tr key={group.id} class="group-row">
        <td>
          <GroupLink id={group.id} />
          <p class="muted small indented">
            <StateBadge group={group} /> {group.details?.diagnosis?.fix ?? group.tests[0]}
          </p>
        </td>
        <td class="nowrap">
          <strong>{percent(failed / runs)}</strong>
          <p class="muted small">
            {failed} of {runs}
          </p>
        </td>
        <td class="roomy">{group.details && <Sparkline group={group} total={total} />}</td>
        <td class="roomy nowrap">{group.lostMs > 0 ? formatDuration(group.lostMs) : 'unknown'}</td>
      </tr>
    );
  };
  return <Table head={head} items={groups} row={row} />;
}

export function RunTable({ runs }: { runs: SiteRun[] }): VNode {
  const head = (
    <tr>
      <th>Started, UTC</th>
      <th>Job</th>
      <th class="roomy">Commit</th>
      <th>Result</th>
    </tr>
  );
  const row = ({ run, page, url, startedAt, job, id, commit, status, groups }: SiteRun): VNode => (
    <tr key={run}>
      <td class="when">{page ? <a href={page}>{minuteOf(startedAt)}</a> : minuteOf(startedAt)}</td>
      <td>
        <WebLink url={url}>
          {job} {id}
        </WebLink>
      </td>
      <td class="roomy nowrap">
        <code>{commit?.slice(0, 10)}</code>
      </td>
      <td>
        <div class="row">
          <Badge tone={status === 'failed' ? 'red' : status === 'passed' ? 'green' : ''}>{status}</Badge>
          {groups.slice(0, 3).map((group) => (
            <GroupLink key={group} id={group} />
          ))}
          {groups.length > 3 && `and ${groups.length - 3} more`}
        </div>
      </td>
    </tr>
  );
  return <Table head={head} items={runs} row={row} />;
}
