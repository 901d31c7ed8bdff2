import { quotedDumpId } from '../../../evidence/quoted/quoted-objects.ts';
import { parseGomega } from '../../../formats/tests/gomega.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';

/** More than this is a listing of the cluster, in which a broken Pod may have nothing to do with the test. */
const MOST_PODS = 2;

/** A wait that names nothing, in a suite that describes its Pod when a test fails, as Kubebuilder's scaffold does. */
export const printedPod = defineRule({
  name: 'printed-pod',
  answers: ['failure'],
  causes: [],
  async apply({ test, failure, awaited, window }, { objects }) {
    const dump = objects.dumps.find(({ id }) => id === quotedDumpId(test));
    const isWait = parseGomega(failure.message).preamble === 'timed-out' || /timed out|deadline/i.test(failure.message);
    if (!dump || !isWait || awaited.length > 0) return undefined;
    const pods = await objects.within(dump).list({ kind: 'Pod' });
    return (pods.length > MOST_PODS ? [] : pods)
      .filter((pod) => notReadyLink(pod, window))
      .map(
        (pod): Finding => ({
          links: [{ claim: `The test printed ${pod.title} when it failed`, evidence: [pod.cite()], inferred: true }],
          next: { about: 'ready', subject: pod, window },
        }),
      );
  },
});
