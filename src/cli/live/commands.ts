// Only definitions: each action imports its code, so that --help stays fast.
import type { Command } from 'commander';
import { Option } from 'commander';

const gather = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const formatOption = (...formats: string[]): Option =>
  new Option('-f, --format <format>', 'how to print the result').choices(formats).default('text');

/** Adds the options that choose a cluster, as kubectl spells them. */
export function addClusterOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'the kubeconfig to use (default: $KUBECONFIG, ~/.kube/config, or in-cluster)')
    .option('--context <name>', 'the kubeconfig context to use')
    .option('-n, --namespace <name>', 'the namespace');
}

function addCheck(wait: Command, usage: string, description: string): Command {
  return addClusterOptions(wait.command(usage).description(description))
    .option('-t, --timeout <duration>', 'how long to wait', '5m')
    .option('--no-fail-fast', 'wait out the timeout even in a state that cannot recover')
    .option('--artifacts <dir>', 'on failure, leave a dump that `explain` reads in a new folder here')
    .option('-q, --quiet', 'show no progress')
    .addOption(formatOption('text', 'markdown', 'json'))
    .action(async function (this: Command) {
      await (await import('./wait.ts')).runWait(this.name(), this.args, this.opts());
    });
}

function addWait(program: Command): void {
  const wait = program
    .command('wait')
    .description('Wait on a live cluster; on failure, say why')
    .showHelpAfterError('Write the check, the object, then options: flaketrace wait ready deployment/web -n e2e');
  const ofAnyKind = [
    addCheck(wait, 'ready <kind/name>', 'it is ready, and its controller has seen the latest spec'),
    addCheck(wait, 'condition <kind/name> <type[=status]>', 'it has this condition, True unless given'),
    addCheck(wait, 'deleted <kind/name>', 'it is gone'),
    addCheck(wait, 'rollout <kind/name>', 'every replica is up to date and available, and no old one is left'),
    addCheck(wait, 'usable <node/name>', 'the Node is Ready and free of start-up taints').option(
      '--taint <key>',
      'another taint that must be gone (repeatable)',
      gather,
    ),
  ];
  for (const check of ofAnyKind) {
    check.option('-l, --selector <labels>', 'with a kind in place of kind/name: every object with these labels');
  }
  addCheck(wait, 'stable <kind/name>', 'after a quiet period, nothing that it owns changes')
    .option('--settle <duration>', 'the quiet period', '10s')
    .option('--for <duration>', 'how long nothing may change after it', '1m');
  addCheck(wait, 'available <cluster/name>', 'Cluster API: the Cluster is available');
  addCheck(wait, 'replicas <kind/name> <count>', 'Cluster API: it has this many Machines, each with a healthy Node');
  addCheck(
    wait,
    'upgraded <kind/name> <version>',
    'Cluster API: Machines, Nodes, kube-proxy and DNS are upgraded',
  ).option('--dns-version <tag>', "the CoreDNS tag to expect (default: the control plane's, if it sets one)");
  addCheck(wait, 'unreplaced <cluster/name>', 'Cluster API: no Machine is added or removed')
    .option('--for <duration>', 'how long to keep checking', '3m')
    .option('--machines <names>', 'the Machines from before, separated by commas or spaces (default: those there now)');
  addCheck(wait, 'imported <cluster/name>', 'Cluster API: Rancher has imported the Cluster, and its agent is ready');
  wait.addHelpText(
    'after',
    `
Examples:
  flaketrace wait ready deployment/web --timeout 5m
  flaketrace wait usable node -l kubernetes.io/os=windows
  flaketrace wait upgraded cluster/prod v1.34.1 -n e2e --artifacts _artifacts`,
  );
}

export function addLiveCommands(program: Command): void {
  addWait(program);

  addClusterOptions(program.command('record'))
    .description('Run a suite while recording every change in its clusters')
    .usage('-o <dir> [options] -- <command...>')
    .passThroughOptions()
    .argument('<command...>', 'the suite, after --')
    .requiredOption('-o, --output <dir>', 'a new or empty folder for the recording')
    .option('--kubeconfig-glob <pattern>', 'also record clusters whose kubeconfig appears here (repeatable)', gather)
    .action(async (command, options) => (await import('./record.ts')).runRecord(command, options));

  addClusterOptions(program.command('collect'))
    .description('Dump a live cluster and its workload clusters, without secrets')
    .requiredOption('-o, --output <dir>', 'a new or empty folder for the dump')
    .addOption(new Option('--logs <which>', 'whose logs to take').choices(['all', 'failing', 'none']).default('all'))
    .option('--no-workload-clusters', 'leave out the clusters that Cluster API manages')
    .action(async (options) => (await import('./collect.ts')).runCollect(options));

  addClusterOptions(program.command('check-images'))
    .description('Check that each image exists in its registry, for each platform')
    .argument('[images...]', 'image references')
    .option('-m, --manifests <path>', 'check the images in this YAML or JSON file or folder, or - (repeatable)', gather)
    .option('--live', 'check the images of a cluster, and list those that Docker machines do not preload')
    .option('-p, --platform <os/arch[:version]>', 'such as linux/arm64 or windows/amd64:ltsc2022 (repeatable)', gather)
    .option(
      '--suffix <suffix[=platform]>',
      'check the tag with this ending instead; {a,b} expands (repeatable)',
      gather,
    )
    .addOption(formatOption('text', 'json'))
    .action(async (images, options) => (await import('./check-images.ts')).runCheckImages(images, options));
}
