// Tells the names that Kubernetes and its test frameworks make up from the names that people chose.

/** For each letter from a to z, the letters that follow it in ordinary English and in software's names. */
const FOLLOWERS = `bcdefgiklmnprstuvwxyz aeijlnorstuy acdehiklorstuy adegilmorsuvy abcdefghijlmnopqrstuvwxyz aefilorstuy
  aeghilmnorstu aeimortuy abcdefgklmnopqrstuvxz eos aeilnosuy abcdefilmopstuvwy abeilmnopsu acdefghijklmnoprstuvy
  abcdefgiklmnoprstuvwxyz adehiloprstuy u abcdefgiklmnoprstuvwy acefhiklmnopqrstuwy acdefghilmoprstuwy abcdefgilmnoprst
  aeio aehinors aceipt bceilmnopst aei`.split(/\s+/);

const WORDS_WITH_DIGITS =
  /^(?:e2e|k[038]s|rke2?|ipv[46]|(?:amd|arm|base)64|x509|sha\d+|ec2|s3|http2|v\d(?:(?:alpha|beta)\d)?)$/;
/** The API server's `generateName` suffix and the Deployment controller's template hash have no vowels. */
const API_SUFFIX = /^[bcdfghjklmnpqrstvwxz2456789]{5}(?:[bcdfghjklmnpqrstvwxz2456789]{3,5})?$/;
const NOT_A_SUFFIX = new Set(['https', 'smtps', 'httpd', 'cephfs', 'vmware', 'tekton']);
const NODE_NAME = /^(?:ip-\d+-\d+-|i-[0-9a-f]{8}|gke-|aks-|kind-worker|nodes-[a-z]+-)|-(?:minion|default-pool)-/;

function isPronounceable(word: string): boolean {
  for (let at = 1; at < word.length; at++) {
    if (!FOLLOWERS[word.charCodeAt(at - 1) - 97]?.includes(word.charAt(at))) return false;
  }
  return true;
}

/** Cluster API's tests name things after the spec and six random letters or digits. */
function isTestSuffix(part: string): boolean {
  if (part.length !== 6 || NOT_A_SUFFIX.has(part)) return false;
  return /\d/.test(part) ? !WORDS_WITH_DIGITS.test(part) && !/^\d+$/.test(part) : !isPronounceable(part);
}

function isVolatile(part: string): boolean {
  if (NOT_A_SUFFIX.has(part)) return false;
  return /\d/.test(part) ? !WORDS_WITH_DIGITS.test(part) : API_SUFFIX.test(part);
}

/**
 * Masks a lower-case name that has dashes. A test's own name goes whole, since its prefix only says which spec ran.
 * A workload's Pod keeps its prefix, since `coredns-*` and `etcd-*` are different things to fix.
 */
export function maskName(name: string): string {
  if (NODE_NAME.test(name)) return '<name>';
  const parts = name.split('-');
  if (parts.some((part, index) => index > 0 && isTestSuffix(part))) return '<name>';
  const first = parts.findIndex((part, index) => isVolatile(part) && (index > 0 || /^\d|\d{3}/.test(part)));
  if (first < 0) return name;
  if (first === 0) return '<name>';
  return `${parts.slice(0, first).join('-')}-*`;
}

/** Masks `namespace/name`. Either half can show that a suffix which reads like a word is random. */
export function maskNamespacedName(namespace: string, name: string): string {
  const [maskedNamespace, maskedName] = [maskName(namespace), maskName(name)];
  if (maskedName === '<name>') return '<name>';
  const prefix = namespace.slice(0, -6);
  const sameSpec =
    prefix.endsWith('-') && name.startsWith(prefix) && /^[a-z0-9]{6}(?:-|$)/.test(name.slice(prefix.length));
  if (sameSpec) return '<name>';
  return `${maskedNamespace === namespace ? namespace : '<name>'}/${maskedName}`;
}
