import type { Logs } from '../../../evidence/logs/logs.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { parseImageName } from '../../../formats/image-name.ts';
import { imageAuth, imageCollected, imageNotFound, imageRateLimited, registryUnreachable } from '../../causes/image.ts';
import type { PullError } from '../../classify/pull-errors.ts';
import type { Cause, CauseKind, Finding, Link } from '../../rule.ts';

export const PULL_FAILURES: readonly CauseKind[] = [
  imageNotFound,
  imageAuth,
  imageRateLimited,
  registryUnreachable,
  imageCollected,
];

const NEVER_PULLED = /policy of Never/;

function summaryOf({ kind, matched }: PullError, image: string): string {
  const opening = `${image.charAt(0).toUpperCase()}${image.slice(1)}`;
  if (NEVER_PULLED.test(matched)) return `${opening} is not on the Node, and its imagePullPolicy is Never.`;
  if (/parse|format/.test(matched)) return `${opening} is not a valid image name.`;
  if (kind === imageNotFound)
    return `${opening} does not exist${/not found|NotFound/i.test(matched) ? '' : ` (${matched.replace(/:$/, '')})`}.`;
  if (kind === imageAuth) return `The registry refused to serve ${image} (${matched.replace(/:$/, '')}).`;
  if (kind === imageRateLimited) return `Pulls of ${image} were rate-limited (${matched}).`;
  if (/^5\d\d /.test(matched)) return `The registry of ${image} answered ${matched}.`;
  if (matched.startsWith('lookup ')) return `The registry of ${image} could not be found in DNS.`;
  return `The registry of ${image} could not be reached (${matched.replace(/: $/, '')}).`;
}

/** The kubelet names only the id of an image that it removes; containerd names its tags. */
async function removalOf(image: string, node: string, logs: Logs): Promise<Link | undefined> {
  const [collected] = await logs.search(logs.ofNode(node, 'kubelet'), { containing: 'Removing image to free bytes' });
  if (!collected) return undefined;
  const { repository } = parseImageName(image);
  const [deleted] = await logs.search(logs.ofNode(node, 'containerd'), {
    containing: 'ImageDelete event',
    where: ({ message }) => message.includes(repository),
  });
  const evidence = deleted && [collected.cite(), deleted.cite(repository)];
  return evidence && { claim: 'The kubelet had removed that image to free disk space', evidence };
}

/** Ends a chain at a failed pull. `subject` is how the summary calls the image. */
export async function pullFailure(
  pod: Resource,
  image: string,
  subject: string,
  error: PullError,
  links: Link[],
  logs: Logs,
): Promise<Finding> {
  const node = pod.field('spec.nodeName').text;
  const cause: Cause = {
    kind: error.kind,
    summary: summaryOf(error, subject),
    culprit: pod,
    topic: image,
    fix: NEVER_PULLED.test(error.matched) ? `Load ${image} onto every Node first, as \`kind load\` does.` : undefined,
    pace: 'stuck',
  };
  const removal =
    node && (error.kind === imageNotFound || error.kind === imageAuth) ? await removalOf(image, node, logs) : undefined;
  if (!removal) return { links, cause };
  return {
    links: [...links, removal],
    cause: {
      ...cause,
      kind: imageCollected,
      summary: `The kubelet removed ${image} from ${node} to free disk space, and it cannot be pulled.`,
    },
  };
}
