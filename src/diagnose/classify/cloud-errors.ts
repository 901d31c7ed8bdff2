import { cloudAuth, cloudBusy, cloudError, cloudQuota } from '../causes/cloud.ts';
import type { CauseKind } from '../rule.ts';

const SIGNS: [CauseKind, RegExp][] = [
  [
    cloudBusy,
    /incompatible operation|CLUSTER_ALREADY_HAS_OPERATION|another operation is (?:already )?(?:running|in progress)|AnotherOperationInProgress|Operation(?:InProgress|Preempted)|DependencyViolation|[rR]esourceInUse\w*|InUse\w{1,80}CannotBeDeleted|is already being used by|resourceNotReady|RequestLimitExceeded|Throttling(?:Exception)?\b|(?:Subscription)?RequestsThrottled|[rR]ateLimitExceeded|RATE_LIMIT_EXCEEDED|rate_limit_exceeded/,
  ],
  [
    cloudQuota,
    /Quota ?Exceeded|QUOTA_EXCEEDED|Quota '[^']{1,80}' exceeded|exceeding approved [\w ]{0,80}quota|[qQ]uota (?:has been )?exceeded|\b[A-Z]\w{0,60}Limit(?:Exceeded|Reached)|ResourceCountExceedsLimit\w*|SkuNotAvailable|\w{0,40}AllocationFailed|Insufficient\w{0,30}Capacity|ZONE_RESOURCE_POOL_EXHAUSTED|does not have enough resources available|resource_limit_exceeded|No valid host was found/,
  ],
  [
    cloudAuth,
    /ExpiredToken\w*|RequestExpired|InvalidClientTokenId|AuthFailure|UnauthorizedOperation|AccessDenied\w*|SignatureDoesNotMatch|Authorization(?:Failed|PermissionMismatch)|(?:Invalid|Expired)AuthenticationToken\w*|AADSTS\d+|invalid_(?:grant|client)|NoCredentialProviders|\w{0,40}Credential(?::| )authentication failed|could not find default credentials|googleapi: Error 40[13]|code = (?:Unauthenticated|PermissionDenied)/,
  ],
  [
    cloudError,
    /(?<=ERROR CODE: |\bCode="|api error )[A-Z][\w.]+|googleapi: Error \d+|VMExtensionProvisioning\w+|OSProvisioningTimedOut|InstanceProvisionFailed|\b[A-Z][\w.]{3,60}(?=: [^\n]{0,300}\s+status code: \d+, request id)/,
  ],
];

/** A cloud's own error, however deep in a message. `code` is the part that tells one such error from another. */
export function classifyCloudError(text: string): { kind: CauseKind; code: string } | undefined {
  for (const [kind, sign] of SIGNS) {
    const code = sign.exec(text)?.[0];
    if (code) return { kind, code };
  }
  return undefined;
}
