import type { Investigation } from '../diagnose/investigate.ts';
import type { Answer } from '../diagnose/walk.ts';
import { gist } from '../diagnose/wording.ts';
import { Resource } from '../evidence/objects/resource.ts';
import { formatDuration } from '../formats/go-duration.ts';

const CLEANUP_PHASE = /After|Cleanup/;

function whereTheTimeWent({ attempt, window, isTimed }: Investigation): string | undefined {
  const began = attempt?.test.startedAt ?? attempt?.test.steps.find(({ at }) => at !== undefined)?.at;
  const step = attempt?.steps.find(({ type }) => type === 'step');
  if (!isTimed || began === undefined || step?.at === undefined || window.to - step.at < 1000) return undefined;
  const [spent, whole] = [window.to - step.at, window.to - began].map(formatDuration);
  return `"${gist(step.text)}" took ${spent}${spent === whole ? '' : ` of the test's ${whole}`}.`;
}

function zoneName(offset: number): string {
  return `UTC${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}

/** What a reader should know about the failure, apart from its cause. */
export function notesOf(investigation: Investigation): string[] {
  const { attempt, zoneOffset, verdicts } = investigation;
  if (!attempt) return [];
  const { failure, gomega } = attempt;
  if (failure.state === 'interrupted') return ['It was stopped from outside, so it is a bystander of another failure.'];
  const isInCleanup = CLEANUP_PHASE.test(failure.phase ?? '') && !failure.phase?.includes('Suite');
  const notes = [
    isInCleanup && `The test body had passed: the first failure is in ${failure.phase}.`,
    (verdicts.length === 0 || isInCleanup) && whereTheTimeWent(investigation),
    verdicts.length === 0 &&
      gomega.valuesAreFromEarlierPoll &&
      'The values under "At one point, however" are from an earlier poll. The wait was never satisfied.',
    zoneOffset !== undefined &&
      `The runner's clock was taken to be ${zoneName(zoneOffset)}, from the objects' own times. Times here are UTC.`,
  ];
  return notes.filter((note) => typeof note === 'string');
}

/** The evidence that would decide more. A failure that is left without a firm cause always names some. */
export function missingOf(
  { of, attempt, intent, verdicts, evidence }: Investigation,
  furthest: Answer | undefined,
): string[] {
  const isDecided = verdicts[0] !== undefined && verdicts[0].confidence !== 'possible';
  const named = [...new Set([...(furthest?.missing ?? []), ...(isDecided ? [] : (intent.missing ?? []))])];
  if (isDecided || named.length > 0 || attempt?.failure.state === 'interrupted') return named;
  const isRecorded = furthest?.links.some(
    ({ about }) => about instanceof Resource && about.origin.seenAt !== undefined,
  );
  if (of === 'job') return ["The job's console log, whole, and its podinfo.json."];
  if (evidence.objects.dumps.every(({ stage }) => stage === 'quoted')) {
    return [
      "The cluster's state. Explain the run's whole artifact folder, or run `flaketrace collect` when the test fails.",
    ];
  }
  if (of === 'test' && intent.questions.length <= 1) {
    return [
      'The object that the test checked: neither the message nor the last step names one that is in the artifacts.',
    ];
  }
  if (of === 'dump') return ['The logs of its controller and its node. `flaketrace collect` takes the former.'];
  if (isRecorded)
    return [`The log of the controller that acts on ${furthest?.links.findLast(({ about }) => about)?.about?.kind}s.`];
  return [
    'What changed during the wait. Run the suite under `flaketrace record` to capture every change and the logs of failing containers.',
  ];
}
