import { printedBy } from '../../../evidence/quoted/quoted-objects.ts';
import { isWait, WANTS_TROUBLE, wordsOf } from '../../expectations/printed-objects.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';

/** More than this is a listing, in which a broken Pod may have nothing to do with the test. */
const MOST_PODS = 2;

/** A wait that names nothing, in a suite that describes its Pod when a test fails, as Kubebuilder's scaffold does. */
export const printedPod = defineRule({
  name: 'printed-pod',
  answers: ['failure'],
  causes: [],
  async apply({ test, failure, awaited, window }, { objects }) {
    const own = printedBy(test, objects);
    if (!own || !isWait(failure) || awaited.length > 0 || WANTS_TROUBLE.test(wordsOf(failure, test))) return undefined;
    const pods = await own.list({ kind: 'Pod' });
    const unready = pods.filter((pod) => notReadyLink(pod, window));
    const isOwnNamespace = pods.every(
      ({ namespace }) => namespace === pods[0]?.namespace && namespace !== 'kube-system',
    );
    return ((isOwnNamespace ? unready : pods).length > MOST_PODS ? [] : unready).map(
      (pod): Finding => ({
        links: [{ claim: `The test printed ${pod.title} when it failed`, evidence: [pod.cite()], inferred: true }],
        next: { about: 'ready', subject: pod, window },
      }),
    );
  },
});
