import { parseImageName } from '../../formats/image-name.ts';
import { imageAuth, imageNotFound, imageRateLimited, registryUnreachable } from '../causes/image.ts';
import type { CauseKind } from '../rule.ts';

export type PullError = { kind: CauseKind; matched: string };

// A status code counts only beside its words: digests and ports are full of digits.
const SIGNS: [CauseKind, RegExp][] = [
  [imageRateLimited, /429 Too Many Requests|toomanyrequests|pull QPS exceeded|rate limit/i],
  [
    imageNotFound,
    /manifest unknown|name unknown|404 Not Found|no match(?:ing manifest)? for (?:platform|\w+\/)|invalid reference format|not present with pull policy of Never|couldn't parse image/i,
  ],
  [
    imageAuth,
    /401 Unauthorized|403 Forbidden|pull access denied|authorization failed|no basic auth credentials|authentication required|insufficient_scope|access to the resource is denied|unauthorized:|denied:/i,
  ],
  [
    registryUnreachable,
    /no such host|server misbehaving|name resolution|connection refused|connection reset|i\/o timeout|TLS handshake timeout|(?:network|host) is unreachable|no route to host|x509: |HTTP response to HTTPS client|50[0234] (?:Internal Server Error|Bad Gateway|Service (?:Temporarily )?Unavailable|Gateway Time-?out)|because of no progress|unexpected EOF|deadline exceeded|lookup [\w.-]+(?= on )/i,
  ],
  [registryUnreachable, /failed to do request|50[0234] (?:Internal|Bad|Service|Gateway)/i],
  [imageNotFound, /: not found\b|code = NotFound/],
  [imageAuth, /failed to authorize/],
];

/** Docker Hub's official images are all public, so to be denied one means that there is no such name or tag. */
function isOfficialName(text: string, matched: string): boolean {
  const image = imageIn(text);
  return (
    image !== undefined &&
    !/401|credentials|authentication/.test(matched) &&
    !parseImageName(image).repository.includes('/')
  );
}

/** Why a pull failed, from the runtime's or the kubelet's error. */
export function classifyPullError(text: string): PullError | undefined {
  for (const [kind, sign] of SIGNS) {
    const matched = sign.exec(text)?.[0];
    if (!matched) continue;
    return { kind: kind === imageAuth && isOfficialName(text, matched) ? imageNotFound : kind, matched };
  }
  return undefined;
}

/** The image that a pull or sandbox error is about. */
export function imageIn(text: string): string | undefined {
  return /\bimage \\*"([^"\\\s]+)\\*"|\breference \\*"([^"\\\s]+)\\*"/i.exec(text)?.slice(1).find(Boolean);
}
