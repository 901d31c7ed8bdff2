// How numbers and times read in every answer.
import type { Rate } from './statistics/counts.ts';

export { listed } from '../diagnose/wording.ts';

/** `toLocaleString` would load the locale data, which takes longer than most commands do. */
export const withCommas = (number: number): string => String(number).replace(/\B(?=(?:\d{3})+$)/g, ',');

export const count = (number: number, noun: string, plural = `${noun}s`): string =>
  `${withCommas(number)} ${number === 1 ? noun : plural}`;

export function percent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  const needsDecimal = (share > 0 && share < 0.02) || (share > 0.99 && share < 1);
  return `${needsDecimal ? Math.floor(share * 1000) / 10 : Math.round(share * 100)}%`;
}

export function interval({ low, high }: Rate): string {
  const isNarrow = high - low < 0.03 && low >= 0.001;
  return [low, high].map((share) => (isNarrow ? `${(share * 100).toFixed(1)}%` : percent(share))).join(' to ');
}

export const ofRuns = ({ failed, runs, rate }: Rate): string =>
  `${withCommas(failed)} of ${count(runs, 'run')} (${percent(rate)})`;

export const day = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const minute = (time: number): string => `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

export const pValue = (chance: number): string =>
  chance < 0.001 ? 'p < 0.001' : `p = ${Number(chance.toPrecision(2))}`;

/** The first `most` items, and a line that counts the rest, unless that line would stand for only one. */
export function atMost<Item>(most: number, items: readonly Item[], noun: string): (Item | string)[] {
  return items.length > most + 1
    ? [...items.slice(0, most), `and ${count(items.length - most, `more ${noun}`)}`]
    : [...items];
}

type Job = { job: string; branch?: string };

/** A job that runs on several branches is among `all` once for each. */
export const nameOfJob = ({ job, branch }: Job, all: readonly Job[]): string =>
  all.filter((other) => other.job === job).length > 1 ? `${job} on ${branch ?? 'an unknown branch'}` : job;

export const waitLine = ({ step, job, text }: { step: string; job: string; text: string }): string =>
  `"${step}" in ${job}: ${text}`;
