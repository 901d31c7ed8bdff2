import { scaleUtc } from 'd3-scale';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { momentText, timeOfDay } from '../../report/formats/phrases.ts';
import type { Failure, Moment } from '../../report/schema.ts';
import { useWidth } from '../parts/use-width.ts';
import { Lines } from './citation.tsx';
import type { Mark } from './lanes.ts';
import { endOf, lanesOf, momentsOf, rangeOfFailure, wholeRange } from './lanes.ts';
import { Part } from './place.tsx';

const ROW_HEIGHT = 22;
const KEY_STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const when = ({ at, until }: Moment): string => `${timeOfDay(at)}${until ? ` to ${timeOfDay(until)}` : ''}`;

function glyphOf({ type, text }: Moment): [glyph: string, look: string] {
  if (type === 'restart') return ['↻', 'bad'];
  if (type === 'condition') return text.endsWith('=True') ? ['✓', 'good'] : ['✗', 'bad'];
  return [type === 'event' ? '◆' : '●', ''];
}

function tickText(tick: Date, [from, to]: [number, number]): string {
  const time = tick.toISOString();
  if (to - from > 2 * 86_400_000) return time.slice(5, 16).replace('T', ' ');
  return time.slice(11, to - from < 10_000 ? 21 : 19);
}

type MarkProps = { mark: Mark; total: number; isSelected: boolean; isTabStop: boolean; onSelect(): void };

function MarkButton({ mark, total, isSelected, isTabStop, onSelect }: MarkProps): VNode {
  const { moment, left, width, row, label } = mark;
  const [glyph, look] = moment.until ? ['', `bar ${moment.type}`] : glyphOf(moment);
  const room = { inside: width, before: left - 4, after: total - left - width - 4 }[label];
  const name = `${when(moment)} ${momentText(moment)}`;
  const hasText = label !== 'inside' || width > 48;
  return (
    <button
      type="button"
      class={`mark ${look} ${label} ${moment.decisive ? 'decisive' : ''}`}
      style={{ left: `${left}px`, width: `${width}px`, top: `${row * ROW_HEIGHT + 4}px` }}
      title={name}
      aria-label={name}
      aria-pressed={isSelected}
      tabIndex={isTabStop ? 0 : -1}
      onClick={onSelect}
    >
      {glyph}
      {hasText && (
        <span style={{ maxWidth: `${label === 'inside' ? room : Math.min(room, 272)}px` }}>{moment.text}</span>
      )}
    </button>
  );
}

/** The timeline is one tab stop. The arrow keys go from mark to mark. */
function moveFocus(event: KeyboardEvent): void {
  const step = KEY_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const marks = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('.mark')];
  marks[marks.indexOf(event.target as HTMLElement) + step]?.focus();
}

export function Timeline({ failure }: { failure: Failure }): VNode {
  const timeline = useMemo(() => momentsOf(failure), [failure]);
  const [ref, width] = useWidth();
  const [isWhole, setWhole] = useState(false);
  const [selected, select] = useState<Moment>();
  const [whole, near] = [wholeRange(timeline), rangeOfFailure(timeline)];
  const range = isWhole ? whole : near;
  const x = scaleUtc(range, [0, width]);
  const lanes = lanesOf(timeline, x, width);
  const shown = lanes.flatMap(({ marks }) => marks.map(({ moment }) => moment));
  const tabStop = shown.find((moment) => moment === selected) ?? shown.find(({ decisive }) => decisive) ?? shown[0];
  const wait = timeline.find(({ type }) => type === 'wait');
  const deadline = wait && x(endOf(wait));
  const ticks = x.ticks(Math.max(3.5, width / 130)).filter((tick) => x(tick) > 26 && x(tick) < width - 26);
  const zoom = String(whole) !== String(near) && (
    <button type="button" class="button" onClick={() => setWhole(!isWhole)}>
      {isWhole ? 'Zoom to the failure' : 'Show the whole test'}
    </button>
  );
  return (
    <Part id="timeline" title="Timeline" tools={zoom}>
      <div class="timeline" role="toolbar" aria-label="Moments, by lane" onKeyDown={moveFocus}>
        <div class="backdrop" ref={ref} aria-hidden="true">
          {ticks.map((tick) => (
            <div key={Number(tick)} class="tick" style={{ left: `${x(tick)}px` }}>
              <span>{tickText(tick, range)}</span>
            </div>
          ))}
          {wait?.until && deadline !== undefined && (
            <div class={`deadline ${deadline < 170 ? 'early' : ''}`} style={{ left: `${deadline}px` }}>
              <span>The test gave up, {timeOfDay(wait.until)}</span>
            </div>
          )}
        </div>
        <span class="zone small muted roomy">UTC</span>
        {lanes.map(({ title, subtitle, marks, rows }) => (
          <div key={`${title} ${subtitle}`} class="lane">
            <div class="lane-title" title={subtitle}>
              <strong>{title}</strong> <span class="muted">{subtitle}</span>
            </div>
            <div class="track" style={{ height: `${rows * ROW_HEIGHT + 8}px` }}>
              {marks.map((mark) => (
                <MarkButton
                  key={timeline.indexOf(mark.moment)}
                  mark={mark}
                  total={width}
                  isSelected={mark.moment === selected}
                  isTabStop={mark.moment === tabStop}
                  onSelect={() => select(mark.moment === selected ? undefined : mark.moment)}
                />
              ))}
            </div>
          </div>
        ))}
      </div>
      <div aria-live="polite">
        {selected && (
          <div class="moment">
            <p>
              <span class="muted nowrap">{when(selected)}</span> {momentText(selected)}
            </p>
            {selected.evidence && <Lines citation={selected.evidence} />}
          </div>
        )}
      </div>
      <details class="small">
        <summary class="muted">All {timeline.length} moments as a table</summary>
        <table>
          <thead>
            <tr>
              <th>UTC</th>
              <th>What happened</th>
            </tr>
          </thead>
          <tbody>
            {timeline.map((moment, index) => (
              <tr key={index}>
                <td class="nowrap">{timeOfDay(moment.at)}</td>
                <td>{moment.decisive ? <strong>{momentText(moment)}</strong> : momentText(moment)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </Part>
  );
}
