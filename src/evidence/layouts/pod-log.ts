import type { LogFile } from '../logs/logs.ts';
import type { FileRole } from './layout.ts';

/** Kubernetes makes the hashes in a Deployment's Pod names from these letters. */
const OF_DEPLOYMENT = /^(.+)-[b-df-hj-np-tv-z2-9]{6,10}-[b-df-hj-np-tv-z2-9]{5}$/;

/** A container's log, in a dump whose paths name the Pod but not its Deployment. */
export function podLogRole(log: Omit<LogFile, 'path' | 'of'>, isPrevious: boolean): FileRole {
  const deployment = OF_DEPLOYMENT.exec(log.pod ?? '')?.[1];
  const workload = /controller|manager|operator/.test(`${deployment} ${log.container}`) ? deployment : undefined;
  return { holds: 'log', log: { of: 'pod', ...log, workload, restart: isPrevious ? -1 : 0 } };
}
