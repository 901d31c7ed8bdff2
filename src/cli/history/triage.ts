import { triage } from '../../history/triage/triage.ts';
import { count } from '../../history/wording.ts';

type Flags = {
  builds: string;
  output: string;
  output_slices?: string;
  previous?: string;
  owners?: string;
  max_cluster_text_length: number;
  max_failure_text_length: number;
};

export async function runTriage(tests: string[], flags: Flags): Promise<void> {
  const { failures, clusters, builds, failuresWithoutBuild } = await triage({
    ...flags,
    tests,
    outputSlices: flags.output_slices || undefined,
    previous: flags.previous || undefined,
    owners: flags.owners || undefined,
    maxClusterTextLength: flags.max_cluster_text_length,
    maxFailureTextLength: flags.max_failure_text_length,
  });
  console.error(
    `${count(failures, 'failure')} of ${count(builds, 'build')} in ${count(clusters, 'cluster')}: ${flags.output}`,
  );
  if (failuresWithoutBuild > 0) {
    console.error(
      `The page will list no job for ${count(failuresWithoutBuild, 'failure')} whose build is not in ${flags.builds}.`,
    );
  }
}
