// Large constructed inputs, grown from the example runs.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dump, load } from 'js-yaml';
import { filesIn } from '../test/support/example-runs.js';
import { scratchFolder } from './measure.js';

const example = (name) => filesIn(fileURLToPath(new URL(`../examples/${name}`, import.meta.url)));

function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const isManagerLog = (path) => path.endsWith('manager.log');

const otherSpecsWork = (count) =>
  Array.from({ length: count }, (_, index) => {
    const keys = `controller="kubeadmconfig" controllerGroup="bootstrap.cluster.x-k8s.io" controllerKind="KubeadmConfig" KubeadmConfig="other-${index}/md-0-${index}"`;
    return `I0102 11:14:50.000000       1 kubeadmconfig_controller.go:499] "Creating BootstrapData for the worker node" ${keys} reconcileID="6e014b0b-c126-4047-8dd9-${index}"\n`;
  }).join('');

/** A run whose cause is at the very end of a log of this size. */
export function bigLog(bytes) {
  const files = example('provider-not-leader');
  const path = Object.keys(files).find(isManagerLog);
  const folder = write(scratchFolder(), { ...files, [path]: '' });
  const block = otherSpecsWork(30_000);
  for (let written = 0; written < bytes; written += block.length) appendFileSync(join(folder, path), block);
  appendFileSync(join(folder, path), files[path]);
  return folder;
}

/** Specs that fail in namespaces of their own, and share a controller log that grows with them. */
export function manyFailures(count) {
  const files = example('provider-not-leader');
  const folder = scratchFolder();
  const log = Object.keys(files).find(isManagerLog);
  for (let copy = 0; copy < count; copy++) {
    const renamed = (text) =>
      text
        .replace(/md-scale-(\w{3})\w{3}/g, `md-scale-$1${String(copy).padStart(3, '0')}`)
        .replaceAll('scale out/in', `scale out/in ${copy}`);
    const own = Object.entries(files).filter(([path]) => path !== log);
    write(
      folder,
      Object.fromEntries(own.map(([path, text]) => [renamed(path).replace('.1.xml', `.${copy}.xml`), renamed(text)])),
    );
  }
  return write(folder, { [log]: otherSpecsWork(count * 1000) + files[log] });
}

/** `kubectl get -o json|yaml` of healthy Pods, and one whose image does not exist. */
export function bigList(count, format) {
  const files = example('slow-cni-pull');
  const pod = load(files[Object.keys(files).find((path) => path.includes('/Pod/kube-proxy'))]);
  const broken = structuredClone(pod);
  const state = {
    waiting: { reason: 'ErrImagePull', message: `failed to pull image "${pod.spec.containers[0].image}": not found` },
  };
  broken.status = {
    phase: 'Pending',
    conditions: [{ type: 'Ready', status: 'False' }],
    containerStatuses: [{ name: pod.spec.containers[0].name, state }],
  };
  const spell = (value) => (format === 'json' ? `${JSON.stringify(value, null, 2)},\n` : dump([value]));
  const healthy = spell(pod);
  const path = join(scratchFolder(), `pods.${format}`);
  writeFileSync(
    path,
    format === 'json'
      ? '{\n"apiVersion": "v1",\n"kind": "List",\n"items": [\n'
      : 'apiVersion: v1\nkind: List\nitems:\n',
  );
  for (let from = 1; from < count; from += 1000) {
    const copies = Array.from({ length: Math.min(1000, count - from) }, (_, index) =>
      healthy.replace(pod.metadata.name, `web-${from + index}`).replace(pod.metadata.uid, `uid-${from + index}`),
    );
    appendFileSync(path, copies.join(''));
  }
  appendFileSync(path, format === 'json' ? `${JSON.stringify(broken, null, 2)}\n]}\n` : spell(broken));
  return dirname(path);
}
