export const REDACTED = '[redacted]';

/** YAML folds a long text by turning any blank into this. A pattern's source. */
export const FOLD = '\\r?\\n {1,200}';

/** How the name of a field, flag or variable ends when it holds a secret. A pattern's source, for any case. */
export const SECRET_NAME_END = [
  'pass(?:word|wd|phrase)|(?:_|--|db-?|admin-?|require|store)pass|[_;]pwd|_pat|_auth|token|secret|credentials?',
  'password[-_]?hash|(?:secret|token)[-_.]?value|(?:password|token|secret)_\\d',
  '(?:api|access|secret|private|account|certificate|encryption|signing|client|license|master|subscription|admin|auth|storage)[-_]?key',
  '(?:key|certificate|authority|bootstrap|user|custom)[-_ ]?data',
  '(?:secret|token|password|credentials)[-_]?(?:b64|base64)|secret_key_base|connection[-_]?string|dockerconfigjson|tls\\.key',
].join('|');

// Some names are telling only where they are known to be a whole key, and not a word in a line.
const SECRET_NAME = new RegExp(
  `(?:${SECRET_NAME_END}|^(?:pass|(?:proxy-)?authorization|cookie|id_rsa|ca\\.key))$`,
  'i',
);
// Kubernetes fields and log keys called `…Secret` or `…Credentials` mostly name an object.
const MAY_NAME_AN_OBJECT = /(?:[sS]ecret|SECRET|[cC]redentials?|CREDENTIALS?)$/;
const NEVER_NAMES_AN_OBJECT = /(?:client|app|api|jwt|oauth|shared|session|signing|token)[-_]?secret$/i;
const SHOUTED_SECRET = /(?<!PULL_|TLS_|CERT_)SECRET$/;
const OBJECT_NAME_OR_PATH = /^(?:[a-z0-9][-a-z0-9./]*|[~.]?\/[-\w./]+|Secret)$/;
const FILE_PATH = /^\/(?:etc|var|run|home|root|tmp|opt|mnt)\/[-\w./]+$/;
const UNBROKEN_RUN = /^[a-z0-9]{24,}$/;
const PLACEHOLDER =
  /^(?:|true|false|null|nil|none|not set|unbound variable|yes|no|\*+|x{3,}|redacted|data\+omitted|\[redacted\]?|<[a-z][^>]*>?|\$\(.*|\$\{.*|\{\{.*|[{[][\]}]?)$/i;
const VARIABLE = /^\$[A-Z_][A-Z0-9_]*$/;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) || VARIABLE.test(value);

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name.slice(-40));

/** Whether this value, under this name, is a secret rather than a blank or a reference to one. */
export function holdsSecret(name: string, value: string): boolean {
  if (!isSecretName(name) || isPlaceholder(value) || FILE_PATH.test(value)) return false;
  if (!MAY_NAME_AN_OBJECT.test(name) || NEVER_NAMES_AN_OBJECT.test(name) || SHOUTED_SECRET.test(name)) return true;
  return !OBJECT_NAME_OR_PATH.test(value) || UNBROKEN_RUN.test(value);
}
