import { FOLD, isPlaceholder, REDACTED } from './names.ts';

// Every pattern here either is bounded or cannot start again inside its own match, so each runs in linear time.
const KEY_BEGIN = '-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const PRIVATE_KEY = new RegExp(`(${KEY_BEGIN})(?:(?!-----)[^]){1,20000}(?=-----END)`, 'g');
const KEY_LINE_BREAK = '(?:[\\s>]|\\\\{1,4}[nrt]|&#x[AD];){1,80}';
const CUT_PRIVATE_KEY = new RegExp(
  `(${KEY_BEGIN})(?:${KEY_LINE_BREAK}(?:(?:Proc-Type|DEK-Info): [\\w,-]{1,80}|[A-Za-z0-9+/=]{8,4000})){1,400}`,
  'g',
);
// The last line is too short to be known as base64.
const END_OF_PRIVATE_KEY = new RegExp(
  `(?<=^|\\s|\\\\n)[A-Za-z0-9+/=]{4,76}(?=${KEY_LINE_BREAK}-----END [A-Z0-9 ]{0,30}PRIVATE KEY)`,
  'g',
);

// A token may follow an escaped line break or a colour code, which end in a letter.
const START = '(?:(?<![\\w-])|(?<=\\\\[nt]|\\[[\\d;]{1,12}m|%3D|%20))';
const ISSUED_TOKEN = new RegExp(
  `${START}(?:${[
    'eyJ[\\w-]{8,8000}\\.[\\w-]{8,8000}(?:\\.[\\w-]{0,8000})?(?:\\.[\\w-]{8,8000}){0,2}',
    '(?:gh[pousr]|github_pat|dckr_pat)_[\\w-]{20,255}',
    'npm_[A-Za-z0-9]{36}',
    '(?:glpat|glrt|gldt|xox[abeprs]|GOCSPX|AGE-SECRET-KEY|sk-ant|sk-proj)-[\\w-]{10,255}',
    '(?:AKIA|ASIA)[A-Z0-9]{16}\\b',
    'AIza[\\w-]{35}',
    '(?:ya29|hv[sb])\\.[\\w.-]{20,4000}',
    'do[opr]_v1_[0-9a-f]{64}',
    'gAAAAA[\\w-]{60,4000}',
    '(?:token|kubeconfig)-[a-z0-9-]{1,40}:[a-z0-9]{54}',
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
  /(\bAuthorization[\\"':= [\]]{1,12}(?:string\{\\{0,7}")?\x20?(?:Basic|Bearer|Token|Negotiate|ApiKey|SharedKey)\x20)([\w.~+/=:-]{0,8000}[\w=/+-])/gi,
  /(\bAuthorization\\{0,7}"?:\x20?\[?\\{0,7}"?)(?=[\w.~+/-]{0,19}\d)([\w.~+/=-]{12,8000})(?![\w.~+/=: -])/g,
  /("auth\\{0,7}":\x20?\\{0,7}")([A-Za-z0-9+/]{8,8000}={0,2})(?=\\{0,7}")/g,
  /((?::\\{0,3}\/\\{0,3}\/|_(?:proxy|PROXY)=)[^\s/:"'[]{0,200}:)([^\s/"']{1,400}|(?!\d{1,5}\/)[\w+]{1,80}\/[\w+/=]{1,80})(?=@(?!sha\d{3}:)[\w[])/g,
  /(\bhttps?:\/\/)(\w{20,200})(?=@)/g,
  /((?<![\w.-])[\w.-]{1,64}:)([^\s/:"']{1,200})(?=@(?:tcp|unix)\()/g,
  /((?:[?&;\s"]|^|\\u0026)(?:sig(?==[\w%+/=~-]{12})|signature|x-amz-signature|x-goog-signature|x-amz-credential)=|(?:[?&;]|\\u0026)sig=)([\w%+/=~-]{1,4000})/gi,
  // Rancher's address of a cluster's registration manifest.
  /(\/v3\/import\/)([a-z0-9]{40,80})/g,
  // Ignition's files.
  /((?:^|\bsource\\{0,7}"?:\x20?\\{0,7}"?)data:[\w/;=-]{0,60},)([^\s"\\]{1,20000})/g,
  /(\bCookie\\?"?:\x20?\[?\\?"?[\w.-]{1,80}=)([^\r\n"\\]{1,4000})/gi,
  /(hooks\.slack\.com\/services\/)([\w/]{1,200})/g,
  /(\bcurl\b[^\n]{0,200}?(?:\n [^\n]{0,200}?)?(?:-u\x20?|--user(?:\x20|=))["']?[^\s:]{1,100}:)([^\s"']{1,400})/g,
  /(\b(?:login|sshpass)(?: [^\n]{0,200}?)?(?:\r?\n [^\n]{0,200}?)?(?<= )-p(?:\x20|=)["']?)([^\s"']{1,400})/g,
  /(--(?:(?:src-|dest-)?creds|user)(?:\x20|=)["']?[a-zA-Z][\w.@-]{0,100}(?<!system):)([^\s"']{1,400})/g,
  /(\b(?:mysql(?:dump|admin)?|mariadb)\x20(?:[^\n]{0,200}?(?:\n [^\n]{0,200}?)? )?-p["']?)([^\s"']{1,400})/g,
  /(\bredis-cli\x20(?:[^\n]{0,200}?(?:\n [^\n]{0,200}?)? )?-a\x20["']?)([^\s"']{1,400})/g,
  /(\bIDENTIFIED\x20BY\x20')([^\n']{1,400})/g,
  /(certificate\x20key:(?:\s|\\n){1,200})([0-9a-f]{64})/g,
  // Go prints a Secret's data as a list of bytes.
  /(\[|\[\](?:byte|uint8)\{)((?:(?:\d{2,3}|0x[0-9a-f]{1,2}),?\x20){24,20000}\w{1,4})/g,
].map(foldable);

const SECRET_LITERAL =
  /(--from-literal(?:=|\s{1,200})["']?[\w.-]{1,253}=["']?)((?<=")[^"\n]{1,4000}|(?<=')[^'\n]{1,4000}|[^\s"']{1,4000})/g;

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
    ? text
        .replace(PRIVATE_KEY, `$1${REDACTED}`)
        .replace(CUT_PRIVATE_KEY, `$1${REDACTED}`)
        .replace(END_OF_PRIVATE_KEY, REDACTED)
    : text;
  if (/create\s+secret/.test(result)) result = result.replace(SECRET_LITERAL, keepIntroduction);
  result = result.replace(ISSUED_TOKEN, REDACTED).replace(BOOTSTRAP_TOKEN, REDACTED);
  for (const pattern of INTRODUCED) result = result.replace(pattern, keepIntroduction);
  return result.replace(BASE64_RUN, (run) => (looksEncoded(run) ? REDACTED : run));
}

const keepIntroduction = (all: string, before: string, secret: string): string =>
  isPlaceholder(secret) ? all : before + REDACTED;
