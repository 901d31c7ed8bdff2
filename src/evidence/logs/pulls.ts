import type { Citation } from '../../formats/citation.ts';
import { parseGoDuration } from '../../formats/go-duration.ts';
import { sameImage } from '../../formats/image-name.ts';
import type { KubeEvent } from '../events.ts';
import type { Logs } from './logs.ts';

/** One attempt to pull an image. With no `to`, it was still running when the evidence was taken. */
export type Pull = { image: string; from: number; to?: number; error?: string; evidence: Citation[] };

const QUOTED_IMAGE = /"([^"\s]+)"/;

/** Pairs starts with ends by image, since neither names anything else. */
function pairer(): {
  pulls: Pull[];
  note(image: string, at: number, citation: Citation, end?: { error?: string; took?: number }): void;
} {
  const pulls: Pull[] = [];
  return {
    pulls,
    note(image, at, citation, end): void {
      const last = pulls.findLast((pull) => sameImage(pull.image, image));
      if (!end) {
        // A second Pod may ask for an image that is already on its way.
        if (!last || last.to !== undefined) pulls.push({ image, from: at, evidence: [citation] });
      } else if (end.took !== undefined) {
        if (last && last.to === undefined) pulls.splice(pulls.indexOf(last), 1);
        pulls.push({ image, from: at - end.took, to: at, evidence: [citation] });
      } else if (last && last.to === undefined) {
        Object.assign(last, {
          to: at,
          error: end.error,
          evidence: end.error ? [citation] : [...last.evidence, citation],
        });
      } else if (end.error) {
        pulls.push({ image, from: at, to: at, error: end.error, evidence: [citation] });
      }
    },
  };
}

/** Every pull in a node's containerd log. 1.6 logs only a start and an end; later versions add the duration. */
export async function pullsOnNode(node: string, logs: Logs): Promise<Pull[]> {
  const { pulls, note } = pairer();
  for (const entry of await logs.search(logs.ofNode(node, 'containerd'), {
    containing: ['PullImage \\"', 'Pulled image \\"'],
  })) {
    const image = QUOTED_IMAGE.exec(entry.message)?.[1];
    if (!image || entry.at === undefined || !/^Pull/.test(entry.message)) continue;
    const took = parseGoDuration(/ in (\S+)$/.exec(entry.message)?.[1] ?? '');
    if (took !== undefined) note(image, entry.at, entry.cite(/ in [\d.hmsµ]+"?$/), { took });
    else if (entry.message.endsWith('" failed')) note(image, entry.at, entry.cite(), { error: entry.error ?? '' });
    else if (entry.message.includes('" returns ')) note(image, entry.at, entry.cite(), {});
    else if (entry.message.startsWith('PullImage')) note(image, entry.at, entry.cite());
  }
  return pulls;
}

/** The pulls in one Pod's Events. */
export function pullsInEvents(events: readonly KubeEvent[]): Pull[] {
  const { pulls, note } = pairer();
  const startsFirst = events.toSorted(
    (a, b) => (a.last ?? 0) - (b.last ?? 0) || +(b.reason === 'Pulling') - +(a.reason === 'Pulling'),
  );
  for (const event of startsFirst) {
    const image = QUOTED_IMAGE.exec(event.message)?.[1];
    // Events from `kubectl describe` may have no time, and a failure says as much without one.
    if (!image || (event.last === undefined && !event.message.startsWith('Failed'))) continue;
    const at = event.last ?? Number.MAX_SAFE_INTEGER;
    const took = parseGoDuration(/" in (\S+?)\.?(?: |$)/.exec(event.message)?.[1] ?? '');
    if (event.reason === 'Pulling') note(image, at, event.cite());
    else if (event.message.startsWith('Successfully pulled')) note(image, at, event.cite(), { took });
    else if (/^Failed to (?:pull|apply|inspect)/.test(event.message))
      note(image, at, event.cite(), { error: event.message });
  }
  return pulls;
}
