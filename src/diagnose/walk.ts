import type { Evidence } from '../evidence/evidence.ts';
import type { FieldChange } from '../evidence/objects/changes.ts';
import { redactText } from '../redact/text.ts';
import { asLead } from './lead.ts';
import { isInferred } from './rank.ts';
import type { Cause, Finding, Link, Question, Rule } from './rule.ts';

/** One path from a question down to a cause, or to where the artifacts end. */
export type Answer = { links: Link[]; cause?: Cause; missing: string[]; avoid: string[]; changes?: FieldChange[] };

const DEEPEST = 16;
const MOST_ANSWERS = 200;

const isFirm = ({ cause }: Answer): boolean => cause !== undefined && !cause.lead;

const namesFault = (answer: Answer): boolean => isFirm(answer) && !answer.cause?.kind.code.startsWith('test/');

function keyOf(question: Question): string {
  if (question.about === 'error') return `error ${question.subject?.kind} ${question.subject?.name} ${question.text}`;
  if (question.about === 'serving') return `serving ${question.url}`;
  if (!('subject' in question)) return question.about;
  const { subject, window, ...rest } = question;
  return `${subject.origin.dump.id} ${subject.id} ${JSON.stringify(rest)} ${window.from} ${window.to}`;
}

function isAsked(rule: Rule, question: Question): boolean {
  const kind = 'subject' in question ? question.subject?.kind : undefined;
  return rule.answers.includes(question.about) && (!rule.kinds || (kind !== undefined && rule.kinds.includes(kind)));
}

function withoutShallow(answers: Answer[]): Answer[] {
  const deep = answers.filter(({ cause }) => !cause?.general);
  if (deep.some(isFirm)) return deep;
  // Higher up, it stands beside causes of other objects, and is no less true than they are.
  return answers.map((answer) =>
    answer.cause?.general ? { ...answer, cause: { ...answer.cause, general: false } } : answer,
  );
}

/** The damaged file that could have held what this finding's cause takes to be absent, or something deeper. */
function damageBehind({ cause, links, closing = [] }: Finding, { objects }: Evidence): string[] {
  const isByElimination = cause?.kind.restsOnAbsence || cause?.general || [...links, ...closing].some(isInferred);
  const namespaces = [cause?.culprit, ...links.map(({ about }) => about)].map((ref) => ref?.namespace);
  const damaged = isByElimination ? objects.damaged(namespaces) : [];
  return damaged.slice(0, 1).map((path) => `A whole copy of ${path}.`);
}

function continued(finding: Finding, below?: Answer): Answer {
  return {
    links: [...finding.links, ...(below?.links ?? finding.closing ?? [])],
    cause: below ? (finding.onlyLeads ? asLead(below) : below).cause : finding.cause,
    missing: [...(below?.missing ?? []), ...(below && isFirm(below) ? [] : (finding.missing ?? []))],
    avoid: [...(finding.avoid ?? []), ...(below?.avoid ?? [])],
    changes: finding.changes ?? below?.changes,
  };
}

/** Gives a function that follows a question through the rules. Rules do not know each other; chains arise here. */
export function walker(rules: readonly Rule[], evidence: Evidence): (question: Question) => Promise<Answer[]> {
  const answered = new Map<string, Answer[]>();
  const underWay = new Set<string>();

  /** A cause that stands because nothing else was found is only a lead, unless there was a whole place to look. */
  async function doubted(finding: Finding): Promise<Finding> {
    const { cause, next = [] } = finding;
    if (!cause || cause.lead) return finding;
    const gaps = damageBehind(finding, evidence);
    const deciding = [next].flat().find(({ about }) => about === cause.kind.unlessExplainedBy);
    for (const rule of rules) {
      const gap = deciding && isAsked(rule, deciding) && (await rule.lacks?.(deciding, evidence));
      if (gap) gaps.push(gap);
    }
    return gaps.length > 0 ? asLead(finding, ...gaps) : finding;
  }

  async function follow(finding: Finding): Promise<Answer[]> {
    const below: Answer[] = [];
    for (const question of [finding.next ?? []].flat()) {
      below.push(...(await answer(question)));
      if (below.some(isFirm)) return below.filter(isFirm).map((deeper) => continued(finding, deeper));
    }
    if (finding.onlyIfExplained) return below.filter(({ cause }) => cause).map((deeper) => continued(finding, deeper));
    const own = finding.cause || below.length === 0 ? [continued(await doubted(finding))] : [];
    for (const fallback of own) fallback.missing.push(...below.flatMap(({ missing }) => missing));
    return [...own, ...below.map((deeper) => continued(finding, deeper))];
  }

  async function askRules(question: Question, general: boolean): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (const rule of rules) {
      if (Boolean(rule.general) !== general || !isAsked(rule, question)) continue;
      if (rule.lastResort && answers.some(namesFault)) continue;
      for (const finding of [(await rule.apply(question, evidence)) ?? []].flat()) {
        if (!finding.lastResort || !answers.some(namesFault)) answers.push(...(await follow(finding)));
      }
    }
    return answers;
  }

  async function answer(asked: Question): Promise<Answer[]> {
    // Rules take error text apart, and half a secret would no longer be recognised.
    const question = asked.about === 'error' ? { ...asked, text: redactText(asked.text) } : asked;
    const key = keyOf(question);
    const known = answered.get(key);
    if (known) return known;
    // A question that leads back to itself, as a Pod's does through its Node, has nothing new to add.
    if (underWay.has(key) || underWay.size >= DEEPEST) return [];
    underWay.add(key);
    const specific = await askRules(question, false);
    const found = specific.some(isFirm) ? specific : [...specific, ...(await askRules(question, true))];
    const all = question.about === 'dump' ? found : withoutShallow(found);
    underWay.delete(key);
    const answers =
      question.about === 'dump' ? all : all.toSorted((a, b) => +isFirm(b) - +isFirm(a)).slice(0, MOST_ANSWERS);
    answered.set(key, answers);
    return answers;
  }

  return answer;
}
