/** Pages give every time in UTC, as the logs do. */
export const minuteOf = (time: number | string): string => new Date(time).toISOString().slice(0, 16).replace('T', ' ');
