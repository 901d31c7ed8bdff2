/** Every zone is a whole number of these from UTC. */
export const QUARTER_HOUR = 900_000;
export const FURTHEST_ZONE = 56 * QUARTER_HOUR;

/** The part of a difference between two clocks that their zones can account for. */
export const nearestZoneOffset = (difference: number): number => Math.round(difference / QUARTER_HOUR) * QUARTER_HOUR;
