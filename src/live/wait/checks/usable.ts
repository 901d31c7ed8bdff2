import { isStartUpTaint } from '../../../diagnose/classify/taints.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Check } from '../check.ts';
import type { Subject } from '../subject.ts';
import { refuseKind } from '../subject.ts';
import { eachObject } from './each-object.ts';
import { unreadiness } from './object-checks.ts';

const SHUT_OUT = /^node\.(?:cloudprovider\.)?kubernetes\.io\/(?:unschedulable|out-of-service|shutdown)$/;

export function nodeUnusability(node: Resource, moreTaints: string[] = []): string | undefined {
  const blocking = node.field('spec.taints').items.flatMap((taint) => {
    const key = taint.key('key').text ?? '';
    const blocks = (isStartUpTaint(key) || SHUT_OUT.test(key)) && taint.key('effect').text !== 'PreferNoSchedule';
    return blocks || moreTaints.includes(key) ? key : [];
  });
  const taints = [...new Set(blocking)].join(', ');
  return unreadiness(node) ?? (taints ? `is Ready, but still has the taint ${taints}` : undefined);
}

export const usable = (subject: Subject, moreTaints?: string[]): Check =>
  eachObject(subject, {
    goal: 'be usable',
    question: { check: 'usable' },
    accept: (kind) => (kind.kind === 'Node' && kind.group === '') || refuseKind(kind, 'usable', 'Nodes'),
    shortfall: (node) => nodeUnusability(node, moreTaints),
  });
