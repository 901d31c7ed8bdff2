import type { VNode } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { count } from '../../history/wording.ts';
import { Card } from '../parts/parts.tsx';
import { useWidth } from '../parts/use-width.ts';
import type { DashboardData } from '../site/data.ts';
import { GroupLink, Looks, lettered } from './causes.tsx';
import { PLAIN_CELLS, wholeRunRow } from './cells.ts';
import { Grid } from './grid.tsx';
import type { Selection } from './select.ts';

type Props = { data: DashboardData; selection: Selection; isTall?: boolean };

export function GridCard({ data: { runs, groups }, selection, isTall = false }: Props): VNode {
  const [ref, width] = useWidth();
  const rows = useMemo(() => [wholeRunRow(runs), ...selection.rows], [selection]);
  const shown = lettered(groups, useContext(Looks));
  const size = `${count(selection.rows.length, 'test')} by ${count(selection.columns.length, 'run')}, the newest first`;
  return (
    <Card title="Tests by runs" tools={<span class="muted small">{size}</span>}>
      <div class="stack tight" ref={ref}>
        {selection.columns.length > 0 && (
          <Grid
            key={`${width} ${size}`}
            runs={runs}
            rows={rows}
            columns={selection.columns}
            width={width}
            isTall={isTall}
          />
        )}
        <div class="row legend small">
          {shown.map(({ id }) => (
            <GroupLink key={id} id={id} />
          ))}
          {[
            { glyph: '✗', look: 'cause-other', words: 'Other or several causes' },
            { glyph: '✗', look: 'retried cause-other', words: 'Passed on retry' },
            ...Object.values(PLAIN_CELLS),
          ].map(({ glyph, look, words }) => (
            <span key={words} class="group-link muted">
              <span class={`swatch ${look}`} aria-hidden="true">
                {glyph}
              </span>
              {words}
            </span>
          ))}
        </div>
      </div>
    </Card>
  );
}
