import { timeOf } from '../remote/hosted.ts';
import type { Artifact, Job } from './actions.ts';

const CLOCK_SLACK = 5000;

const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/** The jobs that may have uploaded an artifact. The API does not say, so go by who was running, then by name. */
export function ownersOf(artifact: Artifact, jobs: readonly Job[]): Job[] {
  const createdAt = timeOf(artifact.created_at) ?? Number.NaN;
  const running = jobs.filter(
    (job) =>
      job.conclusion !== 'skipped' &&
      createdAt >= (timeOf(job.started_at) ?? Number.NaN) &&
      createdAt <= (timeOf(job.completed_at) ?? Number.POSITIVE_INFINITY) + CLOCK_SLACK,
  );
  const words = new Set(wordsOf(artifact.name));
  const likeness = (job: Job): number => new Set(wordsOf(job.name).filter((word) => words.has(word))).size;
  const best = Math.max(...running.map(likeness));
  // A name rules a job out only against its siblings in a matrix. Across other jobs, a shared word means little.
  const family = (job: Job): string | undefined => wordsOf(job.name)[0];
  const likeliest = running.filter((job) => likeness(job) === best);
  return running.filter((job) => likeliest.includes(job) || !likeliest.some((other) => family(other) === family(job)));
}
