import type { Logs } from '../../../evidence/logs/logs.ts';
import { Resource } from '../../../evidence/objects/resource.ts';
import { citeLine } from '../../../formats/citation.ts';
import { bootstrapFailed } from '../../causes/node.ts';
import { NEVER_REGISTERED } from '../../expectations/agentbaker.ts';
import type { Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

const EXTENSION_FAILED = /VMExtensionProvisioning(?:Error|Timeout)|failure when processing extension/;
const SCRIPT_EXIT =
  /exit status=(\d+)|"ExitCode\\*": ?\\*"?([1-9]\d*)|non-zero exit code of: '(\d+)'|CSE[^\n]{0,60}exit code:? ([1-9]\d*)/;
/** The codes that AKS documents for its node provisioning script. */
const EXIT_CODES: Record<string, string> = {
  50: 'the node has no outbound connection',
  51: 'the node cannot reach the API server',
  52: "the node cannot resolve the API server's name",
  124: 'the script timed out',
};

/** The script runs under `set -x`, so its last exit follows the command that failed. */
async function lastWordsOf(node: string, logs: Logs): Promise<{ code: string; link: Link } | undefined> {
  const [file] = logs.files({ of: 'node', node, unit: 'cluster-provision' });
  const entries = file ? await logs.tail(file, 200) : [];
  const index = entries.findLastIndex(({ text }) => /^\+ exit \d+$/.test(text));
  const exit = entries[index];
  const code = exit?.text.slice('+ exit '.length);
  if (!exit || !code || code === '0') return undefined;
  const said = entries
    .slice(Math.max(0, index - 20), index)
    .findLast(({ text }) => /^[^+].*(?:error|fail|curl: )/i.test(text) || /^(?:curl|error|fail)/i.test(text));
  const claim = `The provisioning script exited with ${code}${said ? `, after: ${gist(said.text)}` : ''}`;
  return { code, link: { claim, evidence: [...(said ? [said.cite()] : []), exit.cite()] } };
}

/** AKS provisions a node with a script in a VM extension (CSE). Azure only passes on that it failed. */
export const provisioningScript = defineRule({
  name: 'provisioning-script',
  answers: ['failure'],
  causes: [bootstrapFailed],
  async apply({ test, failure, window }, { logs }): Promise<Finding | undefined> {
    const reported = /CSE/.test(failure.message) ? citeLine(failure.lines, SCRIPT_EXIT) : undefined;
    const symptom = reported ?? citeLine(failure.lines, EXTENSION_FAILED) ?? citeLine(failure.lines, NEVER_REGISTERED);
    if (!symptom) return undefined;
    const node = test.name ?? '';
    const logged = await lastWordsOf(node, logs);
    const code = logged?.code ?? (reported && SCRIPT_EXIT.exec(failure.message)?.slice(1).find(Boolean));
    const links: Link[] = [
      {
        claim: reported ? `Its provisioning script (CSE) exited with ${code}` : 'The node never came up',
        evidence: [symptom],
      },
    ];
    if (!code) {
      if (logs.files({ of: 'node', node }).length === 0) return undefined;
      const name = /"([\w-]+)"/.exec(failure.message)?.[1] ?? node;
      const dump = { id: node, cluster: '', stage: 'quoted' } as const;
      const subject = new Resource(
        { kind: 'VirtualMachineScaleSet', metadata: { name } },
        { dump, locate: () => symptom },
      );
      // The logs end with the test, whose own output may have no clock to place them by.
      const whole = { ...window, to: Number.POSITIVE_INFINITY };
      return { links, next: { about: 'booted', subject, host: node, window: whole }, onlyIfExplained: true };
    }
    const meaning =
      EXIT_CODES[code] ??
      new RegExp(`\\b(?:WINDOWS_CSE_)?ERR[A-Z_\\d]{1,80}(?==${code}\\b)`).exec(failure.message)?.[0];
    return {
      links: logged ? [...links, logged.link] : links,
      cause: {
        kind: bootstrapFailed,
        summary: `The node's provisioning script (CSE) exited with ${code}${meaning ? `: ${meaning}` : ''}.`,
        topic: `CSE exit ${code}`,
        pace: 'stuck',
      },
      missing: logged
        ? []
        : ["cluster-provision.log or cse.log from this test's scenario-logs, for the command that failed."],
    };
  },
});

/** The Azure provider's extension only waits for bootstrap to succeed, so its failure points at the machine's logs. */
export const bootstrapExtension = defineRule({
  name: 'bootstrap-extension',
  answers: ['error'],
  kinds: ['AzureMachine'],
  causes: [],
  async apply({ subject, text, citation, window }, { objects }): Promise<Finding | undefined> {
    if (!(subject instanceof Resource) || !EXTENSION_FAILED.test(text)) return undefined;
    const machine = (await objects.owners(subject)).find(({ kind }) => kind === 'Machine');
    return (
      machine && {
        links: [{ claim: 'That extension fails when the machine does not finish its bootstrap', evidence: [citation] }],
        next: { about: 'booted', subject: machine, window },
        onlyIfExplained: true,
      }
    );
  },
});
