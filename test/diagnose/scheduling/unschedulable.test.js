import { describe, expect, it } from 'vitest';
import { condition, event } from '../../support/constructed-run.js';
import { node, pod, running, unscheduled, waitedFor } from '../../support/constructed-workloads.js';

const taint = (key, effect = 'NoSchedule') => ({ taints: [{ key, effect }] });
const ROLE = 'node-role.kubernetes.io/control-plane';
const controlPlane = node('control', { labels: { [ROLE]: '' }, ...taint(ROLE) });
const UNMATCHED = "1 node(s) had untolerated taint(s), 2 node(s) didn't match Pod's node affinity/selector";
const affinity = (key, operator, ...values) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [{ key, operator, values }] }],
      },
    },
  },
});
const ssd = { labels: { disk: 'ssd' } };
const explain = (reasons, nodes, options) => waitedFor([unscheduled('web', reasons, options), controlPlane, ...nodes]);

describe('an unscheduled Pod', () => {
  it.each([
    ['2 Insufficient cpu', 'schedule/cpu'],
    ['1 Insufficient cpu, 2 Insufficient memory', 'schedule/memory'],
    ['2 Insufficient nvidia.com/gpu', 'schedule/resource'],
    ['2 Too many pods', 'schedule/too-many-pods'],
    ["2 node(s) didn't match pod anti-affinity rules", 'schedule/pod-affinity'],
    ["2 node(s) didn't match pod topology spread constraints", 'schedule/pod-affinity'],
    ["2 node(s) didn't have free ports for the requested pod ports", 'container/port-in-use'],
  ])('reads "%s" past the taint of the control plane', async (reasons, cause) => {
    const found = await explain(`1 node(s) had untolerated taint(s), ${reasons}`, [node('a'), node('b')]);
    expect(found.diagnoses.map(({ code }) => code)).toEqual([cause]);
  });

  it.each([
    ['schedule/node-selector', { nodeSelector: { disk: 'ssd' } }, [node('a')]],
    ['schedule/node-affinity', affinity('disk', 'In', 'ssd'), [node('a')]],
    ['schedule/node-affinity', affinity('disk', 'NotIn', 'ssd'), [node('a', ssd)]],
    ['schedule/node-affinity', { nodeSelector: { disk: 'ssd' }, ...affinity('zone', 'Exists') }, [node('a', ssd)]],
    ['schedule/taint', { nodeSelector: { disk: 'ssd' } }, [node('a', { ...ssd, ...taint('gpu') }), node('b')]],
    ['schedule/taint', { nodeSelector: { [ROLE]: '' } }, [node('a')]],
    [
      'schedule/cordoned',
      { nodeSelector: { disk: 'ssd' } },
      [node('a', { ...ssd, unschedulable: true }), node('b', taint('gpu'))],
    ],
  ])('finds %s by comparing the Nodes (%#)', async (cause, spec, nodes) => {
    expect((await explain(UNMATCHED, nodes, { spec })).cause).toBe(cause);
  });

  it('does not blame a taint that is tolerated or only preferred', async () => {
    const spec = { tolerations: [{ key: 'gpu', operator: 'Exists' }] };
    const nodes = [node('a', taint('gpu')), node('b', taint('old', 'PreferNoSchedule'))];
    const found = await explain('2 Insufficient cpu', nodes, { spec });
    expect(found.diagnoses.map(({ code }) => code)).toEqual(['schedule/cpu']);
  });

  it('blames a cordon only if the Pod could fit there', async () => {
    const asks = (cpu) => ({ container: { resources: { requests: { cpu } } } });
    const [reasons, nodes] = [
      '1 Insufficient cpu, 1 node(s) were unschedulable',
      [node('a'), node('b', { unschedulable: true })],
    ];
    expect((await explain(reasons, nodes, asks('500m'))).cause).toBe('schedule/cordoned');
    expect((await explain(reasons, nodes, asks('12'))).summary).toMatch(
      /requests cpu=12, and the largest Node has 4\.$/,
    );
  });

  it('follows a start-up taint that the scheduler does not name', async () => {
    const uninitialized = node('a', taint('node.cloudprovider.kubernetes.io/uninitialized'));
    expect((await explain('2 node(s) had untolerated taint(s)', [uninitialized])).cause).toBe('node/not-initialized');
  });

  it('goes by the message where there are no Nodes, and is unsure if that names no taint', async () => {
    expect((await waitedFor([unscheduled('web', '3 node(s) had untolerated taint {gpu: true}')])).cause).toBe(
      'schedule/taint',
    );
    expect((await waitedFor([unscheduled('web', '3 node(s) had untolerated taint(s)')])).confidence).toBe('possible');
  });

  it('names a scheduling gate', async () => {
    const spec = { schedulingGates: [{ name: 'example.com/admission' }] };
    expect((await explain(undefined, [], { spec })).diagnoses.map(({ code }) => code)).toEqual(['schedule/gated']);
  });

  it('judges a Pod that has a Node by now as of the wait', async () => {
    const scheduledAt = (at) => {
      const late = pod('web', {
        state: running(305),
        status: { conditions: [condition('PodScheduled', true, at), condition('Ready', true, 306)] },
      });
      return waitedFor([late, event(late, 'FailedScheduling', '0/1 nodes are available: 1 Insufficient memory.', 0)]);
    };
    expect(await scheduledAt(302)).toMatchObject({ cause: 'schedule/memory', pace: 'slow' });
    expect((await scheduledAt(3)).cause).not.toBe('schedule/memory');
  });
});
