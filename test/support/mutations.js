// Ways in which a run's files get damaged or differ, none of which may make a diagnosis wrong.
import { basename, dirname } from 'node:path/posix';
import fc from 'fast-check';

const mapTexts = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [change(path), change(text)]));

const lineStart = (text, at) => text.lastIndexOf('\n', at - 1) + 1;

/** What is left of a file's text, given a place in it. */
const REMAINS = {
  cut: (text, at) => text.slice(0, at),
  'cut at a line end': (text, at) => text.slice(0, lineStart(text, at)),
  rotate: (text, at) => text.slice(lineStart(text, at)),
  empty: () => '',
};

/** The last folder or the name tells the kind: `Pod/web.yaml`, `shop/pods.json`, `node-1/kubelet.log`. */
const kindOf = (path) => /(?:^|\/)([A-Z]\w+)\/[^/]+$/.exec(path)?.[1] ?? basename(path);

/** Whether a file goes, given the one that was aimed at. */
const GOES = {
  delete: (path, target) => path === target,
  'delete the folder of': (path, target) => path === target || path.startsWith(`${dirname(target)}/`),
  'delete the kind of': (path, target) => kindOf(path) === kindOf(target),
};

export function harmed(files, harms) {
  const left = { ...files };
  for (const { how, path, percent } of harms) {
    if (how in GOES) for (const other of Object.keys(left)) GOES[how](other, path) && delete left[other];
    else if (path in left) left[path] = REMAINS[how](left[path], Math.floor((left[path].length * percent) / 100));
  }
  return left;
}

/** Lists of harms. Random ones rarely hit what matters, so half are aimed at one of the lists of paths in `targets`. */
export function harmsTo(files, targets = []) {
  const anyOf = (paths) => fc.constantFrom(...paths);
  const any = anyOf(Object.keys(files));
  const aimed = targets.filter((paths) => paths.length > 0).map(anyOf);
  const harm = fc
    .record({
      how: anyOf([...Object.keys(REMAINS), ...Object.keys(GOES), 'cut at a line end', 'delete']),
      path: aimed.length > 0 ? fc.oneof(any, fc.oneof(...aimed)) : any,
      percent: fc.integer({ min: 1, max: 9999 }).map((share) => share / 100),
    })
    // Only logs are rotated.
    .filter(({ how, path }) => how !== 'rotate' || /\.(?:log|txt)$/.test(path));
  return fc.noBias(fc.array(harm, { minLength: 1, maxLength: 6, size: 'max' }));
}

/** Gives every generated suffix other letters, in paths and texts alike, which also reorders the files. */
export function renamed(files, step) {
  const suffixes = new Set(
    Object.keys(files).flatMap(
      (path) => path.match(/(?<=-)(?:[a-z0-9]*\d[a-z0-9]*|[b-df-hj-np-tv-xz]{5})(?=[-./_])/g) ?? [],
    ),
  );
  const letters = 'bcdfghjklmnpqrstvwxz';
  const other = (suffix) =>
    suffix.replace(/./g, (letter, at) => letters[(letter.charCodeAt(0) * 7 + at * 3 + step) % letters.length]);
  const pattern = new RegExp(
    `(?<=-)(?:${[...suffixes].filter(({ length }) => length === 5 || length === 6).join('|')})(?![a-z0-9])`,
    'g',
  );
  return mapTexts(files, (text) => text.replace(pattern, other));
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const SHORT_MONTHS = MONTHS.map((name) => name.slice(0, 3));
const [HOUR, YEAR] = [3600, 365 * 86_400];
const NEW_YEAR = Date.UTC(2031, 0) / 1000;

const zone = fc.constantFrom(0, -8 * HOUR, 2 * HOUR, 5.5 * HOUR, 13 * HOUR);
const near = (seconds) => fc.integer({ min: NEW_YEAR - seconds, max: NEW_YEAR + seconds });

/** A new time for the middle of a run, often across New Year, and zones for its test runner and its journals. */
export const CLOCK_SHIFTS = fc.noBias(
  fc.record({ to: fc.oneof(near(120), near(YEAR)), runnerZone: zone, nodeZone: zone }),
);

const secondsOf = (year, month, day, clock) => Date.UTC(year, month - 1, day, ...clock.split(':')) / 1000;

function middleOf(files) {
  const text = Object.values(files).join('\n');
  const full = [...text.matchAll(/(\d{4})-(\d\d)-(\d\d)T(\d\d:\d\d:\d\d)/g)];
  const times = full.map(([, ...parts]) => secondsOf(...parts)).sort((a, b) => a - b);
  return times[times.length >> 1];
}

/** Moves every clock by `seconds`, or the run's middle `to` a time. The runner's and the journals' zones add to that. */
export function shiftedInTime(files, { to, seconds, runnerZone, nodeZone }) {
  const middle = middleOf(files) ?? NEW_YEAR;
  const by = seconds ?? to - middle;
  const moved = (parts, zone = 0) => new Date((secondsOf(...parts) + by + zone) * 1000).toISOString().split(/[-T.]/);
  const withYear = (...parts) => {
    const year = new Date(middle * 1000).getUTCFullYear();
    return [year + Math.round((middle - secondsOf(year, ...parts)) / YEAR), ...parts];
  };
  const clocks = [
    [
      /(\d{4})([-/])(\d\d)\2(\d\d)([T ])(\d\d:\d\d:\d\d)(?=([.\d]*(?:Z| ?[+-]\d\d| [A-Z]{3}))?)/g,
      (year, dash, month, day, gap, clock, zoned) => {
        const [y, m, d, time] = moved([year, month, day, clock], zoned || gap === ' ' ? 0 : runnerZone);
        return `${y}${dash}${m}${dash}${d}${gap}${time}`;
      },
    ],
    [
      /(?<!\d)(\d\d)\/(\d\d)\/(\d\d) (\d\d:\d\d:\d\d)/g,
      (month, day, year, clock) => {
        const [y, m, d, time] = moved([`20${year}`, month, day, clock], runnerZone);
        return `${m}/${d}/${y.slice(2)} ${time}`;
      },
    ],
    [
      /\b([IWEF])(\d\d)(\d\d) (\d\d:\d\d:\d\d)/g,
      (level, month, day, clock) => {
        const [, m, d, time] = moved(withYear(month, day, clock));
        return `${level}${m}${d} ${time}`;
      },
    ],
    [
      new RegExp(String.raw`^(${SHORT_MONTHS.join('|')}) (\d\d) (\d\d:\d\d:\d\d)`, 'gm'),
      (name, day, clock) => {
        const [, m, d, time] = moved(withYear(SHORT_MONTHS.indexOf(name) + 1, day, clock), nodeZone);
        return `${SHORT_MONTHS[m - 1]} ${d} ${time}`;
      },
    ],
    [
      /time\.Date\((\d{4}), time\.(\w+), (\d+), (\d+, \d+, \d+)/g,
      (year, name, day, clock) => {
        const [y, m, d, time] = moved([year, MONTHS.indexOf(name) + 1, day, clock.replaceAll(', ', ':')], runnerZone);
        return `time.Date(${y}, time.${MONTHS[m - 1]}, ${[d, ...time.split(':')].map(Number).join(', ')}`;
      },
    ],
    // An Event's name ends in its time, as hexadecimal nanoseconds.
    [/\.(1[\da-f]{15})\b/g, (hex) => `.${(BigInt(`0x${hex}`) + BigInt(by) * 10n ** 9n).toString(16)}`],
    [/("(?:ts|time|timestamp|epochSecond)": ?)(1\d{9})/g, (key, epoch) => `${key}${Number(epoch) + by}`],
  ];
  return mapTexts(files, (text) =>
    clocks.reduce((changed, [form, move]) => changed.replace(form, (_, ...parts) => move(...parts)), text),
  );
}
