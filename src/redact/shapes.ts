import { FOLD, isPlaceholder, REDACTED } from './names.ts';

// Every pattern here either is bounded or cannot start again inside its own match, so each runs in linear time.
const KEY_BEGIN = '-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const PRIVATE_KEY = new RegExp(`(${KEY_BEGIN})(?:(?!-----)[^]){1,20000}(?=-----END)`, 'g');
const CUT_PRIVATE_KEY = new RegExp(`(${KEY_BEGIN})(?:(?:\\s|\\\\{1,4}[nr]){1,80}[A-Za-z0-9+/=]{8,4000}){1,400}`, 'g');

// A token may follow an escaped line break or a colour code, which end in a letter.
const START = '(?:(?<![\\w-])|(?<=\\\\[nt]|\\[[\\d;]{1,12}m|%3D|%20))';
const ISSUED_TOKEN = new RegExp(
  `${START}(?:${[
    'eyJ[\\w-]{8,8000}\\.[\\w-]{8,8000}(?:\\.[\\w-]{0,8000})?',
    '(?:gh[pousr]|github_pat|dckr_pat)_[\\w-]{20,255}',
    'npm_[A-Za-z0-9]{36}',
    '(?:glpat|xox[abeprs]|GOCSPX)-[\\w-]{10,255}',
    '(?:AKIA|ASIA)[A-Z0-9]{16}\\b',
    'AIza[\\w-]{35}',
    '(?:ya29|hvs)\\.[\\w.-]{20,4000}',
    'sha256~[\\w-]{43}',
    '[\\w~.]{3}\\dQ~[\\w~.-]{31,34}',
    'K10[0-9a-f]{64}::[\\w:.-]{1,255}',
  ].join('|')})`,
  'g',
);
// An Event's name has this shape too, but ends in a hexadecimal time.
const BOOTSTRAP_TOKEN = new RegExp(
  `${START}(?<![./])[a-z0-9]{6}\\.(?!1[0-9a-f]{15})(?=[a-z]{0,15}\\d)[a-z0-9]{16}(?![\\w-]|\\.\\w)`,
  'g',
);

/** The pattern, with each `\x20` in it standing for a blank or a fold. */
const foldable = ({ source, flags }: RegExp): RegExp => new RegExp(source.replaceAll('\\x20', `(?: |${FOLD})`), flags);

/** Each keeps its first group and loses its second. */
const INTRODUCED = [
  /(\bBearer(?:\x20|[ \t]{1,4}))(?=[\w.~+/-]{0,19}\d|[\w.~+/-]{20})([\w.~+/-]{8,8000}={0,2})/gi,
  /(\bAuthorization[\\"':= [\]]{1,12}\x20?(?:Basic|Bearer|Token|Negotiate)\x20)([\w.~+/=-]{1,8000})/gi,
  /("auth\\{0,7}":\x20?\\{0,7}")([A-Za-z0-9+/]{8,8000}={0,2})(?=\\{0,7}")/g,
  /(:\/\/[^\s/:@"']{0,200}:)([^\s/"']{1,400})(?=@(?!sha\d{3}:)[\w[])/g,
  /(\bhttps?:\/\/)(\w{20,200})(?=@)/g,
  /((?<![\w.-])[\w.-]{1,64}:)([^\s/:"']{1,200})(?=@(?:tcp|unix)\()/g,
  /((?:[?&;]|\\u0026)(?:sig|signature|x-amz-signature|x-goog-signature|x-amz-credential)=)([\w%+/=-]{1,4000})/gi,
  /(\bCookie\\?"?:\x20?\[?\\?"?[\w.-]{1,80}=)([^\r\n"\\]{1,4000})/gi,
  /(hooks\.slack\.com\/services\/)([\w/]{1,200})/g,
  /(\bcurl\b[^\n]{0,200}?(?:\n [^\n]{0,200}?)?(?:-u|--user)\x20["']?[^\s:]{1,100}:)([^\s"']{1,400})/g,
  /(\b(?:login|sshpass)(?: [^\n]{0,200}?)?(?:\r?\n [^\n]{0,200}?)?(?<= )-p(?:\x20|=)["']?)([^\s"']{1,400})/g,
  /(certificate\x20key:(?:\s|\\n){1,200})([0-9a-f]{64})/g,
  // Go prints a Secret's data as a list of bytes.
  /(\[|\[\](?:byte|uint8)\{)((?:(?:\d{2,3}|0x[0-9a-f]{1,2}),?\x20){24,20000}\w{1,4})/g,
].map(foldable);

// As long as a line of a PEM file, so that one quoted without its header is caught too. An escaped line break stays.
const BASE64_RUN = /(?:(?<![A-Za-z0-9+/]|sha\d{3}-|\\(?=[nrt]))|(?<=\\[nrt]))[A-Za-z0-9+/]{64}[A-Za-z0-9+/]*={0,2}/g;

/** Encoded bytes mix the cases evenly. Digests have one case, and paths and identifiers few capitals. */
function looksEncoded(run: string): boolean {
  const sample = run.slice(0, 512);
  const share = (pattern: RegExp): number => (sample.match(pattern)?.length ?? 0) / sample.length;
  return share(/[A-Z]/g) > 0.18 && share(/[a-z]/g) > 0.12 && share(/[A-Z0-9+]/g) > 0.33;
}

/** Redacts the secrets that can be told by their own shape, or by a fixed phrase before them. */
export function redactShapes(text: string): string {
  let result = text.includes('PRIVATE KEY')
    ? text.replace(PRIVATE_KEY, `$1${REDACTED}`).replace(CUT_PRIVATE_KEY, `$1${REDACTED}`)
    : text;
  result = result.replace(ISSUED_TOKEN, REDACTED).replace(BOOTSTRAP_TOKEN, REDACTED);
  for (const pattern of INTRODUCED) result = result.replace(pattern, keepIntroduction);
  return result.replace(BASE64_RUN, (run) => (looksEncoded(run) ? REDACTED : run));
}

const keepIntroduction = (all: string, before: string, secret: string): string =>
  isPlaceholder(secret) ? all : before + REDACTED;
