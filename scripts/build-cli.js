// The CLI is one script with V8's code cache, which src/cli/launcher.ts runs.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesOf } from './licence-notices.js';

/** These are small, or every `explain` needs them. The other libraries load when a command asks for them. */
const BUNDLED = ['commander', 'js-yaml', 'p-limit'];
const WARM_UP = ['slow-cni-pull', 'provider-not-leader', 'stuck-deletion', 'runtime-down'];

const SAVE_CACHE = `
  import { writeFileSync } from 'node:fs';
  const { script } = await import('./dist/flaketrace.js');
  process.on('exit', () => writeFileSync('dist/cli.cjs.cache', script.createCachedData()));`;

const manifestOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));

export async function buildCli(common) {
  const { dependencies } = manifestOf('.');
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    format: 'cjs',
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    define: { 'import.meta.url': 'launcherUrl' },
    minifyWhitespace: true,
    lineLimit: 200,
    write: false,
    metafile: true,
  });
  const imported = Array.from(outputFiles[0].text.matchAll(/__toESM\(\s*require\(\s*"([^"]+)"/g), ([, name]) => name);
  const misimported = imported.find(
    (name) => name in dependencies && manifestOf(`node_modules/${name}`).type === 'module',
  );
  if (misimported)
    throw new Error(`A default import of ${misimported} breaks in a script. Add it to BUNDLED, or import by name.`);
  // A script that V8 restores from its cache cannot import by itself, so the launcher does that for it.
  const code = outputFiles[0].text.replaceAll(/\bimport\(/g, 'launcherImport(');
  const notices = noticesOf(Object.values(metafile.outputs)[0].inputs);
  writeFileSync('dist/cli.cjs', `${notices}(function (require, launcherUrl, launcherImport) {${code}\n})`);

  await build({ ...common, entryPoints: ['src/cli/launcher.ts'], outfile: 'dist/flaketrace.js', format: 'esm' });
  chmodSync('dist/flaketrace.js', 0o755);

  // V8 compiles a function when it first runs, so the cache is taken after real work.
  for (const example of WARM_UP) {
    const args = ['--input-type=module', '--eval', SAVE_CACHE, 'explain', `examples/${example}`];
    execFileSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  }
}
