import { zipSync } from 'fflate';

export function zipOf(files, options) {
  const members = Object.entries(files).map(([path, content]) => [path, new Uint8Array(Buffer.from(content))]);
  return Buffer.from(zipSync(Object.fromEntries(members), options));
}
