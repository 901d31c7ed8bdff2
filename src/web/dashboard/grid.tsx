// biome-ignore-all lint/a11y/useSemanticElements: only the cells in view exist, each placed by itself, which a table cannot do
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its cell with aria-activedescendant
import type { VNode } from 'preact';
import { useContext, useMemo, useRef, useState } from 'preact/hooks';
import { day } from '../../history/wording.ts';
import type { GridRow, SiteRun } from '../site/data.ts';
import { Looks } from './causes.tsx';
import type { Cell } from './cells.ts';
import { cellOf, nameOfRun } from './cells.ts';
import { useVirtual } from './use-virtual.ts';

type Props = { runs: SiteRun[]; rows: GridRow[]; columns: number[]; width: number; isTall: boolean };
type Spot = [row: number, column: number];

const [ROW_HEIGHT, COLUMN_WIDTH, HEADER] = [32, 26, 26];
const MOVES: Record<string, Spot> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
  Home: [0, Number.NEGATIVE_INFINITY],
  End: [0, Number.POSITIVE_INFINITY],
};

const within = (index: number, count: number): number => Math.max(0, Math.min(count - 1, index));

/** A date stands over the first run of a day, unless the one before it is still in the way. */
function datesOver(runs: readonly (SiteRun | undefined)[]): string[] {
  let free = 0;
  return runs.map((run, column) => {
    const date = day(run?.startedAt ?? 0);
    if (column < free || date === day(runs[column - 1]?.startedAt ?? 0)) return '';
    free = column + 2;
    return date.slice(5);
  });
}

export function Grid({ runs, rows, columns, width, isTall }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lookUp = useContext(Looks);
  const names = Math.round(Math.min(440, width * 0.48));
  const down = useVirtual(scroller, { count: rows.length, size: ROW_HEIGHT, header: HEADER, horizontal: false });
  const across = useVirtual(scroller, { count: columns.length, size: COLUMN_WIDTH, header: names, horizontal: true });
  const [active, setActive] = useState<Spot>();
  const runAt = (column: number): SiteRun | undefined => runs[columns[column] ?? -1];
  const dates = useMemo(() => datesOver(columns.map((column) => runs[column])), [columns]);
  const cellAt = ([row, column]: Spot): Cell | undefined =>
    rows[row] && cellOf(rows[row], columns[column] ?? -1, runAt(column), lookUp);

  function onKeyDown(event: KeyboardEvent): void {
    const [row, column] = active ?? [0, 0];
    const [move, link] = [MOVES[event.key], cellAt([row, column])?.link];
    if (event.key === 'Enter' && link) location.assign(link);
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next: Spot = [within(row + move[0], rows.length), within(column + move[1], columns.length)];
    down.scrollToIndex(next[0]);
    across.scrollToIndex(next[1]);
    setActive(next);
  }

  const [rowsInView, columnsInView] = [down.getVirtualItems(), across.getVirtualItems()];
  const isActiveInView = [rowsInView, columnsInView].every((items, axis) =>
    items.some(({ index }) => index === active?.[axis]),
  );
  const activeRun = active && runAt(active[1]);
  const cell = (spot: Spot, left: number): VNode => {
    const { glyph, look, words, link } = cellAt(spot) ?? {};
    const isActive = spot[0] === active?.[0] && spot[1] === active[1];
    return (
      <div
        key={spot[1]}
        role="gridcell"
        id={isActive ? `cell-${spot.join('-')}` : undefined}
        class={`cell ${look} ${isActive ? 'active' : ''}`}
        style={{ left: `${left}px` }}
        aria-colindex={spot[1] + 2}
        aria-label={words}
        onPointerMove={({ movementX, movementY }) => !isActive && (movementX || movementY) && setActive(spot)}
        onPointerDown={() => setActive(spot)}
      >
        {link ? (
          <a href={link} tabIndex={-1} aria-label={words}>
            {glyph}
          </a>
        ) : (
          glyph
        )}
      </div>
    );
  };
  return (
    <>
      <div
        ref={scroller}
        class={`grid ${isTall ? 'tall' : ''}`}
        style={{ '--names': `${names}px`, '--across': `${across.getTotalSize()}px` }}
        role="grid"
        tabIndex={0}
        aria-label="Results. Move with the arrow keys, and open a failure with Enter."
        aria-rowcount={rows.length + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={isActiveInView ? `cell-${active?.join('-')}` : undefined}
        onKeyDown={onKeyDown}
        onFocus={() => setActive((spot) => spot ?? [0, 0])}
      >
        <div role="rowgroup" style={{ height: `${down.getTotalSize()}px` }}>
          <div role="row" class="grid-row dates" aria-rowindex={1}>
            <div role="columnheader" class="name" aria-colindex={1}>
              Test
            </div>
            {columnsInView.map(({ index, start }) => (
              <div
                key={index}
                role="columnheader"
                class={`date ${dates[index] ? 'first' : ''}`}
                style={{ left: `${start}px` }}
                aria-colindex={index + 2}
              >
                <span aria-hidden="true">{dates[index]}</span>
                <span class="unseen">{nameOfRun(runAt(index))}</span>
              </div>
            ))}
          </div>
          {rowsInView.map(({ index, start }) => (
            <div key={index} role="row" class="grid-row" style={{ top: `${start}px` }} aria-rowindex={index + 2}>
              <div role="rowheader" class="name" title={rows[index]?.test} aria-colindex={1}>
                <span>{rows[index]?.test}</span>
              </div>
              {columnsInView.map((column) => cell([index, column.index], column.start))}
            </div>
          ))}
        </div>
      </div>
      <p class="readout small">
        {activeRun ? (
          <>
            <span>
              <strong>{cellAt(active)?.words}</strong> · {nameOfRun(activeRun)}
            </span>
            <span class="muted">{rows[active[0]]?.test}</span>
          </>
        ) : (
          <span class="muted">Choose a failed cell to see its cause and the proof.</span>
        )}
      </p>
    </>
  );
}
