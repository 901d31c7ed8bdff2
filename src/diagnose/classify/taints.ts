/** Taints that mirror a Node's condition. The node lifecycle controller lifts them once that clears. */
const CONDITION_TAINT =
  /^node\.kubernetes\.io\/(?:not-ready|unreachable|network-unavailable|(?:memory|disk|pid)-pressure)$/;

/** Taints that a Node is born with, and that an agent removes once it has set the Node up. */
const START_UP_TAINT = /\/(?:uninitialized|unregistered|agent-not-ready|not-ready)$|startup-taint/;

export const isConditionTaint = (key: string): boolean => CONDITION_TAINT.test(key);

/** Nobody put this taint there to keep Pods away: it stays only while something about the Node is unfinished. */
export const isStartUpTaint = (key: string): boolean => isConditionTaint(key) || START_UP_TAINT.test(key);
