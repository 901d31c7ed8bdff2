import type { Evidence } from '../evidence/evidence.ts';
import type { FieldChange } from '../evidence/objects/changes.ts';
import type { ObjectRef, Resource } from '../evidence/objects/resource.ts';
import type { Citation } from '../formats/citation.ts';
import type { TestFailure, TestResult } from '../formats/tests/test-result.ts';

export type Span = { from: number; to: number };

/** What each kind of question is about. Those with a `subject` ask why it was not as wanted. */
type Topics = {
  /** Ready, available or rolled out. `condition` narrows that to one condition. */
  ready: { subject: Resource; condition?: string };
  /** Every Machine of the subject has a `nodeRef`. Its Node need not be Ready. */
  joined: { subject: Resource; replicas?: number };
  upgraded: { subject: Resource; version?: string };
  gone: { subject: Resource };
  /** Its controller acted on it without error. */
  reconciled: { subject: Resource };
  /** The host of this Machine or Node finished bootstrapping, and its kubelet and runtime ran. */
  booted: { subject: Resource; host?: string };
  /** The Node has a working Pod network. */
  networked: { subject: Resource };
  /** The Node is free of this taint. */
  untainted: { subject: Resource; taint: string };
  /** Whatever serves this webhook URL, which may not be in the dump, was running. */
  serving: { url: string };
  /** What does this error text mean? `subject` is the object that it held up, where one is known. */
  error: { subject?: ObjectRef; text: string; citation: Citation };
  /** Why did objects change that should have been at rest? */
  stable: { changed: ChangedObject[] };
  /** What does the failure itself say, apart from any object? `awaited` is what its expectation asked. */
  failure: { test: TestResult; failure: TestFailure; awaited: readonly Question[] };
  /** Why did the job fail, when no test did? */
  job: object;
  /** With no test to start from: what is wrong now? */
  dump: object;
};

export type ChangedObject = {
  ref: ObjectRef;
  change: 'changed' | 'created' | 'deleted';
  resourceVersions?: { before: string; after: string };
  /** What the failure message shows of the object. Fragments of YAML, with gaps. */
  diff?: { before: string; after: string; added: Citation[] };
  citation: Citation;
};

export type Topic = keyof Topics;

/** The wait. For a dump with no test, `isLookBack` is set and it is the last minutes before the dump. */
export type Window = Span & { isLookBack?: boolean };

export type Question<T extends Topic = Topic> = { [K in T]: { about: K; window: Window } & Topics[K] }[T];

/** One step of a proof. */
export type Link = {
  /** A short plain sentence with no full stop. */
  claim: string;
  evidence: Citation[];
  /** The citations support the claim but do not state it. A link with no citation is always inferred. */
  inferred?: boolean;
  /** The object that the claim is about. These make up `affected` and the object graph. */
  about?: ObjectRef;
  /** When it held. Shown on the timeline. */
  span?: Span;
  /** The object turned good after the deadline: `text` is such as `the Node turned Ready`. */
  recovery?: { text: string; at: number };
  /** Its siblings, or its members, that were healthy. */
  healthy?: ObjectRef[];
};

/** An entry of the catalogue. */
export type CauseKind = {
  code: string;
  meaning: string;
  /** What in the artifacts shows it. */
  evidence: string;
  fix: string;
  /** Tempting fixes that do not work, each with its reason. */
  avoid: string[];
  /** It is told by what the artifacts lack, so it is only a lead where a file of that dump was damaged. */
  restsOnAbsence?: boolean;
  /** It is what remains when this question finds nothing, so it is only a lead if a rule `lacks` the log for that. */
  unlessExplainedBy?: Topic;
};

export type Cause = {
  kind: CauseKind;
  /** One sentence that names the things involved. */
  summary: string;
  culprit?: ObjectRef;
  /** What it is about, free of generated names: an image, a flag, an error code. History groups by this. */
  topic?: string;
  /** Replaces the catalogue's fix with one that names the things involved. */
  fix?: string;
  pace?: 'slow' | 'stuck';
  /** The time that it accounts for. Causes that cover more of the wait rank higher. */
  span?: Span;
  /** Replaces the catalogue's list, where the case at hand differs. */
  avoid?: string[];
  /** True but shallow: it is dropped if another finding for the same question names a cause. */
  general?: boolean;
  /** Only a lead: the report says `possible`. */
  lead?: boolean;
};

/** A rule's answer: cited links that end in a cause, in deeper questions, or where the artifacts end. */
export type Finding = {
  links: Link[];
  /** With `next`, this is the answer only if those questions find no better than a lead. */
  cause?: Cause;
  /** Links that follow `links` only where the chain ends in this finding's own cause. */
  closing?: Link[];
  /** Several are tried in order until one finds a cause. To follow several at once, return a finding for each. */
  next?: Question | Question[];
  /** Followed only if the findings before it led to no fault. */
  lastResort?: boolean;
  /** The links are worth showing only if `next` finds a cause or a lead. */
  onlyIfExplained?: boolean;
  /** That `next` is the right question is a guess, so whatever it finds is only a lead. */
  onlyLeads?: boolean;
  /** Evidence that would decide more, and how to collect it. */
  missing?: string[];
  /** Tempting fixes that this step of the chain rules out, whatever the cause below it. */
  avoid?: string[];
  /** For a stability check: the writes behind it, in order. */
  changes?: FieldChange[];
};

export type Rule<T extends Topic = Topic> = {
  name: string;
  answers: readonly T[];
  /** The subject's kinds. Leave out for any. */
  kinds?: readonly string[];
  /** Asked only when the other rules found no better than a lead. */
  general?: boolean;
  /** Asked only if the rules before it found no fault. A `test/` cause is none. */
  lastResort?: boolean;
  /** Every cause that it can name. The catalogue is made of these. */
  causes: readonly CauseKind[];
  apply(question: Question<T>, evidence: Evidence): Promise<Finding | Finding[] | undefined>;
  /** The evidence that it would have needed, if its finding nothing does not show that nothing was there. */
  lacks?(question: Question<T>, evidence: Evidence): Promise<string | undefined>;
};

export function defineRule<T extends Topic>(rule: Rule<T>): Rule {
  return rule as unknown as Rule;
}
