import { imageAuth, imageNotFound, imageRateLimited, registryUnreachable } from '../../causes/image.ts';
import { classifyPullError, imageIn } from '../../classify/pull-errors.ts';
import { CLUSTER_API } from '../../machines.ts';
import { defineRule } from '../../rule.ts';
import { gist, titleOf } from '../../wording.ts';

const HANDLES_IMAGE = /(?:pull(?:ing)?|pre-?load|save) (?:container )?images?\b/i;

/** A provider whose machines are containers pulls their image, and copies others into them, before any kubelet runs. */
export const providerImage = defineRule({
  name: 'provider-image',
  answers: ['error'],
  causes: [imageNotFound, imageAuth, imageRateLimited, registryUnreachable],
  async apply({ subject, text }) {
    // What kubeadm prints is part of a failed bootstrap.
    if (subject?.group !== `infrastructure.${CLUSTER_API}` || text.includes('error execution phase')) return undefined;
    if (!HANDLES_IMAGE.test(text)) return undefined;
    const isFromRegistry = /\bpull/i.test(text);
    const kind = /No such image|reference does not exist/.test(text)
      ? imageNotFound
      : isFromRegistry && classifyPullError(text)?.kind;
    if (!kind) return undefined;
    const summary = `The provider cannot get an image for ${titleOf(subject)}: ${gist(text)}.`;
    return {
      links: [],
      cause: { kind, summary, culprit: subject, topic: imageIn(text) ?? subject.kind, pace: 'stuck' },
    };
  },
});
