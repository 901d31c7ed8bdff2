// `check-images` against asking for each image in turn, at a stand-in registry that takes 20 ms a request.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { checkImages } from '../dist/live.js';
import { serve } from '../test/support/stand-ins/serve.js';
import { against, CLI, ENV, growth, report, scratchFolder, timeCall } from './measure.js';

const IN_TURN = `for (const image of process.argv.slice(1))
  await fetch('http://' + image.replace(/\\/(.*):/, '/v2/$1/manifests/'), { method: 'HEAD' });`;

const registry = await serve(() => ({ json: { manifests: [] } }), { delay: 20 });
const settings = { DOCKER_CONFIG: scratchFolder(), NO_PROXY: '*', no_proxy: '*' };
Object.assign(process.env, settings);
// The registry runs in this process, so a command must not block it.
const timeNode = (args, rounds) =>
  timeCall(() => promisify(execFile)(process.execPath, args, { env: { ...ENV, ...settings } }), rounds);

const times = [];
for (const count of [1, 20, 200]) {
  const images = Array.from({ length: count }, (_, at) => `${new URL(registry.origin).host}/app-${at}:v1`);
  const inTurn = await timeNode(['--input-type=module', '-e', IN_TURN, ...images], 1);
  times.push(await timeNode([CLI, 'check-images', ...images]));
  report([
    against(`check-images, ${count}`, times.at(-1), 'one at a time', inTurn),
    against(`library: checkImages, ${count}`, await timeCall(() => checkImages({ images })), 'one at a time', inTurn),
  ]);
}
report([growth(times.slice(1))]);
registry.close();
