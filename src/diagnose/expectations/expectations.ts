import { agentBaker } from './agentbaker.ts';
import { clusterApi } from './cluster-api.ts';
import { clusterctl } from './clusterctl.ts';
import type { Expectation } from './expectation.ts';
import { namedObjects } from './named-objects.ts';
import { printedObjects } from './printed-objects.ts';
import { stability } from './stability.ts';
import { turtles } from './turtles.ts';

/** The most specific first. */
export const EXPECTATIONS: readonly Expectation[] = [
  stability,
  clusterctl,
  clusterApi,
  turtles,
  agentBaker,
  printedObjects,
  namedObjects,
];
