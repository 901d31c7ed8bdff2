import type { Citation } from '../../../formats/citation.ts';
import { focused } from '../../../formats/citation.ts';
import { ciBuild, ciDownload } from '../../causes/ci.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';
import type { JobEnd } from './job-end.ts';
import { endOf } from './job-end.ts';
import type { Sign } from './signs.ts';
import { causeOf, lastSignIn, linkOf } from './signs.ts';

const LINES_LOOKED_BACK = 300;
/** A sign further from the end than this may be of something that the job survived. */
const NEAR = 8;
const BUILD_TARGET = /(?:^|[-_/])(?:verify|\w*lint|vet|(?:go)?fmt|build|compile|generate|manifests|apidiff)(?:$|[-_])/;
const TEST_TARGET = /test|e2e|conformance|deploy|cluster/;
const TRACE = /^\s*$|^\++ |^make(?:\[\d+\])?: (?:Leaving|Entering) |^wrapper\.sh\]|^-{5,}$/;
const COMPLAINT = /\b(?:error|fatal|failed|cannot|unable to)\b/i;
const COMMAND_NOT_FOUND = 127;

function endLink({ citation, target, exitCode }: JobEnd): Link[] {
  if (target) return [{ claim: `make ${target} failed`, evidence: [focused(citation)] }];
  return exitCode ? [{ claim: `The job's command exited with code ${exitCode}`, evidence: [focused(citation)] }] : [];
}

/** A script's cleanup may print much after the failure, but it keeps the exit code. */
function hasExitCodeOf({ type, citation }: Sign, { exitCode }: JobEnd): boolean {
  return type === 'tool' ? exitCode === COMMAND_NOT_FOUND : citation.quote.startsWith(`curl: (${exitCode})`);
}

/** Why the command that ends at `end` failed. */
export function explainCommand(lines: readonly Citation[], end: JobEnd, window: Span): Finding {
  const recent = lines.slice(Math.max(0, end.index - LINES_LOOKED_BACK), end.index);
  const start = recent.findLastIndex(({ quote }) => /^##\[(?:group\]Run |section\]Starting)/.test(quote));
  const output = recent.slice(start + 1).filter(({ quote }) => !TRACE.test(quote));
  const { target } = end;
  const where = target && `make ${target}`;
  const isBuild = target !== undefined && BUILD_TARGET.test(target) && !TEST_TARGET.test(target);
  const found = lastSignIn(output);
  const complaint = output.slice(-NEAR).findLast(({ quote }) => COMPLAINT.test(quote));
  if (found) {
    const { sign, distance } = found;
    const isAboutCode = sign.type === 'compile' || sign.type === 'check';
    const isNear = distance <= NEAR * (isAboutCode || isBuild ? 5 : 1);
    // A later error of another kind shows that the job got past a failed download or a missing tool.
    const wasSurvived =
      !isAboutCode && !isBuild && output.slice(output.length - distance).filter(isProgress).length > NEAR / 2;
    if ((isNear && !wasSurvived) || hasExitCodeOf(sign, end) || (isBuild && isAboutCode)) {
      const link = { ...linkOf(sign), inferred: !isNear };
      return { links: [...endLink(end), link], cause: causeOf(sign, where) };
    }
  }
  const links = endLink(end);
  if (complaint) links.push({ claim: `Its last error: ${gist(complaint.quote)}`, evidence: [focused(complaint)] });
  const text = output.slice(-NEAR).map(({ quote }) => quote);
  const next = complaint && ({ about: 'error', text: text.join('\n'), citation: complaint, window } as const);
  if (isBuild) {
    const summary = `${where} failed${complaint ? `: ${gist(complaint.quote)}` : ''}.`;
    return { links, cause: { kind: ciBuild, summary, topic: target } };
  }
  return {
    links,
    next,
    cause: found && { ...causeOf(found.sign, where), lead: true },
    closing: found && [{ ...linkOf(found.sign), inferred: true }],
    missing: ["The failed command's own log or test report, if it writes one."],
  };
}

const isProgress = ({ quote }: Citation): boolean => !COMPLAINT.test(quote) && !/^\s|^exit status/.test(quote);

/** The command that ended the job, and the line with which it said why. */
export const failedCommand = defineRule({
  name: 'failed-command',
  answers: ['job'],
  general: true,
  causes: [ciBuild, ciDownload],
  async apply({ window }, { job, run }) {
    const logs = job.logs();
    return logs.flatMap(({ lines }) => {
      const end = endOf(lines, run.result === 'failed' && logs.length === 1);
      return end ? [explainCommand(lines, end, window)] : [];
    });
  },
});
