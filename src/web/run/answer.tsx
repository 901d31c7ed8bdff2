import type { ComponentChildren, VNode } from 'preact';
import type { ChainLink, Diagnosis, Failure } from '../../report/schema.ts';
import { Badge, WebLink } from '../parts/parts.tsx';
import { placeName } from './citation.tsx';
import { PlaceLink } from './place.tsx';

const CONFIDENCE = {
  proven: { tone: 'green', words: '✓ Proven' },
  likely: { tone: 'blue', words: 'Likely: some links are inferred' },
  possible: { tone: 'amber', words: 'A lead only' },
} as const;

export const firmDiagnosis = ({ diagnoses: [best] }: Failure): Diagnosis | undefined =>
  best?.confidence === 'possible' ? undefined : best;

export function CauseLine({ diagnosis: { code, confidence } }: { diagnosis: Diagnosis }): VNode {
  return (
    <>
      <code class="cause-code">{code}</code>
      <Badge tone={CONFIDENCE[confidence].tone}>{CONFIDENCE[confidence].words}</Badge>
    </>
  );
}

/** The deepest line of a log says most. Without one, the deepest field does. */
function DecisiveLine({ chain }: { chain: ChainLink[] }): VNode | null {
  const all = chain.flatMap(({ evidence }, link) => evidence.map((citation, index) => ({ citation, link, index })));
  const found =
    all.findLast(({ citation, link }) => link > 0 && !/\.(?:ya?ml|jsonl?)$/.test(citation.path)) ?? all.at(-1);
  if (!found) return null;
  return (
    <PlaceLink class="decisive-line block" part={`proof-${found.link + 1}-${found.index + 1}`}>
      <span class="small">{placeName(found.citation)} · show in context</span>
      <code>{found.citation.quote}</code>
    </PlaceLink>
  );
}

function Rows({ label, items }: { label: string; items: readonly ComponentChildren[] }): VNode | null {
  const present = items.filter(Boolean);
  if (present.length === 0) return null;
  return (
    <div>
      <dt class="label">{label}</dt>
      {present.map((item, index) => (
        <dd key={index}>{item}</dd>
      ))}
    </div>
  );
}

export function Answer({ failure, groupLink }: { failure: Failure; groupLink?: string }): VNode {
  const firm = firmDiagnosis(failure);
  const [best] = failure.diagnoses;
  const known = failure.known?.map(({ name, link, summary, note }) => (
    <>
      <WebLink url={link}>{name ?? 'Issue'}</WebLink>: {summary} {note}
    </>
  ));
  return (
    <section class={`card answer ${firm ? 'firm' : ''}`} id="cause" tabIndex={-1} aria-label="Cause and fix">
      <div class="stack tight">
        <div class="row">
          <h2 class="label">Cause</h2>
          {firm && <CauseLine diagnosis={firm} />}
        </div>
        <p class="summary">{firm?.summary ?? 'The artifacts do not say.'}</p>
        {best && !firm && (
          <p class="row">
            <CauseLine diagnosis={best} /> {best.summary}
          </p>
        )}
        {failure.paceReason && <p>{failure.paceReason}</p>}
        {firm && <DecisiveLine chain={firm.chain} />}
        {failure.notes.map((note) => (
          <p key={note} class="muted">
            {note}
          </p>
        ))}
      </div>
      <dl class="stack advice">
        <Rows label="Fix" items={[firm && <strong>{firm.fix}</strong>]} />
        <Rows label="Avoid" items={firm?.avoid ?? []} />
        <Rows label="Known" items={known ?? []} />
        <Rows label="The wait checks" items={[!firm && failure.question]} />
        <Rows label="Missing evidence" items={failure.missing} />
        <Rows
          label="History"
          items={[failure.history?.summary, groupLink && <a href={groupLink}>How often, and since when</a>]}
        />
      </dl>
    </section>
  );
}
