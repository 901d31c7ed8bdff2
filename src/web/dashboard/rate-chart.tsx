import { scaleLinear, scaleUtc } from 'd3-scale';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { day, interval, ofRuns, percent } from '../../history/wording.ts';
import { useWidth } from '../parts/use-width.ts';
import type { DashboardData, Period, SiteGroup } from '../site/data.ts';
import { Looks } from './causes.tsx';

type Props = { group: SiteGroup; total: DashboardData['total'] };
type Scale = (value: number) => number;

const [HEIGHT, LEFT, TOP, BOTTOM] = [220, 42, 22, 24];
const [SPARK_WIDTH, SPARK_HEIGHT] = [112, 28];

/** The whole history, so that charts can be compared. */
const domainOf = (periods: readonly Period[], { from = 0, to = 0 }: Props['total']): number[] => [
  Math.min(from, periods[0]?.from ?? from),
  Math.max(to, periods.at(-1)?.to ?? to),
];

/** A period with runs and no failure is a stub, unlike one with no runs. */
function Bars({ periods, x, y }: { periods: readonly Period[]; x: Scale; y: Scale }): VNode[] {
  return periods.map((period) => {
    const width = x(period.to) - x(period.from);
    const height = Math.max(2, y(0) - y(period.rate));
    return (
      <rect
        key={period.from}
        class={period.failed > 0 ? 'hit' : 'clean'}
        x={x(period.from) + width * 0.12}
        width={width * 0.76}
        y={y(0) - height}
        height={height}
      >
        <title>{`From ${day(period.from)}: ${ofRuns(period)}, 95% interval ${interval(period)}`}</title>
      </rect>
    );
  });
}

export function Sparkline({ group, total }: Props): VNode {
  const periods = group.details?.periods ?? [];
  const x = scaleUtc(domainOf(periods, total), [0, SPARK_WIDTH]);
  const y = scaleLinear([0, Math.max(0.01, ...periods.map(({ rate }) => rate))], [SPARK_HEIGHT, 0]);
  const name = `Seen from ${day(group.firstSeen)} to ${day(group.lastSeen)}`;
  const { colour } = useContext(Looks)(group.id);
  return (
    <svg class={`chart ${colour}`} width={SPARK_WIDTH} height={SPARK_HEIGHT} role="img" aria-label={name}>
      <Bars periods={periods} x={x} y={y} />
    </svg>
  );
}

export function RateChart({ group, total }: Props): VNode {
  const [ref, width] = useWidth();
  const { periods = [], since } = group.details ?? {};
  const x = scaleUtc(domainOf(periods, total), [LEFT, width]);
  const y = scaleLinear([0, Math.max(0.05, ...periods.map(({ rate }) => rate))], [HEIGHT - BOTTOM, TOP]).nice(4);
  const dayTicks = x.ticks(width / 110).filter((tick) => tick.getUTCHours() === 0 && x(tick) < width - 20);
  const { colour } = useContext(Looks)(group.id);
  return (
    <div ref={ref}>
      <svg
        class={`chart ${colour}`}
        width={width}
        height={HEIGHT}
        role="img"
        aria-label="The rate over time. The table below has its figures."
      >
        {y.ticks(4).map((tick) => (
          <g key={tick} transform={`translate(0,${y(tick)})`}>
            <line x1={LEFT} x2={width} />
            <text x={LEFT - 6} dy="0.32em" text-anchor="end">
              {percent(tick)}
            </text>
          </g>
        ))}
        {dayTicks.map((tick) => (
          <text key={Number(tick)} x={x(tick)} y={HEIGHT - 6} text-anchor="middle">
            {day(Number(tick)).slice(5)}
          </text>
        ))}
        <Bars periods={periods} x={x} y={y} />
        {since?.type === 'step' && (
          <g class="onset" transform={`translate(${x(since.at)},0)`}>
            <line y1={2} y2={y(0)} />
            <text x={-6} y={12} text-anchor="end">
              Onset
            </text>
          </g>
        )}
      </svg>
      <details class="small">
        <summary class="muted">As a table</summary>
        <table>
          <thead>
            <tr>
              <th>From</th>
              <th>Failed</th>
              <th>95% interval</th>
            </tr>
          </thead>
          <tbody>
            {periods.map((period) => (
              <tr key={period.from}>
                <td>{day(period.from)}</td>
                <td>{ofRuns(period)}</td>
                <td>{interval(period)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </div>
  );
}
