import { cloudAuth, cloudBusy, cloudError, cloudQuota } from '../../causes/cloud.ts';
import { classifyCloudError } from '../../classify/cloud-errors.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

const ERROR = /"code\\*": ?\\*"(?!ResourceOperationFailure)(\w+)\\*", ?\\*"message\\*": ?\\*"([^"]{0,500})/;

/** Azure's activity log has the refusal even where the provider's log was not collected. */
export const azureActivity = defineRule({
  name: 'azure-activity',
  answers: ['reconciled'],
  general: true,
  causes: [cloudQuota, cloudBusy, cloudAuth, cloudError],
  async apply({ subject }, { logs }) {
    if (!subject.kind.startsWith('Azure')) return undefined;
    const entries = await logs.search(logs.files({ unit: 'azure-activity' }), {
      containing: 'statusMessage',
      where: ({ text }) =>
        [`/${subject.name}"`, `/${subject.name}/`].some((name) => text.includes(name)) && ERROR.test(text),
    });
    const [entry] = entries;
    const [, code, message = ''] = ERROR.exec(entry?.text ?? '') ?? [];
    if (!entry || !code) return undefined;
    const said = `${code}: ${gist(message.replace(/(?<!\\)\\+$/, ''), /^/)}`;
    const kind = classifyCloudError(said)?.kind ?? cloudError;
    return {
      links: [
        {
          claim: `Azure's activity log has a failed call for it: ${said}`,
          evidence: [entry.cite(code)],
          inferred: true,
        },
      ],
      // A later call may have succeeded, except where there is no room for it.
      cause: {
        kind,
        summary: `Azure refused a call for ${subject.title}: ${said}.`,
        culprit: subject,
        topic: code,
        pace: 'stuck',
        lead: kind !== cloudQuota,
      },
    };
  },
});
