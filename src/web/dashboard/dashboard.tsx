import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { count, day } from '../../history/wording.ts';
import { Card, ExampleBanner } from '../parts/parts.tsx';
import type { DashboardData } from '../site/data.ts';
import type { Address } from './address.ts';
import { hrefTo, useAddress } from './address.ts';
import { Looks, looksOf } from './causes.tsx';
import { GridCard } from './grid-card.tsx';
import { GroupPage } from './group-page.tsx';
import { GroupTable, RunTable } from './lists.tsx';
import { Overview } from './overview.tsx';
import { matcher, select } from './select.ts';

const VIEWS = { '': 'Overview', grid: 'Grid', groups: 'Causes', runs: 'Runs' };

type ViewProps = { data: DashboardData; address: Address };

function Filters({ data, address, filter }: ViewProps & { filter(change: Address): void }): VNode {
  const jobs = [...new Set([...data.runs, ...data.groups.flatMap((group) => group.jobs)].map(({ job }) => job))].sort();
  return (
    <search class="row filters">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search tests, causes and messages"
        value={address.q ?? ''}
        onInput={({ currentTarget }) => filter({ q: currentTarget.value })}
      />
      <select
        aria-label="Job"
        value={address.job ?? ''}
        onChange={({ currentTarget }) => filter({ job: currentTarget.value })}
      >
        <option value="">All jobs</option>
        {jobs.map((job) => (
          <option key={job} value={job}>
            {job}
          </option>
        ))}
      </select>
      <select
        aria-label="Cause"
        value={address.cause ?? ''}
        onChange={({ currentTarget }) => filter({ cause: currentTarget.value })}
      >
        <option value="">All causes</option>
        {data.groups.map(({ id, title }) => (
          <option key={id} value={id}>
            {title}
          </option>
        ))}
      </select>
    </search>
  );
}

function View({ data, address }: ViewProps): VNode {
  const selection = useMemo(() => select(data, address), [address]);
  const { view, q, job, cause } = address;
  if (view === 'grid') return <GridCard data={data} selection={selection} isTall />;
  if (view === 'groups') {
    const leftOut = data.total.groups - data.groups.length;
    return (
      <Card title={`${count(selection.groups.length, 'group')} of failures, the costliest first`}>
        <GroupTable groups={selection.groups} total={data.total} job={job} />
        {leftOut > 0 && <p class="muted">This site leaves out {count(leftOut, 'cheaper group')}.</p>}
      </Card>
    );
  }
  if (view !== 'runs') return <Overview data={data} selection={selection} job={job} />;
  const [matches, found] = [matcher(q), new Set(selection.groups.map(({ id }) => id))];
  const runs = selection.columns
    .flatMap((column) => data.runs[column] ?? [])
    .filter((run) => run.groups.some((id) => found.has(id)) || (!cause && matches([run.run, run.commit, run.branch])));
  return (
    <Card title={`${count(runs.length, 'run')}, the newest first`}>
      <RunTable runs={runs} />
    </Card>
  );
}

export function Dashboard(data: DashboardData): VNode {
  const [address, filter] = useAddress();
  const lookUp = useMemo(() => looksOf(data.groups), []);
  const { runs, failedRuns, from, to } = data.total;
  const group = data.groups.find(({ id, aliases }) => [id, ...aliases].includes(address.group ?? ''));
  const title = group?.title ?? Object.entries(VIEWS).find(([view]) => view === address.view)?.[1] ?? VIEWS[''];
  const main = useRef<HTMLElement>(null);
  const shownTitle = useRef(title);
  useEffect(() => {
    document.title = `${title} · flaketrace${data.isExample ? ' example' : ''}`;
    if (shownTitle.current === title) return;
    shownTitle.current = title;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <Looks.Provider value={lookUp}>
      {data.isExample && <ExampleBanner />}
      <header class="top">
        <span class="brand">flaketrace</span>
        <nav class="tabs" aria-label="Views">
          {Object.entries(VIEWS).map(([view, name]) => (
            <a key={view} href={hrefTo({ view, group: '' })} aria-current={name === title ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <span class="muted end">
          {count(runs, 'run')}, {failedRuns} failed{from && to ? `, ${day(from)} to ${day(to)}` : ''}
        </span>
      </header>
      <main class="stack" ref={main} tabIndex={-1}>
        {group ? (
          <GroupPage key={group.id} group={group} total={data.total} />
        ) : (
          <>
            <h1 class="unseen">{title}</h1>
            {address.group && <p class="block amber">This dashboard has no group {address.group}.</p>}
            <Filters data={data} address={address} filter={filter} />
            <View data={data} address={address} />
          </>
        )}
      </main>
    </Looks.Provider>
  );
}
