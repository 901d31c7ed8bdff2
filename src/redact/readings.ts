// A secret may only show once the text is read as a terminal, a log viewer or a decoder would read it.
import { REDACTED } from './names.ts';

/** What to take out of a text, and what stands in its place. The pattern is global and has no groups. */
export type Reading = { marks: RegExp; read(mark: string): string };

const nothing = (): string => '';

/** Escape sequences as they are printed or as YAML, JSON, Go or XML spell them, and the mark that a quote has for one. */
export const AS_SHOWN: Reading = {
  marks:
    // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what a terminal does not show
    /(?:[\u001b\uFFFD]|\\{1,4}(?:e|u001b|x1b|033))(?:\[[\d;?]{0,20}[a-z]|\(B)|…(?=\S)|[\0-\b\u000e-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/gi,
  read: nothing,
};

const TIME = String.raw`\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d)`;
const PROGRAM = String.raw`[\w.-]{1,253} [\w.@/()-]{1,80}\[\d{1,10}\]: `;
const JOURNAL = String.raw`[A-Z][a-z]{2} [ \d]\d [\d:.]{8,18} ${PROGRAM}`;

/** What the kubelet, journald and CI systems put before each line. CRI also splits long lines, which are joined again. */
export const WITHOUT_LINE_PREFIXES: Reading = {
  marks: new RegExp(
    String.raw`\n(?=${TIME} std)(?<=^${TIME} std(?:out|err) P .*\n)${TIME} std(?:out|err) [FP] ` +
      `|^(?:${TIME} (?:std(?:out|err) [FP] |${PROGRAM})?|${JOURNAL})`,
    'gm',
  ),
  read: nothing,
};

export const URL_DECODED: Reading = { marks: /%(?:2[0267CF]|3[ADF]|40)/g, read: decodeURIComponent };

/** A document of many lines inside one string of JSON, Go or XML. */
export const WITH_LINE_BREAKS: Reading = {
  marks: /\\{1,4}[nt]|&#(?:xA|10);/g,
  read: (mark: string): string => (mark.endsWith('t') ? '\t' : '\n'),
};

export const applies = ({ marks }: Reading, text: string): boolean => text.search(marks) >= 0;

/** Redacts the text as it reads, and gives the original's own spelling of all that is kept. */
export function redactAs({ marks, read }: Reading, text: string, redact: (plain: string) => string): string {
  const plain = text.replace(marks, read);
  const redacted = redact(plain);
  if (plain.length === text.length) return redacted;
  if (redacted === plain) return text;

  const found = text.matchAll(marks);
  let mark = found.next().value;
  let shift = 0;
  /** Where an offset in `plain` is in `text`. Offsets must rise. Marks that read as nothing stay beside a secret. */
  function original(offset: number, isEnd: boolean): number {
    for (; mark; mark = found.next().value) {
      const { length } = read(mark[0]);
      if (mark.index - shift >= (isEnd && length === 0 ? offset + 1 : offset)) break;
      shift += mark[0].length - length;
    }
    return offset + shift;
  }
  let end = 0;
  const pieces = redacted.split(REDACTED).map((kept, index, all) => {
    const start = index === all.length - 1 ? plain.length - kept.length : plain.indexOf(kept, end);
    end = start + kept.length;
    return text.slice(original(start, false), original(end, true));
  });
  return pieces.join(REDACTED);
}
