// Constructed files in the shapes that crust-gather, kubectl describe and AgentBaker write.
import { lines, time, yaml } from './constructed-run.js';

export function crustTree(folder, objects) {
  const pathOf = ({ apiVersion, kind, metadata: { namespace, name } }) =>
    `${folder}/${namespace ? `namespaces/${namespace}` : 'cluster'}/${apiVersion.replace('/', '-')}/${kind.toLowerCase()}/${name}.yaml`;
  return {
    [`${folder}/collected.timestamp`]: time(0),
    ...Object.fromEntries(objects.map((one) => [pathOf(one), yaml(one)])),
  };
}

export const MISSING_IMAGE = 'registry.example/web:v9';
export const PULL_ERROR = `Failed to pull image "${MISSING_IMAGE}": rpc error: code = NotFound desc = ${MISSING_IMAGE}: not found`;

export const describedPod = (name = 'web-1', namespace = 'shop') => `Name:             ${name}
Namespace:        ${namespace}
Node:             worker/172.18.0.3
Start Time:       Tue, 10 Mar 2026 13:00:00 +0100
Labels:           app=web
                  tier=front
Status:           Pending
Controlled By:    ReplicaSet/web
Containers:
  web:
    Image:          ${MISSING_IMAGE}
    Port:           8080/TCP
    Args:
      --listen=:8080
    State:          Waiting
      Reason:       ImagePullBackOff
    Ready:          False
    Restart Count:  0
    Limits:
      memory:  64Mi
    Readiness:  http-get http://:8080/ready delay=5s timeout=1s period=10s #success=1 #failure=3
Conditions:
  Type           Status
  Ready          False
  PodScheduled   True
Tolerations:     op=Exists
                 node.kubernetes.io/not-ready:NoExecute op=Exists for 300s
Events:
  Type     Reason   Age                From     Message
  ----     ------   ----               ----     -------
  Normal   Scheduled  5m               default-scheduler  Successfully assigned shop/web-1 to worker
  Warning  Failed   20s (x4 over 4m)   kubelet  ${PULL_ERROR}
`;

/** `go test -v` output of one failed AgentBaker test. Each entry is [elapsed seconds, text]. */
export function agentBakerLog(name, entries) {
  const logged = entries.map(
    ([at, text]) => `    kube.go:1: [${at.toFixed(3)}s] ${text.replaceAll('\n', '\n        ')}`,
  );
  return lines(`=== RUN   ${name}`, logged, `--- FAIL: ${name} (1250.37s)`, 'FAIL', 'FAIL\texample.com/e2e\t1251.0s');
}
