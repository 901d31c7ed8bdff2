import type { VNode } from 'preact';
import { formatDuration } from '../../formats/go-duration.ts';
import type { Suspects } from '../../history/answers/suspects.ts';
import { atMost, count, day, interval, nameOfJob, ofRuns, percent } from '../../history/wording.ts';
import { CopyButton } from '../parts/copy-button.tsx';
import { Bullets, Card, WebLink } from '../parts/parts.tsx';
import { minuteOf } from '../parts/time.ts';
import type { DashboardData, GroupDetails, SiteGroup } from '../site/data.ts';
import { hrefTo } from './address.ts';
import { GroupLink, StateBadge, Swatch } from './causes.tsx';
import { RateChart } from './rate-chart.tsx';

const MOST_LISTED = 10;

function Figures({ group: { rate, lostMs, firstSeen, lastSeen } }: { group: SiteGroup }): VNode {
  const figures = [
    ['Rate', percent(rate.rate), `${rate.failed} of ${count(rate.runs, 'run')}; 95% interval ${interval(rate)}`],
    ['CI time lost', lostMs > 0 ? formatDuration(lostMs) : 'unknown'],
    ['First seen', day(firstSeen)],
    ['Last seen', day(lastSeen)],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, value, note]) => (
        <div key={name} class="card">
          <dt class="label">{name}</dt>
          <dd class="figure">{value}</dd>
          {note && <dd class="muted small">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

function SuspectList({ suspects: { text, ranges, changes } }: { suspects: Suspects }): VNode {
  const items = [
    ...ranges.flatMap(({ branch, from, to, compareUrl, commits = [] }) => [
      <WebLink key={from} url={compareUrl}>
        {branch} <code>{`${from.slice(0, 10)}...${to.slice(0, 10)}`}</code>
      </WebLink>,
      ...atMost(
        MOST_LISTED,
        commits.map(({ commit, subject }) => `${commit.slice(0, 10)} ${subject}`),
        'commit',
      ),
    ]),
    ...atMost(
      MOST_LISTED,
      changes.map(({ name, from, to }) => `${name}: ${from} → ${to}`),
      'change',
    ),
  ];
  return (
    <>
      <h3 class="label">Suspects</h3>
      <p>{text}</p>
      {items.length > 0 && <Bullets items={items} />}
    </>
  );
}

function Paragraphs({ title, texts }: { title: string; texts: string[] }): VNode {
  return (
    <>
      {texts.length > 0 && <h3 class="label">{title}</h3>}
      {texts.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </>
  );
}

function Onset({ details: { since, suspects, traits, waits } }: { details: GroupDetails }): VNode {
  return (
    <Card title="Since when">
      <div class="stack tight">
        <p>{since.text}</p>
        {suspects && <SuspectList suspects={suspects} />}
        <Paragraphs title="What its runs share" texts={traits} />
        <Paragraphs title="Waits that are getting slower" texts={waits} />
      </div>
    </Card>
  );
}

function Where({ group: { id, jobs, tests, details } }: { group: SiteGroup }): VNode {
  return (
    <Card title="Where" tools={<a href={hrefTo({ view: 'grid', group: '', cause: id, q: '' })}>In the grid</a>}>
      <div class="stack tight">
        {details?.branches.main && <p>{details.branches.main.text}</p>}
        <h3 class="label">Jobs</h3>
        <Bullets
          items={atMost(
            MOST_LISTED,
            jobs.map((job) => `${nameOfJob(job, jobs)}: ${ofRuns(job)}`),
            'job',
          )}
        />
        {tests.length > 0 && <h3 class="label">Tests</h3>}
        <Bullets items={atMost(MOST_LISTED, tests, 'test')} />
        {details?.passesAssumed && (
          <p class="muted">Some runs list only failures, so their other tests count as passed.</p>
        )}
      </div>
    </Card>
  );
}

function FailedRuns({ details: { failedRuns } }: { details: GroupDetails }): VNode {
  const items = failedRuns.map(({ link, startedAt, job }, index) => (
    <span key={index}>
      {link?.startsWith('runs/') ? (
        <a href={link}>{minuteOf(startedAt)}</a>
      ) : (
        <WebLink url={link}>{minuteOf(startedAt)}</WebLink>
      )}{' '}
      <span class="muted">{job}</span>
    </span>
  ));
  return (
    <Card title="Latest failures">
      <Bullets items={items} />
    </Card>
  );
}

function Issue({ details: { issue } }: { details: GroupDetails }): VNode {
  const tools = (
    <span class="row">
      {issue.url && <WebLink url={issue.url}>Open a new issue with it</WebLink>}
      <CopyButton text={issue.body} label="Copy the issue" />
    </span>
  );
  return (
    <Card title="Issue text" tools={tools}>
      <details>
        <summary>{issue.title}</summary>
        <pre class="block">{issue.body}</pre>
      </details>
    </Card>
  );
}

function Cause({ details: { diagnosis, message, messages } }: { details: GroupDetails }): VNode {
  const others = [...new Set(messages.flatMap(({ alsoIn }) => alsoIn.map(({ id }) => id)))];
  return (
    <Card title={diagnosis ? 'Cause and fix' : 'The artifacts name no cause'}>
      <div class="stack tight">
        {diagnosis && (
          <>
            <p>{diagnosis.summary}</p>
            <p>
              <strong>Fix: {diagnosis.fix}</strong>
            </p>
            {diagnosis.avoid.map((text) => (
              <p key={text}>Avoid: {text}</p>
            ))}
          </>
        )}
        <details open={!diagnosis}>
          <summary class="muted">What the test said</summary>
          <pre class="block">{message}</pre>
        </details>
        {others.length > 0 && <h3 class="label">The same message, in another group</h3>}
        {others.slice(0, MOST_LISTED).map((id) => (
          <GroupLink key={id} id={id} />
        ))}
      </div>
    </Card>
  );
}

export function GroupPage({ group, total }: { group: SiteGroup; total: DashboardData['total'] }): VNode {
  const { details } = group;
  return (
    <>
      <div class="stack tight">
        <h1 class="group-link">
          <Swatch id={group.id} /> {group.title}
        </h1>
        <p class="row muted">
          <StateBadge group={group} /> {group.stateReason} · <code>{group.id}</code>
          {group.link && <WebLink url={group.link}>Its issue</WebLink>}
        </p>
        {details?.dropped && (
          <p>
            <strong>{details.dropped}</strong>
          </p>
        )}
      </div>
      <Figures group={group} />
      {details ? (
        <div class="columns">
          <div class="stack">
            <Cause details={details} />
            <Card title="Rate over time">
              <RateChart group={group} total={total} />
            </Card>
            <Onset details={details} />
            <Issue details={details} />
          </div>
          <div class="stack">
            <FailedRuns details={details} />
            <Where group={group} />
          </div>
        </div>
      ) : (
        <>
          <Where group={group} />
          <p>
            Only the costliest groups have a full page. For this one, run <code>flaketrace flakes {group.id}</code>.
          </p>
        </>
      )}
    </>
  );
}
