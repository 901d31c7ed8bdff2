import { clusterApi } from './cluster-api.ts';
import type { Expectation } from './expectation.ts';
import { namedObjects } from './named-objects.ts';
import { stability } from './stability.ts';

/** The most specific first. */
export const EXPECTATIONS: readonly Expectation[] = [stability, clusterApi, namedObjects];
