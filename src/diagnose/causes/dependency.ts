import type { CauseKind } from '../rule.ts';

export const dependencyAuth: CauseKind = {
  code: 'dependency/auth',
  meaning: "A database or broker rejects the Pod's credentials.",
  evidence: "A refused login in the client's log.",
  fix: 'Correct the user or password that the client is given.',
  avoid: ['Restarting the server: it is up, and answers.'],
};

export const dependencyUnreachable: CauseKind = {
  code: 'dependency/unreachable',
  meaning: 'The Pod cannot connect to something that it needs, and nothing shows that to be down.',
  evidence: "Refused or timed-out connections in the client's last words.",
  fix: 'Check the host and port that the client is given, then any NetworkPolicy between the two.',
  avoid: ['More retries, until the address is known to be right.'],
};

export const readOnly: CauseKind = {
  code: 'dependency/read-only',
  meaning: 'A database refuses writes because it is read-only.',
  evidence: "A refused write in a client's log.",
  fix: 'Make the primary writable again, or point the clients at the primary.',
  avoid: ['Restarting the clients: the server refuses each of them.'],
};

export const connectionsExhausted: CauseKind = {
  code: 'dependency/connections-exhausted',
  meaning: 'A database has no connections left.',
  evidence: "`Too many connections`, or its like, in a client's log or the server's probe.",
  fix: "Raise the server's connection limit, or shrink the clients' pools.",
  avoid: ['More client replicas: each takes more connections.'],
};
