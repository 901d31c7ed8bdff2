import { ciJobLayout } from './ci-job.ts';
import { clusterApiLayout } from './cluster-api.ts';
import { clusterInfoLayout } from './cluster-info.ts';
import type { Layout } from './layout.ts';
import { nodeFolderLayout } from './node-folder.ts';

/** The first that knows a path decides. A path that none knows is recognised by its content. */
export const LAYOUTS: readonly Layout[] = [clusterApiLayout, ciJobLayout, nodeFolderLayout, clusterInfoLayout];
