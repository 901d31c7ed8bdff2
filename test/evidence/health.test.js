import { expect, test } from 'vitest';
import { healthOf } from '../../src/evidence/objects/health.ts';
import { Resource } from '../../src/evidence/objects/resource.ts';
import { condition, object } from '../support/constructed-run.js';

const conditions = (...list) => ({
  status: { conditions: list.map(([type, status, reason]) => condition(type, status, 0, reason)) },
});

test.each([
  ['ready', 'Deployment', { spec: { replicas: 2 }, status: { replicas: 2, updatedReplicas: 2, availableReplicas: 2 } }],
  [
    'not-ready',
    'Deployment',
    { spec: { replicas: 2 }, status: { replicas: 3, updatedReplicas: 2, availableReplicas: 2 } },
  ],
  [
    'not-ready',
    'Deployment',
    { metadata: { generation: 2 }, spec: { replicas: 0 }, status: { observedGeneration: 1 } },
  ],
  [
    'not-ready',
    'StatefulSet',
    { spec: { replicas: 1 }, status: { readyReplicas: 1, currentRevision: 'a', updateRevision: 'b' } },
  ],
  ['ready', 'Pod', { status: { phase: 'Succeeded', ...conditions(['Ready', false]).status } }],
  ['failed', 'Job', conditions(['Failed', true, 'BackoffLimitExceeded'])],
  ['not-ready', 'PersistentVolumeClaim', { status: { phase: 'Pending' } }],
  ['not-ready', 'Machine', conditions(['Ready', true], ['NodeHealthy', false])],
  [
    'not-ready',
    'Machine',
    { status: { ...conditions(['Ready', true]).status, v1beta2: conditions(['Ready', false]).status } },
  ],
  ['failed', 'AWSMachine', { status: { failureMessage: 'terminated' } }],
  ['ready', 'GCPManagedControlPlane', conditions(['Ready', true], ['GKEControlPlaneCreating', false])],
  ['not-ready', 'Widget', conditions(['GKEMachinePoolUpdating', false, 'GKEMachinePoolReconciliationFailed'])],
  ['unknown', 'Widget', conditions(['BackupEnabled', false, 'Disabled'])],
  ['unknown', 'ConfigMap', {}],
  ['unknown', 'constructor', { status: { conditions: 'not a list' } }],
  ['deleting', 'Widget', { deleted: 0, ...conditions(['Ready', true]) }],
])('%s: %s %j', (state, kind, rest) => {
  expect(healthOf(new Resource(object(kind, 'ns/a', rest), { dump: { cluster: '' } })).state).toBe(state);
});
