export type { ClusterOptions } from '../live/api/kubeconfig.ts';
export type { CheckImagesOptions, ImageCheck, ImageResult } from '../live/check-images.ts';
export { checkImages } from '../live/check-images.ts';
export type { CollectOptions } from '../live/collect.ts';
export { collect } from '../live/collect.ts';
export type { Collected } from '../live/dump/dump-clusters.ts';
export type { Duration } from '../live/duration.ts';
export type { ExplainLiveOptions } from '../live/explain-live.ts';
export { explainLive } from '../live/explain-live.ts';
export type { ConsistentlyOptions, EventuallyOptions, Probe, RetryOptions } from '../live/polling.ts';
export { consistently, eventually, retry } from '../live/polling.ts';
export type { Recorded, RecordOptions } from '../live/record.ts';
export { record } from '../live/record.ts';
export type { Observation } from '../live/wait/observations.ts';
export type { WaitOptions, WaitResult } from '../live/wait/run-wait.ts';
export { WaitError } from '../live/wait/wait-error.ts';
export type {
  SelectingOptions,
  StableOptions,
  UnreplacedOptions,
  UpgradedOptions,
  UsableOptions,
} from '../live/wait/waits.ts';
export { wait } from '../live/wait/waits.ts';
export { InputError } from '../sources/input-error.ts';
