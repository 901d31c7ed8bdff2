// A constructed run that holds a text wherever artifacts can, in objects and logs that the diagnosis has to read.
import { filesOfRun, junitOf } from '../history/support/prow-runs.js';
import {
  condition,
  containerd,
  event,
  journal,
  klog,
  lines,
  object,
  resources,
  time,
} from '../support/constructed-run.js';

function crashingPod(name, text) {
  const exit = { exitCode: 2, reason: 'Error', message: text, startedAt: time(100), finishedAt: time(101) };
  const state = { waiting: { reason: 'CrashLoopBackOff', message: text } };
  const pod = object('Pod', `e2e/${name}`, {
    spec: { nodeName: 'healthy', containers: [{ name: 'app', image: 'app:1', args: [text] }] },
    status: {
      phase: 'Running',
      conditions: [condition('Ready', false, 0, 'ContainersNotReady', text)],
      containerStatuses: [{ name: 'app', ready: false, restartCount: 5, state, lastState: { terminated: exit } }],
    },
  });
  return {
    ...resources('bootstrap', [pod, event(pod, 'BackOff', text, 120)]),
    [`clusters/bootstrap/logs/e2e/${name}/${name}/app.log`]: lines(text, klog('E', 100, text), `panic: ${text}`),
  };
}

function pendingPod(name, text) {
  const state = { waiting: { reason: 'ContainerCreating' } };
  const pod = object('Pod', `e2e/${name}`, {
    spec: { nodeName: 'healthy', containers: [{ name: 'app', image: 'app:1' }] },
    status: { phase: 'Pending', containerStatuses: [{ name: 'app', ready: false, state }] },
  });
  const events = ['FailedCreatePodSandBox', 'FailedMount', 'Failed'].map((reason) => event(pod, reason, text, 120));
  return resources('bootstrap', [pod, ...events]);
}

function brokenNode(name, text) {
  const ready = condition('Ready', false, 0, 'KubeletNotReady', `container runtime is down: ${text}`);
  const folder = `clusters/bootstrap/machines/${name}`;
  return {
    ...resources('bootstrap', [object('Node', name, { status: { conditions: [ready] } })]),
    [`${folder}/kubelet.log`]: lines(
      [100, 200].map((at) =>
        journal(name, 'kubelet', at, klog('E', at, `"command failed" err=${JSON.stringify(text)}`)),
      ),
    ),
    [`${folder}/containerd.log`]: lines(
      containerd(name, 90, text, text),
      journal(name, 'containerd', 100, `containerd: ${text}`),
      journal(name, 'systemd', 101, 'containerd.service: Main process exited, code=exited, status=1/FAILURE'),
    ),
  };
}

function stuckCluster(name, text) {
  const cluster = object('Cluster', `e2e/${name}`, {
    status: { conditions: [condition('Available', false, 0, 'InternalError', text)] },
  });
  const about = `controller="cluster" controllerKind="Cluster" Cluster="e2e/${name}" namespace="e2e" name="${name}"`;
  return {
    ...resources('bootstrap', [cluster]),
    [`clusters/bootstrap/logs/capi-system/capi-controller-manager/capi-${name}/manager.log`]: lines(
      [100, 200, 290].map((at) => klog('E', at, `"Reconciler error" err=${JSON.stringify(text)} ${about}`)),
    ),
  };
}

const PLACES = [
  ['Pod e2e/crashing', crashingPod],
  ['Pod e2e/pending', pendingPod],
  ['Node broken', brokenNode],
  ['Cluster e2e/stuck', stuckCluster],
];

/** The files of a Prow run with five failed tests for each text. `label` goes into the names of the job and the tests. */
export function plantedRun(texts, { label = 'e2e', hour = 0 } = {}) {
  const [tests, dump] = [{}, {}];
  for (const [index, text] of texts.entries()) {
    const steps = { [text]: 1, Waiting: 300 };
    tests[`${label} says ${index}`] = { message: text, steps };
    for (const [title, plant] of PLACES) {
      const subject = `${title}-${index}`;
      const message = `Timed out after 300.000s.\n${subject} is not ready\n${text}`;
      tests[`${label} waits for ${subject}`] = { message, steps };
      Object.assign(dump, plant(subject.split(/[ /]/).at(-1), text));
    }
  }
  dump['junit.e2e_suite.1.xml'] = junitOf(tests, Date.parse(time(-1)));
  const artifacts = Object.entries(dump).map(([path, content]) => [`artifacts/${path}`, content]);
  const files = { ...Object.fromEntries(artifacts), 'build-log.txt': lines(texts) };
  return filesOfRun({ hour, job: label, branch: label, files }).files;
}
