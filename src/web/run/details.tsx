import type { VNode } from 'preact';
import { timeOfDay } from '../../report/formats/phrases.ts';
import type { Failure } from '../../report/schema.ts';
import { Badge } from '../parts/parts.tsx';
import { CauseLine } from './answer.tsx';
import { Citation } from './citation.tsx';
import { Part } from './place.tsx';
import { Chain } from './proof.tsx';

type Props = { failure: Failure };

function FromTo({ from, to }: { from?: string; to?: string }): VNode {
  return (
    <code>
      <del class="red">{from || '(none)'}</del> → <ins class="green">{to || '(none)'}</ins>
    </code>
  );
}

export function Changes({ failure: { changes } }: Props): VNode | null {
  if (!changes?.length) return null;
  return (
    <Part id="changes" title="Field changes">
      <ol class="entries">
        {changes.map(({ object, field, from, to, manager, at, evidence }, index) => (
          <li key={index}>
            <p class="row">
              {at && <span class="muted nowrap">{timeOfDay(at)}</span>}
              <span>
                {object.kind} {object.name}
              </span>
              <code class="cause-code">{field}</code>
              <FromTo from={from} to={to} />
              {manager && <span>by {manager}</span>}
            </p>
            {evidence && <Citation citation={evidence} id={`change-${index + 1}`} />}
          </li>
        ))}
      </ol>
    </Part>
  );
}

export function Baseline({ failure: { baseline: differences } }: Props): VNode | null {
  if (!differences?.length) return null;
  return (
    <Part id="baseline" title="Differences from the baseline">
      <ul class="entries">
        {differences.map(({ type, text, baseline, current, evidence }, index) => (
          <li key={index}>
            <p class="row">
              <Badge>{type.replaceAll('-', ' ')}</Badge> {text}
              {(baseline ?? current) !== undefined && <FromTo from={baseline} to={current} />}
            </p>
            {evidence && <Citation citation={evidence} id={`difference-${index + 1}`} />}
          </li>
        ))}
      </ul>
    </Part>
  );
}

export function OtherLeads({ failure: { diagnoses } }: Props): VNode | null {
  if (diagnoses.length < 2) return null;
  return (
    <Part id="also" title="Also found">
      <ul class="entries">
        {diagnoses.slice(1).map((diagnosis, index) => (
          <li key={index}>
            <details class="stack tight">
              <summary>
                <CauseLine diagnosis={diagnosis} /> {diagnosis.summary}
              </summary>
              <Chain chain={diagnosis.chain} id={`also-${index + 1}`} />
            </details>
          </li>
        ))}
      </ul>
    </Part>
  );
}

export function Message({ failure: { message, location, question, laterFailures } }: Props): VNode {
  return (
    <Part id="message" title="What the test said">
      <div class="stack tight">
        <pre class="block">{message}</pre>
        {location && <code class="muted">{location}</code>}
        {question && <p>The wait checks: {question}</p>}
        {laterFailures.map(({ phase, headline }, index) => (
          <p key={index}>
            {phase ?? 'It'} also failed: {headline}
          </p>
        ))}
      </div>
    </Part>
  );
}
