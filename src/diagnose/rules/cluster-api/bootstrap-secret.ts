import { missingSecret } from '../../causes/config.ts';
import { defineRule } from '../../rule.ts';
import { absentObject } from '../admission/absent-object.ts';

const ABSENT =
  /failed to resolve (?:file|passwd) source: (?:secret not found: [\w-]+\/([\w.-]+)|secret references non-existent secret key: \\*"([^"\\]+))/;

/** A bootstrap config takes a file or a password from a Secret. The error for a missing key does not name the Secret. */
export const bootstrapSecret = defineRule({
  name: 'bootstrap-secret',
  answers: ['error'],
  causes: [missingSecret],
  async apply({ subject, text }, { objects }) {
    const [, named, key] = ABSENT.exec(text) ?? [];
    const config = subject && (named ?? key) ? await objects.get(subject) : undefined;
    if (!config) return undefined;
    const source = [
      ...config.field('spec.files').items.map((file) => file.field('contentFrom.secret')),
      ...config.field('spec.users').items.map((user) => user.field('passwdFrom.secret')),
    ].find(({ strings }) => (named ? strings.name === named : strings.key === key));
    const name = named ?? source?.strings.name;
    if (!name) return undefined;
    return {
      links: source ? [{ claim: `It reads from Secret ${name}`, evidence: [source.key('name').cite()] }] : [],
      cause: absentObject(missingSecret, { kind: 'Secret', namespace: config.namespace, name }, config, key),
    };
  },
});
