import type { Rule } from '../../rule.ts';
import { hostServices } from './host-services.ts';
import { nodeNotReady } from './node-not-ready.ts';
import { podNetwork } from './pod-network.ts';
import { startUpTaint } from './start-up-taint.ts';

export const NODE_RULES: readonly Rule[] = [nodeNotReady, podNetwork, startUpTaint, hostServices];
