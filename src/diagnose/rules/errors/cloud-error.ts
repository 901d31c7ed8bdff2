import { cloudAuth, cloudBusy, cloudError, cloudQuota } from '../../causes/cloud.ts';
import { classifyCloudError } from '../../classify/cloud-errors.ts';
import { defineRule } from '../../rule.ts';
import { gist, titleOf } from '../../wording.ts';

export const cloudErrorRule = defineRule({
  name: 'cloud-error',
  answers: ['error'],
  causes: [cloudQuota, cloudBusy, cloudAuth, cloudError],
  async apply({ subject, text }) {
    // A registry answers with the same codes, and its errors belong to the image.
    const found = /failed to pull|ErrImagePull/i.test(text) ? undefined : classifyCloudError(text);
    if (!found) return undefined;
    const summary = `The cloud refused ${subject ? `a call for ${titleOf(subject)}` : 'a call'}: ${gist(text, found.code)}.`;
    return { links: [], cause: { kind: found.kind, summary, culprit: subject, topic: found.code, pace: 'stuck' } };
  },
});
