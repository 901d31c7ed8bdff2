import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactDeep, redactText } from '../../src/redact/text.ts';

// Made up here, so that no scanner takes this file for a leak.
const base64 = (seed) => createHash('sha512').update(seed).digest('base64').slice(0, 64);
const word = (length) => base64('word').replace(/\W/g, '').slice(0, length);
const hex = createHash('sha256').update('hex').digest('hex');
const armour = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

// Each secret stands between « and ».
const SECRETS = [
  `${armour('BEGIN')}«\n${base64('a')}\nAb1=\n»${armour('END')}\nnext`,
  `key="${armour('BEGIN')}«\\n${base64('a')}\\nAb1=\\n»${armour('END')}" next`,
  `${armour('BEGIN')}«\n${base64('a')}\nMIIEow12» …`,
  `    «${base64('line')}»`,
  'Authorization: Bearer «abc123def456»',
  '"Authorization":["Basic «dXNlcjpwYXNz»"]',
  `got «eyJ${word(20)}.eyJ${word(30)}.${word(40)}» back`,
  `a\\n«ghp_${word(36)}» \x1b[1m«github_pat_${word(40)}»`,
  `id «AKIA${'A1B2'.repeat(4)}», «ya29.${word(40)}», «AIza${word(35)}», «abc8Q~${word(34)}»`,
  `kubeadm join 10.0.0.1:6443 --token «abcdef.0123456789abcdef» --discovery-token-ca-cert-hash sha256:${hex}`,
  '[bootstrap-token] Using token: «9a08jv.c0izixklcxtmnze7»',
  `--control-plane --certificate-key «${hex}»`,
  `[upload-certs] Using certificate key:\n«${hex}»`,
  `certificateKey: «${hex}»`,
  'dial postgres://app:«p@ss:w0rd»@db:5432/app failed',
  '\x1b[31mpassword\x1b[0m=«swordfish» \x1b[31muser\x1b[0m=me \x1b[31mtoken\x1b[0m="«two words»"',
  '\x1b[34m"password"\x1b[0m: \x1b[32m"«swordfish»"\x1b[0m',
  'message: "\\e[36mpassword=\\e[0m«swordfish»"',
  'STEP: …password…=«swordfish» Bearer …«abc123def456»',
  `got\x1b[1m«ghp_${word(36)}»`,
  '"password\\u003d«swordfish»" "a password:\\t«hunter2»"',
  'root:«hunter2»@tcp(db:3306)/app',
  'mysql --password=«hunter2» --host db',
  'helm --password «swordfish» --debug',
  'args: ["--client-secret","«swordfish»","--v"]',
  '- --password\n- «swordfish»\n- --v',
  'docker login -u me -p «swordfish» example.com',
  'curl -sS -u me:«swordfish» https://example.com',
  '+ export AZURE_CLIENT_SECRET=«swordfish»',
  'AWS_SECRET_ACCESS_KEY=«wJal/K7+x» AWS_REGION=eu',
  "DB_PASS='«two words»' run",
  'Server=db;Password=«a,b!c»;Database=app',
  '  password: «correct horse battery»\n  user: me',
  '      DB_PASSWORD:   «swordfish»',
  'password: |\n  «one\n  two»\nuser: me',
  'logging in with password: «hunter2» as admin',
  'the admin password: «swordfish»',
  '{"user":"me","password":"«a\\"b»","port":1}',
  'body="{\\"hcloud_token\\":\\"«swordfish»\\",\\"a\\":1}"',
  '{&#34;password&#34;:&#34;«swordfish»&#34;,&#34;port&#34;:1}',
  `"a\\n«${base64('a')}»\\n«${base64('b')}»"`,
  'refused with token: «abc123def456:» unauthorized',
  'Cookie: session=«abc123; other=x»\nHost: a',
  '{User:me Password:«swordfish» Port:1}',
  '- name: API_TOKEN\n  value: «swordfish»\n- name: A\n  value: b',
  '[{"name":"DB_PASSWORD","value":"«swordfish»"}]',
  'EnvVar{Name:DB_PASSWORD,Value:«swordfish»,ValueFrom:nil,}',
  '    client-key-data: «LS0tLS1CRUdJTg==»',
  '{"auths":{"example.com":{"auth":"«bWU6c3dvcmRmaXNo»"}}}',
  'https://a.blob.core.windows.net/c?sv=2022&sig=«aB3%2Fx%3D»&se=2025',
  'GET /x?access_token=«swordfish»&page=2',
  `"Failed to run" bootstrap data="«${base64('a')}${base64('b')}»" machine="a"`,
  `payload «${Buffer.from('#cloud-config\nwrite_files:\n- path: /etc/kubernetes/pki/ca.key\n').toString('base64')}»`,
  '{"data":{"a":"«YQ==»","b":"«Yg==»"},"kind":"Secret"}',
  'patch "{\\"kind\\":\\"Secret\\",\\"stringData\\":{\\"a\\":\\"«x»\\"}}"',
  'data:\n  a: «YQ==»\n  b: |\n    «x: y»\nkind: Secret\n',
  `Data:map[value:[«${Array(30).fill(97).join(' ')}»]]`,
  // Addresses and headers.
  'https://me@example.com:«swordfish»@host/a https:\\/\\/me:«swordfish»@host s3://id:«wJal/K7+x»@bucket',
  'HTTPS_PROXY=me:«swordfish»@proxy:3128 url=https%3A%2F%2Fme%3A«swordfish»%40host',
  'next=%2Fa%3Fsv%3D1%26sig%3D«swordfish» ?Signature=«a~b__»&Key-Pair-Id=1',
  '-H "X-Auth-Token:«swordfish»" map[X-Auth-Token:[«swordfish»]] {"X-Api-Key":["«swordfish»"]}',
  'Header{"Authorization":[]string{"Basic «dXNlcjpwYXNz»"}} Authorization: SharedKey «me:c3dvcmQ=»',
  `«token-abcde:${hex.slice(0, 54)}» https://rancher/v3/import/«${hex.slice(0, 54)}»_c-1.yaml «gAAAAAB${word(40)}-${word(40)}»`,
  // Command lines.
  'mysql -u root -p«swordfish» db; redis-cli -a «swordfish» ping',
  'skopeo --src-creds=me:«swordfish» --pass «swordfish»',
  'kubectl create secret generic a --from-literal=key=«swordfish» --from-literal=b="«swordfish»"',
  '--token \\\n    «swordfish»',
  "PASSWORD=«a\\b'c» TOKEN=$'«swordfish»' run",
  `aws configure set aws_secret_access_key «${word(40)}»`,
  // Other notations.
  'password   = "«swordfish»" :password => "«swordfish»" <password>«swordfish»</password>',
  'invalid password "«swordfish»" with token "«abcdef.ghijklmnopqrstuv»"',
  '- value: «swordfish»\n  name: DB_PASSWORD',
  '[{"value":"«swordfish»","name":"DB_PASSWORD"}] [{DB_PASSWORD «swordfish» nil}]',
  '  password: «one\n    two»\n  user: me',
  'password: >-\n  «one\n\n  two»\nuser: me',
  'password: "«one\n  two\n  three»"\nuser: me',
  'pass\x1b[Kword\x1b[0m\x1b(B\x07=«swordfish»',
  `«${base64('a')}»\n«Ab1=»\n${armour('END')}`,
  `${armour('BEGIN')}«\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\nMIIEow12» …`,
  // A Secret, however it is printed.
  '{"kind":"Secret","stringData":{"a":"«{\\"b\\":1}»","c":"«swordfish»"},"type":"Opaque"}',
  '{&#34;kind&#34;:&#34;SecretList&#34;,&#34;data&#34;:{&#34;a&#34;:&#34;«YQ==»&#34;}}',
  'map["data":map["a":"«YQ==»"] "kind":"Secret"] map[data:map[a:«YQ==» b:«Yg==»] kind:Secret]',
  '&Secret{Data:map[string][]byte{a: «[97 98]»,},StringData:map[string]string{b: «swordfish»,},}',
  '<*v1.Secret | 0xc000>: {\n    Data: {\n        "a": "«swordfish»",\n    },\n    Type: "Opaque",',
  'err="kind: Secret\\ndata:\\n  a: «YQ==»\\ntype: Opaque"',
  'items:\n- data:\n    a: |\n      «one»\n\n      «two»\n  kind: Secret',
  ' kind: Secret\n data:\n-  a: «YQ==»\n+  a: «Yg==»\n',
  '#cloud-config\nwrite_files:\n-   path: /etc/a\n    content: |\n      «one»\n-   path: /etc/b',
  // CRI splits a long line.
  '2025-01-01T00:00:00Z stdout P a password=«sword\n2025-01-01T00:00:00Z stdout F fish» b',
];

const HARMLESS = [
  'Unexpected token "}" --- PASS: TestA, bypass=on, https://[::1]:6443/a@b https://host:8443/users/@me',
  'kubectl --user system:admin; docker run --user 1000:1000; create configmap a --from-literal=b=c',
  'failed to list *v1.Secret: data: {a: b}',
  `docker-pullable://nginx:1.27@sha256:${hex}`,
  `containerd://${hex} uid=0b6e3f0c-8d1a-4f0e-9c55-3a1f2b7c9d10 commit ${hex.slice(0, 40)}`,
  'MountVolume.SetUp failed for volume "cert" : secret "web-cert" not found',
  'failed to get secret: Secret "a-kubeconfig" not found',
  'secretName: x\ndataSecretName: md-0-abc\nsecret: web-cert\nimagePullSecret: regcred',
  '"Reconciling" Secret="default/md-scale-80773j-ca" secret="web-cert"',
  'failed to fetch oauth token: 401',
  'failed to fetch oauth token: unexpected status: 401 Unauthorized',
  'failed to fetch anonymous token: Get "https://auth.example.com/token?scope=a": EOF',
  "Access denied for user 'root'@'10.0.0.1' (using password: YES)",
  'invalid credentials: AADSTS7000215: Invalid client secret provided',
  'failed to get token: ManagedIdentityCredential: timed out',
  'failed to fetch oauth token: net/http: TLS handshake timeout',
  'get token: x509: certificate signed by unknown authority',
  'failed to fetch token: i/o timeout',
  'failed to fetch token: 10.0.0.1:443 refused',
  'Secret default/db-password: NotFound',
  'GITHUB_TOKEN: not set',
  'could not read password: EOF',
  'Bearer realm="https://auth.example.com/token",service="registry"',
  'invalid bearer token, the --token flag is required',
  'automountServiceAccountToken: false\nserviceAccountToken:\n  path: token\nf:token: {}',
  'password: ***\nTOKEN=$GITHUB_TOKEN PASSWORD=$(cat file) token=""',
  "      DB_PASSWORD:  <set to the key 'password' in secret 'db'>",
  'GOOGLE_APPLICATION_CREDENTIALS=/etc/service-account/key.json PWD=/home/prow',
  'image example.com/vault-token:1.2.3 --bootstrap-token-ttl="15m0s"',
  'event nginx1.186f3a2b4c5d6e7f, type corev1.persistentvolume',
  '--- PASS: TestClusterReconciler/ReconcileV1beta2ConditionsWhenTheControlPlaneIsInitialized1',
  '/subscriptions/resourceGroups/providers/virtualMachineScaleSets/Pool1/virtualMachines/0',
  'waiting for bootstrap data: secret is not ready',
  '--kubelet-client-key=/etc/kubernetes/pki/apiserver-kubelet-client.key',
  'secret:\n  defaultMode: 420\ncredentials:\n  - name: a\ntoken:\n  "a": 1\nSecret:\n  Secret Name:  web',
  'kind: ConfigMap\ndata:\n  a: b\n',
];

const planted = (marked) => marked.replace(/[«»]/g, '');

test.each(SECRETS)('redacts only the secret in %j', (marked) => {
  const expected = marked.replace(/«[^»]*»/g, '[redacted]');
  expect(redactText(planted(marked))).toBe(expected);
  expect(redactText(expected)).toBe(expected);
});

test('a secret goes wherever YAML folds its line', () => {
  const leaks = SECRETS.filter((marked) => /^\S[^\n]*$/.test(marked)).flatMap((marked) => {
    const secrets = marked.match(/(?<=«)[^»]*/g).flatMap((secret) => secret.match(/\S{4,}/g) ?? []);
    const folded = [...marked.matchAll(/ /g)].map(
      ({ index }) => `${marked.slice(0, index)}\n      ${marked.slice(index + 1)}`,
    );
    return folded.filter((text) => secrets.some((secret) => redactText(`said ${planted(text)}`).includes(secret)));
  });
  expect(leaks).toEqual([]);
});

test.each(['2025-01-01T00:00:00.123456789Z ', '2025-01-01T00:00:00Z stderr F ', 'Jan 01 00:00:00 node init[1]: '])(
  'a secret of several lines goes when each begins with %j',
  (prefix) => {
    for (const marked of SECRETS.filter((text) => text.includes('\n') && !text.includes('stdout P'))) {
      const redacted = redactText(planted(marked).replace(/^/gm, prefix));
      expect(redacted.replaceAll(prefix, '')).toBe(marked.replace(/«[^»]*»/g, '[redacted]'));
    }
  },
);

test.each(HARMLESS)('keeps %j', (text) => expect(redactText(text)).toBe(text));

test('whatever is kept is the original text, in order', () => {
  const piece = fc.oneof(fc.constantFrom(...SECRETS.map(planted), ...HARMLESS, '\n', '"', '\\'), fc.string());
  const check = (pieces, cut) => {
    const text = pieces.join('').slice(cut);
    let from = 0;
    for (const kept of redactText(text).split('[redacted]')) {
      expect(text.indexOf(kept, from)).toBeGreaterThanOrEqual(0);
      from = text.indexOf(kept, from) + kept.length;
    }
  };
  fc.assert(fc.property(fc.array(piece), fc.nat(30), check), { seed: 1, numRuns: 300 });
});

// A quadratic pattern would take minutes on these, far past the test's timeout.
test.each([
  ...[
    'a',
    'aB1',
    '\x1b[1mtoken=a ',
    ' ',
    '\\',
    'eyJ',
    '://a:',
    'token ',
    'token=',
    'secret=a',
    'secret="',
    'secret:a/',
    'token:',
  ],
  ...['mysql ', '%3D', '- value: ', '{"value":"', 'kind: Secret data:{a:', 'files: content:"', 'token>', 'token "'],
  ...['curl ', 'login ', '[12 ', armour('BEGIN'), 'kind: Secret "data":{', 'a:', 'secret: |\n ', 'a token: b '],
])('ends on a long line of %j', (unit) => {
  expect(redactText(unit.repeat(1e6 / unit.length)).length).toBeGreaterThan(0);
});

test('redacts a JSON value by text, by key and by flag, and leaves the original alone', () => {
  const value = { a: [1, null, 'password=x1'], token: 'abc', secret: 'web-cert', args: ['--token', 'abc', '--v', '2'] };
  expect(redactDeep(value)).toEqual({
    a: [1, null, 'password=[redacted]'],
    token: '[redacted]',
    secret: 'web-cert',
    args: ['--token', '[redacted]', '--v', '2'],
  });
  expect(value.token).toBe('abc');
});

test.each([
  [
    '  files:\n  - content: |\n      one\n\n      two\n    path: /etc/a\n',
    '  files:\n  - content: |\n      [redacted]\n\n      [redacted]\n    path: /etc/a\n',
  ],
  ['files:\n- path: /a\n  content: one two\n', 'files:\n- path: /a\n  content: [redacted]\n'],
  ['{"files":[{"content":"one \\"two\\"","path":"/a"}]}', '{"files":[{"content":"[redacted]","path":"/a"}]}'],
  ['Files: [{Path: "/a", Content: "one"}]', 'Files: [{Path: "/a", Content: "[redacted]"}]'],
  ['failed to copy content: not found', 'failed to copy content: not found'],
])("a printed bootstrap configuration keeps its files' paths, and not their content: %j", (text, expected) => {
  expect(redactText(text)).toBe(expected);
});

test('a non-breaking space hides no secret, and is kept', () => {
  expect(redactText('password\u00a0=\u00a0hunter2hunter2 ok')).toBe('password\u00a0=\u00a0[redacted] ok');
});
