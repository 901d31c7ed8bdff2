// Finds the Chromium on PATH, or the one that CHROMIUM names. It needs no test runner.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export const chromiumPath = () =>
  process.env.CHROMIUM ??
  NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

export function launchChromium() {
  if (!chromiumPath()) throw new Error('No chromium is on PATH. Install it, or set CHROMIUM to its path.');
  // Playwright already turns off background networking, updates and sync. No name resolves either.
  const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath: chromiumPath(), args });
}
