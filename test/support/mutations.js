// Ways in which a run's files get damaged or differ, none of which may make a diagnosis wrong.
import fc from 'fast-check';

const mapTexts = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [change(path), change(text)]));

/** Deletes some files, and cuts others short at any byte or at a line's end. */
export function damaged(files) {
  const paths = Object.keys(files);
  const harm = fc.record({
    path: fc.constantFrom(...paths),
    kept: fc.integer({ min: -30, max: 100 }),
    atLine: fc.boolean(),
  });
  return fc.array(harm, { minLength: 1, maxLength: Math.ceil(paths.length / 3), size: 'max' }).map((harms) => {
    const result = { ...files };
    for (const { path, kept, atLine } of harms) {
      const cut = files[path].slice(0, Math.floor((files[path].length * kept) / 100));
      if (kept < 0) delete result[path];
      else result[path] = atLine ? cut.slice(0, cut.lastIndexOf('\n') + 1) : cut;
    }
    return { files: result, harms, [fc.toStringMethod]: () => JSON.stringify(harms) };
  });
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

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const CLOCK = String.raw`(\d\d:\d\d:\d\d)`;

/** Moves every clock by `seconds`. The test runner's and the journals' then move by their zones as well. */
export function shiftedInTime(files, year, seconds, { runnerZone = 0, nodeZone = 0 } = {}) {
  const moved = (date, clock, zone = 0) =>
    new Date(Date.parse(`${date}T${clock}Z`) + (seconds + zone) * 1000).toISOString().split(/[-T.]/);
  return mapTexts(files, (text) =>
    text
      .replace(new RegExp(String.raw`(\d{4}-\d\d-\d\d)T${CLOCK}(?=([.\d]*Z)?)`, 'g'), (_, date, clock, zoned) => {
        const [y, m, d, time] = moved(date, clock, zoned ? 0 : runnerZone);
        return `${y}-${m}-${d}T${time}`;
      })
      .replace(new RegExp(String.raw`(\d\d)/(\d\d)/(\d\d) ${CLOCK}`, 'g'), (_, month, day, short, clock) => {
        const [y, m, d, time] = moved(`20${short}-${month}-${day}`, clock, runnerZone);
        return `${m}/${d}/${y.slice(2)} ${time}`;
      })
      .replace(new RegExp(String.raw`\b([IWEF])(\d\d)(\d\d) ${CLOCK}`, 'g'), (_, level, month, day, clock) => {
        const [, m, d, time] = moved(`${year}-${month}-${day}`, clock);
        return `${level}${m}${d} ${time}`;
      })
      .replace(new RegExp(String.raw`^(${MONTHS.join('|')}) (\d\d) ${CLOCK}`, 'gm'), (_, name, day, clock) => {
        const [, m, d, time] = moved(
          `${year}-${String(MONTHS.indexOf(name) + 1).padStart(2, '0')}-${day}`,
          clock,
          nodeZone,
        );
        return `${MONTHS[m - 1]} ${d} ${time}`;
      }),
  );
}
