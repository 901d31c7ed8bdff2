import type { Rule } from '../../rule.ts';
import { failedCommand } from './failed-command.ts';
import { failedClone, failedPackage } from './failed-package.ts';
import { failedSetup } from './failed-setup.ts';
import { stoppedJob, suiteTimeout } from './stopped.ts';

export const JOB_RULES: readonly Rule[] = [
  stoppedJob,
  failedClone,
  failedPackage,
  failedCommand,
  failedSetup,
  suiteTimeout,
];
