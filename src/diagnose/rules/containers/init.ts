import type { Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { shareOf } from '../../window.ts';
import { clock } from '../../wording.ts';
import { failedCall } from '../dependencies/failed-call.ts';
import { containersOf } from '../workloads/pods.ts';
import { lastWords, phrase } from './last-words.ts';

/** An init container that neither ends nor fails is usually polling for something, and says for what. */
export const endlessInit = defineRule({
  name: 'endless-init',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [],
  async apply({ subject: pod, window }, evidence): Promise<Finding | undefined> {
    const container = containersOf(pod).find(({ isInit, status }) => isInit && status.field('state.running').exists);
    const started = container?.status.field('state.running.startedAt');
    if (!container || !started?.time || shareOf({ from: started.time, to: window.to }, window) < 0.1) return undefined;
    const running: Link = {
      claim: `Init container ${container.name} of ${pod.title} has been running since ${clock(started.time)}`,
      evidence: [started.cite()],
      about: pod,
    };
    const words = await lastWords(pod, container.name, false, evidence.logs);
    if (!words) return { links: [running], missing: [`The log of init container ${container.name} in ${pod.title}.`] };
    const { text, citation } = words;
    const links = [running, { claim: `It says: ${phrase(words)}`, evidence: [citation] }];
    const call = await failedCall(pod, words, window, evidence);
    if (call) return { ...call, links: [...links, ...call.links] };
    return { links, next: { about: 'error', subject: pod, text, citation, window } };
  },
});
