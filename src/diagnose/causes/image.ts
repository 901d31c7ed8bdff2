import type { CauseKind } from '../rule.ts';

export const imageNotFound: CauseKind = {
  code: 'image/not-found',
  meaning: 'The image, or its tag for this platform, does not exist.',
  evidence:
    'A pull or sandbox error that ends in `not found` or `manifest unknown`, in an Event, the Pod or the runtime log; or a cloud that has no such machine image.',
  fix: 'Publish the tag, or correct the reference. `flaketrace check-images` catches this before a suite starts.',
  avoid: ['Retries or a longer timeout: the tag will not appear.'],
};

export const imageAuth: CauseKind = {
  code: 'image/auth',
  meaning: 'The registry refused the pull for lack of valid credentials.',
  evidence: 'A pull error with 401, 403, `pull access denied` or `failed to authorize`.',
  fix: 'Give the Pod or its ServiceAccount an imagePullSecret for this registry, and check the repository name: registries answer the same for one that does not exist.',
  avoid: ['Retries: the registry will refuse each one.'],
};

export const imageRateLimited: CauseKind = {
  code: 'image/rate-limited',
  meaning: 'The registry, or the kubelet, limited the rate of pulls.',
  evidence: 'A pull error with 429, `toomanyrequests` or `pull QPS exceeded`.',
  fix: 'Preload or mirror the image, or pull it with credentials that have a higher limit.',
  avoid: ['Retries: each one counts against the same limit.'],
};

export const registryUnreachable: CauseKind = {
  code: 'image/registry-unreachable',
  meaning: 'The node could not reach the registry, or the registry failed.',
  evidence: 'A pull error from DNS, TCP or TLS, a 5xx answer, or a pull cancelled for lack of progress.',
  fix: "Check the registry's address and the node's DNS and route to it. Preload or mirror the image to be rid of the dependency.",
  avoid: ['A longer timeout: the pull fails, it is not slow.'],
};

export const slowPull: CauseKind = {
  code: 'image/slow-pull',
  meaning: 'An image pull took a large part of the wait. It leaves no error.',
  evidence: "A pull's start and end, or its start with no end, in the runtime log or the Pod's Events.",
  fix: 'Preload the image on the nodes, or pull it from a nearby mirror.',
  avoid: ['A longer timeout: every new node would still depend on the registry.'],
};

export const imageCollected: CauseKind = {
  code: 'image/garbage-collected',
  meaning: 'The kubelet deleted a preloaded image to free disk space, and it cannot be pulled again.',
  evidence: '`Removing image to free bytes` for that image in the kubelet log, before a failed pull.',
  fix: 'Give the node more disk, or pin preloaded images so that the kubelet keeps them.',
  avoid: ['Loading the image again: it will be collected again.'],
};
