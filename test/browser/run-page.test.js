import { execFileSync } from 'node:child_process';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { explain } from '../../src/report/explain.ts';
import { renderHtml } from '../../src/report/formats/html.ts';
import { renderMarkdown } from '../../src/report/formats/markdown.ts';
import { memorySource } from '../../src/sources/memory.ts';
import { serve } from '../support/stand-ins/serve.js';
import { expectInView, expectUsable, fileUrl, HOSTILE, LOOKS, pasted, textOf, useBrowser } from './pages.js';

const open = useBrowser();
const htmlOf = (example) =>
  execFileSync(process.execPath, ['dist/flaketrace.js', 'explain', `examples/${example}`, '--format', 'html'], {
    encoding: 'utf8',
  });
let html;
let report;

beforeAll(async () => {
  html = htmlOf('slow-cni-pull');
  report = await explain('examples/slow-cni-pull');
});

/** The real report, with constructed parts added so that every section shows. */
function fullReport() {
  const [failure] = report.failures;
  const [best] = failure.diagnoses;
  const [evidence] = best.chain[0].evidence;
  const full = {
    ...failure,
    diagnoses: [best, { ...best, confidence: 'possible' }],
    changes: [
      {
        object: best.culprit,
        field: 'spec.replicas',
        from: '1',
        to: '3',
        manager: 'autoscaler',
        at: failure.failedAt,
        evidence,
      },
    ],
    baseline: [{ type: 'image', text: 'kindnetd', baseline: 'v1', current: 'v2', evidence }],
    known: [{ name: 'Slow registry', link: 'https://issues.example/1', summary: 'still open', evidence: [] }],
  };
  const unknown = {
    ...failure,
    test: 'Another test',
    diagnoses: [],
    graph: undefined,
    timeline: [],
    missing: ['The kubelet log.'],
  };
  const warnings = [{ path: 'a.yaml', message: 'cut short' }];
  return {
    ...report,
    run: { url: 'https://ci.example/1' },
    failures: [full, unknown],
    flakes: [{ ...failure, status: 'flaked' }],
    warnings,
  };
}

test('offline and from disk, the cause, the fix and the slow pull are on the first screen', async () => {
  const page = await open(fileUrl(html), { offline: true });
  await textOf(page.locator('#cause')).toMatch(/image\/slow-pull[\s\S]*took 4m30s[\s\S]*preload/i);
  const pull = page.locator('.mark.decisive');
  await expectInView(pull);
  const [bar, track, deadline] = await Promise.all(
    [pull, page.locator('.track').first(), page.locator('.deadline')].map((one) => one.boundingBox()),
  );
  expect(bar.width / track.width).toBeGreaterThan(0.4);
  expect(deadline.x).toBeGreaterThan(bar.x);
  expect(deadline.x).toBeLessThan(bar.x + bar.width);
  await textOf(page.locator('.deadline')).toBe('The test gave up, 11:18:10');
});

test('the graph marks the culprit and folds the healthy', async () => {
  const page = await open(fileUrl(html));
  await textOf(page.locator('.box.culprit')).toMatch(/Pod\s+✗ culprit\s+kindnet-hdwdk/);
  expect(await page.locator('#objects').innerText()).not.toContain('nr2tm');
  await page.getByRole('button', { name: '2 healthy' }).click();
  await textOf(page.locator('#objects')).toContain('nr2tm');
});

test('a link to a citation opens it in its context', async () => {
  const page = await open(fileUrl(html));
  await page.getByRole('button', { name: 'containerd.log:75' }).click();
  await page.getByRole('link', { name: 'Link to this line' }).click();
  const shared = await open(page.url());
  await textOf(shared.locator('.cited')).toMatch(/^75\s.*PullImage/s);
  expect(await shared.locator('.lines > code').count()).toBe(11);
  await expectInView(shared.locator('.cited'));
});

test('the keyboard reaches the timeline, the proof and the Markdown', async () => {
  const page = await open(fileUrl(html));
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 12 && (await page.locator(`${selector}:focus`).count()) === 0; presses++)
      await page.keyboard.press('Tab');
  };
  await tabTo('.top button');
  await page.keyboard.press('Enter');
  await tabTo('.mark');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Enter');
  await textOf(page.locator('.moment')).toContain('11:12:10 to 11:18:10 the test waited');
  await tabTo('.citation > button');
  await page.keyboard.press('Space');
  await page.locator('#proof .cited').first().waitFor();
  expect(await pasted(page)).toBe(renderMarkdown(report));
});

test('each failure has its own address, and one with no cause says so', async () => {
  const page = await open(fileUrl(await renderHtml(fullReport())));
  await textOf(page.locator('#changes')).toMatch(/spec\.replicas\s+1 → 3\s+by autoscaler/);
  await textOf(page.locator('.lane').last()).toMatch(/Writer autoscaler[\s\S]*replicas: 3/);
  await textOf(page.locator('#baseline')).toContain('v1 → v2');
  await page.getByRole('link', { name: 'Another test' }).click();
  await textOf(page.locator('#cause')).toMatch(/The artifacts do not say[\s\S]*The kubelet log/);
  await page.goBack();
  await textOf(page.locator('#cause')).toContain('image/slow-pull');
});

test.each(LOOKS)('every part is accessible in $colorScheme at $width px', async (look) => {
  const page = await open(`${fileUrl(await renderHtml(fullReport()))}#1/proof-1-1`, look);
  await page.locator('.mark.decisive').click();
  for (const summary of await page.locator('summary').all()) await summary.click();
  await expectUsable(page);
});

test.each([
  ['passing', 'No failures'],
  ['runtime-down', 'node/runtime-down'],
  ['provider-not-leader', 'controller/down'],
  ['stuck-deletion', 'cloud/busy'],
])('the page of %s is usable on a phone', async (example, text) => {
  const page = await open(fileUrl(htmlOf(example)), { width: 375 });
  await textOf(page.locator('main')).toContain(text);
  await expectUsable(page);
});

async function hostileHtml() {
  const KEPT = /^(?:status|confidence|type|state|outcome|pace|at|until|failedAt|id|from|to)$/;
  const poison = (key, value) => {
    if (key === 'url' || key === 'link') return "javascript:document.body.id='run'";
    if (key === 'line') return 1;
    return typeof value === 'string' && !KEPT.test(key) ? `${HOSTILE}${'W'.repeat(200)}` : value;
  };
  const hostile = JSON.parse(JSON.stringify(fullReport()), poison);
  const text = hostile.failures[0].message;
  return renderHtml(hostile, memorySource('run', { [text]: `${text}\n${HOSTILE} below` }));
}

async function expectOnlyText(frame) {
  await frame.locator('.decisive-line').click();
  await textOf(frame.locator('.lines')).toContain(`${HOSTILE.replace('\u202e', '')} below`);
  expect(await frame.locator('img, b, body#run, a[href^="javascript"]').count()).toBe(0);
}

test('artifact text stays text', async () => {
  const page = await open(fileUrl(await hostileHtml()), { width: 375 });
  await expectOnlyText(page);
  await expectUsable(page);
});

describe("in a stand-in for Prow's HTML lens", () => {
  // As pkg/spyglass/lenses/html does: the file goes inside a div, then into a sandboxed frame's srcdoc with only its
  // double quotes escaped. The frame does not scroll, and gets the div's height. The title is copied out unescaped.
  async function inLens(content) {
    const sizer = `<script>new ResizeObserver(() => { frameElement.height = wrapper.offsetHeight; }).observe(wrapper)</script>`;
    const srcdoc = `<div id="wrapper">${content}</div>${sizer}`.replaceAll('"', '&quot;');
    const frame = `<iframe srcdoc="${srcdoc}" sandbox="allow-scripts allow-popups allow-same-origin allow-forms" allow="clipboard-write 'none'" width="100%" scrolling="no"></iframe>`;
    const body = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><h6>${/<title>(.*?)<\/title>/s.exec(content)[1]}</h6>${frame}`;
    const server = await serve(() => ({ body, headers: { 'content-type': 'text/html' } }));
    onTestFinished(() => server.close());
    const page = await open(server.origin, { expected: /outside the document's <head>|permissions policy/i });
    return { page, frame: page.frameLocator('iframe'), server };
  }

  test('it arrives unchanged, grows with its content, stays in its frame and copies', async () => {
    const { page, frame, server } = await inLens(html);
    expect(await page.locator('iframe').getAttribute('srcdoc')).toContain(html);
    const height = async () => Number(await page.locator('iframe').getAttribute('height'));
    await expect.poll(height).toBeGreaterThan(1000);
    const before = await height();
    await frame.locator('.decisive-line').click();
    await textOf(frame.locator('.cited')).toContain('PullImage');
    await expect.poll(height).toBeGreaterThan(before + 200);
    expect(server.requests).toHaveLength(1);
    await frame.getByRole('button', { name: 'Copy as Markdown' }).click();
    await frame.getByText('Copied').waitFor();
    expect(await pasted(page)).toBe(renderMarkdown(report));
  });

  test('artifact text stays text, in the frame and around it', async () => {
    const { page, frame } = await inLens(await hostileHtml());
    await expectOnlyText(frame);
    expect(await page.locator('h6').innerHTML()).toBe('flaketrace: why this run failed');
  });
});
