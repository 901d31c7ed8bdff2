import type { Finding } from './rule.ts';

/** The same finding with its cause as only a lead, and what would decide it. */
export const asLead = <Found extends Pick<Finding, 'cause' | 'missing'>>(
  finding: Found,
  ...missing: string[]
): Found => ({
  ...finding,
  cause: finding.cause && { ...finding.cause, lead: true },
  missing: [...missing, ...(finding.missing ?? [])],
});
