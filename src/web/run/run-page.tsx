import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { RunPageData } from '../../report/formats/html.ts';
import { runLine, titleOf, verdictLine, whereLine } from '../../report/formats/phrases.ts';
import type { Failure, Report } from '../../report/schema.ts';
import { CopyButton } from '../parts/copy-button.tsx';
import { Badge, Bullets, Card, ExampleBanner, WebLink } from '../parts/parts.tsx';
import { minuteOf } from '../parts/time.ts';
import { Answer, firmDiagnosis } from './answer.tsx';
import { Baseline, Changes, Message, OtherLeads } from './details.tsx';
import { Graph } from './graph.tsx';
import { Part, PlaceContext, PlaceLink, useNavigation } from './place.tsx';
import { Chain } from './proof.tsx';
import { Timeline } from './timeline.tsx';

const STATUSES = {
  failed: { glyph: '✗', tone: 'red', words: 'Failed' },
  flaked: { glyph: '↺', tone: 'amber', words: 'Passed on retry' },
  interrupted: { glyph: '■', tone: '', words: 'Interrupted: a bystander' },
} as const;
const COUNT_TONES = { failed: 'red', flaked: 'amber', passed: 'green', skipped: '' } as const;

function StatusMark({ status }: Pick<Failure, 'status'>): VNode {
  const { glyph, tone, words } = STATUSES[status];
  return (
    <span class={`status ${tone}`} role="img" aria-label={words} title={words}>
      {glyph}
    </span>
  );
}

function Top({ report, markdown, site }: RunPageData): VNode {
  const { run, tests } = report;
  const counted = (['failed', 'flaked', 'passed', 'skipped'] as const).filter((status) => tests[status] > 0);
  return (
    <header class="top">
      <span class="brand">flaketrace</span>
      {site && <a href={site.home}>← Dashboard</a>}
      <WebLink url={run.url}>{runLine(report) || report.source}</WebLink>
      {run.startedAt && <span class="muted nowrap">{minuteOf(run.startedAt)} UTC</span>}
      <span class="row end">
        {counted.map((status) => (
          <Badge key={status} tone={COUNT_TONES[status]}>
            {tests[status]} {status}
          </Badge>
        ))}
        <CopyButton text={markdown} label="Copy as Markdown" />
      </span>
    </header>
  );
}

function FailureList({ failures, current }: { failures: Failure[]; current: Failure }): VNode {
  return (
    <nav class="card failures" aria-label="Failures">
      {failures.map((failure, index) => (
        <PlaceLink key={index} failure={index} isCurrent={failure === current}>
          <StatusMark status={failure.status} />
          <span>{titleOf(failure)}</span>
          <code class="muted">
            {failure.status === 'interrupted' ? 'bystander' : (firmDiagnosis(failure)?.code ?? 'cause unknown')}
          </code>
        </PlaceLink>
      ))}
    </nav>
  );
}

function FailureView({ failure, groupLink }: { failure: Failure; groupLink?: string }): VNode {
  const chain = failure.diagnoses[0]?.chain ?? failure.trail;
  const where = whereLine(failure);
  return (
    <>
      <div class="heading">
        <StatusMark status={failure.status} />
        <div>
          <h1>{titleOf(failure)}</h1>
          <p class="muted">
            {failure.test !== null && failure.headline} {where && `(${where})`}
          </p>
        </div>
      </div>
      <Answer failure={failure} groupLink={groupLink} />
      {failure.timeline.length > 1 && <Timeline failure={failure} />}
      {chain.length > 0 && (
        <div class="columns">
          <Part id="proof" title={firmDiagnosis(failure) ? 'Proof' : 'What the artifacts show'}>
            <Chain chain={chain} id="proof" />
          </Part>
          {failure.graph && failure.graph.nodes.length > 1 && <Graph graph={failure.graph} />}
        </div>
      )}
      <Changes failure={failure} />
      <Baseline failure={failure} />
      <OtherLeads failure={failure} />
      <Message failure={failure} />
    </>
  );
}

function Verdict({ report }: { report: Report }): VNode {
  return (
    <div class="card heading">
      {report.outcome === 'passed' && <span class="status green">✓</span>}
      <h1>{verdictLine(report)}</h1>
    </div>
  );
}

export function RunPage(data: RunPageData): VNode {
  const { report, site } = data;
  const navigation = useNavigation();
  const failures = [...report.failures, ...report.flakes];
  const failure = failures[navigation.place.failure] ?? failures[0];
  const group = site?.groups.find(([test]) => test === (failure?.test ?? ''))?.[1];
  useEffect(() => {
    document.title = `${failure ? titleOf(failure) : verdictLine(report)} · flaketrace`;
  }, [failure]);
  return (
    <PlaceContext.Provider value={navigation}>
      {site?.isExample && <ExampleBanner />}
      <Top {...data} />
      <main class="stack">
        {failure && failures.length > 1 && <FailureList failures={failures} current={failure} />}
        {failure ? (
          <FailureView
            key={navigation.place.failure}
            failure={failure}
            groupLink={group && `${site?.home}#group=${group}`}
          />
        ) : (
          <Verdict report={report} />
        )}
        {report.warnings.length > 0 && (
          <Card title="Files that could not be read">
            <Bullets items={report.warnings.map(({ path, message }) => `${path}: ${message}`)} />
          </Card>
        )}
      </main>
    </PlaceContext.Provider>
  );
}
