import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import { cloudAuth, cloudBusy, cloudError, cloudQuota } from '../../causes/cloud.ts';
import { imageNotFound } from '../../causes/image.ts';
import { classifyCloudError } from '../../classify/cloud-errors.ts';
import { CLUSTER_API } from '../../machines.ts';
import type { CauseKind, Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, titleOf } from '../../wording.ts';

/** For clouds whose codes are not known: what a refusal says in plain words, or as an HTTP or gRPC status. */
const PLAIN_SIGNS: [CauseKind, RegExp][] = [
  [cloudBusy, /too many requests|rate[- ]limit(?:ed| exceeded)|throttled|(?:status ?(?:code)?|HTTP)[ :=]{1,2}429/i],
  [cloudQuota, /\bquota\b|insufficient [\w ]{0,30}capacity|out of (?:host )?capacity|code = ResourceExhausted/i],
  [
    cloudAuth,
    /401 Unauthorized|403 Forbidden|(?:status ?(?:code)?|HTTP)[ :=]{1,2}40[13]|(?:invalid|expired) (?:\w+ )?(?:credentials?|token|API key)|(?:credentials?|token) (?:has |have |is |are )?(?:expired|invalid)|authentication failed/i,
  ],
  [
    cloudError,
    /rpc error: code = \w+|(?:status ?(?:code)?|HTTP)[ :=]{1,2}[45]\d\d|\b50[0-4] (?:Internal|Service|Bad|Gateway)/i,
  ],
];
/** A registry and the Kubernetes API answer in the same words, and their errors are not the cloud's. */
const OF_REGISTRY = /failed to pull|pulling (?:container )?image|ErrImagePull/i;
const OF_KUBERNETES = /is forbidden|webhook|etcdserver|client rate limiter|error execution phase/;
const NO_MACHINE_IMAGE =
  /found no AMIs|InvalidAMIID\.NotFound|(?:Platform|Gallery)ImageNotFound|\/global\/images\/\S{1,200} was not found/;

function refusal(kind: CauseKind, code: string, text: string, subject?: ObjectRef): Finding {
  // Azure and Google wrap their one sentence in a page of JSON.
  const sentence = /"message\\*": *\\*"([^\n]{20,600}?)\\*"\s*[,}\\]/.exec(text)?.[1];
  const said =
    sentence && !sentence.includes(code) ? gist(`${code}: ${sentence}`, /^/, 300) : gist(sentence ?? text, code);
  const summary = `The cloud refused ${subject ? `a call for ${titleOf(subject)}` : 'a call'}: ${said}.`;
  return { links: [], cause: { kind, summary, culprit: subject, topic: code, pace: 'stuck' } };
}

export const cloudErrorRule = defineRule({
  name: 'cloud-error',
  answers: ['error'],
  causes: [cloudQuota, cloudBusy, cloudAuth, cloudError, imageNotFound],
  async apply({ subject, text }) {
    if (OF_REGISTRY.test(text)) return undefined;
    if (NO_MACHINE_IMAGE.test(text)) {
      const summary = `The cloud has no such machine image${subject ? ` for ${titleOf(subject)}` : ''}: ${gist(text, NO_MACHINE_IMAGE)}.`;
      const fix = 'Publish an image for that version and region, or name one that exists.';
      return {
        links: [],
        cause: {
          kind: imageNotFound,
          summary,
          culprit: subject,
          topic: 'machine image',
          fix,
          avoid: [],
          pace: 'stuck',
        },
      };
    }
    const known = classifyCloudError(text);
    // Plain words mean a cloud only in the mouth of an infrastructure provider.
    const isOfProvider = subject?.group === `infrastructure.${CLUSTER_API}` && !OF_KUBERNETES.test(text);
    const [kind, sign] = (isOfProvider && PLAIN_SIGNS.find(([, pattern]) => pattern.test(text))) || [];
    if (known && (known.kind !== cloudError || !kind || kind === cloudError))
      return refusal(known.kind, known.code, text, subject);
    return kind && refusal(kind, sign?.exec(text)?.[0] ?? '', text, subject);
  },
});
