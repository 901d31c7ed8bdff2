// Waits whose passing durations are creeping up on their timeout.
import { formatDuration } from '../../formats/go-duration.ts';
import type { Filter } from '../groups/filter.ts';
import { runCondition, testCondition } from '../groups/filter.ts';
import type { GroupedStore } from '../groups/grouped-store.ts';
import { findRise } from '../statistics/trend.ts';
import { literals } from '../store/database.ts';
import { count, percent } from '../wording.ts';

export type CreepingWait = {
  job: string;
  test: string;
  step: string;
  /** Its latest passing durations, the oldest first. */
  durationsMs: number[];
  fromMs: number;
  toMs: number;
  /** From the step's own words, or from a run in which it timed out. */
  timeoutMs?: number;
  /** Until a typical run times out, if the rise goes on. */
  runsLeft?: number;
  text: string;
};

type Series = Pick<CreepingWait, 'job' | 'test' | 'step' | 'durationsMs' | 'timeoutMs'>;

const LATEST_RUNS = 60;

function judge(series: Series): CreepingWait[] {
  const rise = findRise(series.durationsMs);
  if (!rise || rise.to < 1.2 * rise.from) return [];
  const [fromMs, toMs] = [Math.round(rise.from), Math.round(rise.to)];
  const grown = `${formatDuration(fromMs)} to ${formatDuration(toMs)} over ${count(series.durationsMs.length, 'passing run')}`;
  // A step that has passed in more time than that holds more than the one wait.
  const timeoutMs = series.timeoutMs && series.timeoutMs >= 0.95 * toMs ? series.timeoutMs : undefined;
  if (timeoutMs === undefined) {
    const matters = /wait/i.test(series.step) && toMs >= 1.5 * fromMs && toMs - fromMs >= 20_000;
    return matters ? [{ ...series, timeoutMs, fromMs, toMs, text: `Up from ${grown}. Its timeout is not known.` }] : [];
  }
  if (toMs < timeoutMs / 2) return [];
  const runsLeft = Math.max(1, Math.ceil((timeoutMs - toMs) / rise.perPoint));
  const text = `Up from ${grown}, which is ${percent(toMs / timeoutMs)} of its ${formatDuration(timeoutMs)} timeout. At this pace it gets there in ${count(runsLeft, 'run')}.`;
  return [{ ...series, fromMs, toMs, runsLeft, text }];
}

/** The nearest to its timeout first. */
export async function findCreepingWaits(
  store: GroupedStore,
  filter: Filter,
  tests?: readonly string[],
): Promise<CreepingWait[]> {
  const ofTests = tests ? `test IN (SELECT unnest(${literals(tests)}))` : testCondition(filter);
  // Comparing the two halves in SQL leaves only a few series for the costlier test.
  const series = await store.query<Series>(`
    WITH recent AS (FROM runs WHERE ${runCondition(filter)} QUALIFY row_number() OVER (PARTITION BY job ORDER BY started_at DESC, run) <= ${2 * LATEST_RUNS}),
    series AS (
      SELECT r.job, test, step, list_reverse(max_by(s.duration_ms, (r.started_at, r.run), ${LATEST_RUNS})) AS durations, arg_max(timeout_ms, r.started_at) AS stated
      FROM stored s JOIN recent r USING (ingest, file) WHERE kind = 'step' AND ${ofTests} GROUP BY 1, 2, 3),
    timeouts AS (SELECT job, test, step, arg_max(timeout_ms, started_at) AS seen FROM failures WHERE step IS NOT NULL GROUP BY ALL)
    SELECT job, test, step, durations AS "durationsMs", coalesce(stated, seen, seen_elsewhere) AS "timeoutMs"
    FROM series LEFT JOIN timeouts USING (job, test, step)
    LEFT JOIN (SELECT step, min(seen) AS seen_elsewhere FROM timeouts GROUP BY 1 HAVING max(seen) < 1.05 * min(seen)) USING (step)
    WHERE list_median(durations[len(durations) // 2 + 1:]) > 1.05 * list_median(durations[:len(durations) // 2]) ORDER BY 1, 2, 3`);
  const nearness = ({ toMs, timeoutMs }: CreepingWait): number => (timeoutMs ? toMs / timeoutMs : 0);
  return series.flatMap(judge).sort((a, b) => nearness(b) - nearness(a) || b.toMs - a.toMs);
}
