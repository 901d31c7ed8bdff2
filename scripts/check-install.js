// Installs the package as a user would, from `npm pack`'s tarball and from a git URL, each in an empty folder.
// Then the CLI must explain a run, the library must load, and its types must resolve.
//
//   node scripts/check-install.js [NODE...]     Each NODE is a Node.js binary to try it with. The default is this one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const PROGRAM = `
import { explain, renderText, type Report } from 'flaketrace';
import * as history from 'flaketrace/history';
import { wait } from 'flaketrace/live';

const report: Report = await explain('node_modules/flaketrace/examples/runtime-down');
// @ts-expect-error: with no types, this would be allowed.
report.noSuchField;
console.log(renderText(report), typeof wait.ready, typeof history.ingest);
`;

const scratch = mkdtempSync(join(tmpdir(), 'flaketrace-install-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const packed = execFileSync('npm', ['pack', '--silent', '--pack-destination', scratch], { encoding: 'utf8' });
const origins = { tarball: join(scratch, packed.trim().split('\n').at(-1)), git: `git+${pathToFileURL('.').href}` };
const nodes = process.argv.length > 2 ? process.argv.slice(2) : [process.execPath];

for (const [index, node] of nodes.entries()) {
  for (const [origin, spec] of Object.entries(origins)) {
    const cwd = join(scratch, `${origin}-${index}`);
    const env = { ...process.env, PATH: `${dirname(resolve(node))}${delimiter}${process.env.PATH}` };
    const run = (command, ...args) => execFileSync(command, args, { cwd, env, encoding: 'utf8' });
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module", "private": true }');
    writeFileSync(join(cwd, 'program.ts'), PROGRAM);
    run('npm', 'install', '--loglevel=error', '--no-audit', '--no-fund', spec);

    const cli = join(cwd, 'node_modules/.bin/flaketrace');
    const examples = 'node_modules/flaketrace/examples';
    assert.match(run(cli, 'explain', `${examples}/slow-cni-pull`), /image\/slow-pull \(proven\)/);
    assert.match(run(cli, 'explain', `${examples}/slow-cni-pull`, '--format', 'html'), /^<!doctype html>/i);
    run(cli, 'ingest', `${examples}/stuck-deletion`, `${examples}/passing`);
    assert.match(run(cli, 'flakes'), /cloud\/busy/);
    run(
      resolve('node_modules/.bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2023',
      '--types',
      'node',
      'program.ts',
    );
    assert.match(run('node', 'program.js'), /node\/runtime-down.*function function/s);
    console.log(`Installed from ${origin}, and working on Node.js ${run('node', '--version').trim()}.`);
  }
}
