import { missingReference } from '../../causes/object.ts';
import { defineRule } from '../../rule.ts';
import { titleOf } from '../../wording.ts';

const NOT_FOUND = /\b([A-Z]\w{2,62})\.((?:[a-z0-9-]{1,63}\.){1,6}[a-z]{2,20}) \\*"([^"\\\s]+)\\*" not found/;

/** A controller's error about a custom resource that its object needs. */
export const missingObject = defineRule({
  name: 'missing-object',
  answers: ['error'],
  causes: [missingReference],
  async apply({ subject, text }, { objects }) {
    const [, kind, group, name] = NOT_FOUND.exec(text) ?? [];
    if (!subject || !kind || !name || kind === subject.kind) return undefined;
    const culprit = { kind, group, namespace: subject.namespace, name };
    // It may only have been late.
    if (await objects.get(culprit)) return undefined;
    const summary = `${titleOf(subject)} needs ${titleOf(culprit)}, which does not exist.`;
    return { links: [], cause: { kind: missingReference, summary, culprit, topic: kind, pace: 'stuck' } };
  },
});
