#!/usr/bin/env node
// Compiling is a third of an ordinary `explain`, and Node.js 20 has no compile cache of its own. The build stores
// V8's compiled code beside the bundle; a V8 of another version ignores it.
import { createRequire } from 'node:module';

// Importing a built-in module evaluates all of its lazy exports, which `require` does not.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync } = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

const filename = require.resolve('./cli.cjs');
const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;

export const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });

script.runInThisContext()(require, import.meta.url, (specifier: string) => import(specifier));
