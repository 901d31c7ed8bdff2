import type { CauseKind } from '../rule.ts';

export const cloudQuota: CauseKind = {
  code: 'cloud/quota',
  meaning: 'The cloud account is out of quota, or the region is out of capacity.',
  evidence: 'A quota or capacity code in a condition, an Event, a controller log or the failure message.',
  fix: 'Remove leaked resources or raise the quota. For lack of capacity, choose another region or size.',
  avoid: ['Moving to another region if the cause is a leak: it will fill up too.'],
};

export const cloudBusy: CauseKind = {
  code: 'cloud/busy',
  meaning:
    'The cloud refuses the call because another operation is running, a dependant remains, or calls are throttled.',
  evidence: '`incompatible operation`, `AnotherOperationInProgress`, `DependencyViolation` or a throttling code.',
  fix: 'Have the provider wait and retry, once the running operation, the dependant or the throttling is gone. Check whether a newer release does.',
  avoid: ['A longer timeout: it is not known when the cloud will be free.'],
};

export const cloudAuth: CauseKind = {
  code: 'cloud/auth',
  meaning: 'The cloud rejected the credentials, or they lack a permission.',
  evidence: 'An expired session, or an authentication or authorization code from the cloud.',
  fix: 'Renew the credentials, lengthen the session, or grant the permission.',
  avoid: ['Retrying everything: the answer will not change.'],
};

export const cloudError: CauseKind = {
  code: 'cloud/error',
  meaning: 'A cloud call failed in some other way.',
  evidence: "An error code in the form of a cloud's SDK.",
  fix: 'Mend what the code names. Retry only a code that is known to be transient, a bounded number of times.',
  avoid: ['Retrying everything.'],
};
