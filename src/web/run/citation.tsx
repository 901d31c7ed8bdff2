import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import type { PageCitation } from '../../report/formats/html.ts';
import { WebLink } from '../parts/parts.tsx';
import { PlaceContext, PlaceLink } from './place.tsx';

export const placeName = ({ path, line }: PageCitation): string => `${path.split('/').at(-1)}:${line}`;

export function Lines({ citation, id }: { citation: PageCitation; id?: string }): VNode {
  const { path, line, quote, url, excerpt } = citation;
  const rows = excerpt ?? [{ line, text: quote, cited: true }];
  return (
    <div class="lines">
      <div class="row small muted">
        <WebLink url={url}>{path}</WebLink>
        {id && <PlaceLink part={id}>Link to this line</PlaceLink>}
      </div>
      {rows.map((row, index) => (
        <code key={index} class={row.cited ? 'cited' : ''}>
          <span class="number">{row.line === rows[index - 1]?.line ? '' : row.line}</span>
          {row.cited ? <mark>{row.text}</mark> : <span>{row.text}</span>}
        </code>
      ))}
    </div>
  );
}

/** One line that opens on its context. */
export function Citation({ citation, id }: { citation: PageCitation; id: string }): VNode {
  const { place } = useContext(PlaceContext);
  const [isOpen, setOpen] = useState(place.part === id);
  useLayoutEffect(() => {
    if (place.part === id) setOpen(true);
  }, [place]);
  return (
    <div class="citation" id={id} tabIndex={-1}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <code class="place">{placeName(citation)}</code>
        <code class="quote">{citation.quote}</code>
      </button>
      {isOpen && <Lines citation={citation} id={id} />}
    </div>
  );
}
