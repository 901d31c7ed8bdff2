const SECRET_FILE = new RegExp(
  `(?:^|/)(?:${[
    'sshkey|ssh-privatekey|id_(?:rsa|dsa|ecdsa|ed25519)|(?:node-)?token|(?:application_default_)?credentials(?:\\.json)?',
    '\\.env(?:\\.\\w+)?|\\.netrc|\\.npmrc|\\.pgpass|\\.git-credentials|\\.git/config|\\.dockercfg|talosconfig|[^/]*\\.tfstate',
    'azure(?:stackcloud)?\\.json|aks-node-controller-config\\.json|cloud\\.conf|clouds\\.yaml',
    '(?:[^/]*[-_.])?kubeconfig(?:[-_.][^/]*)?(?<!\\.log|\\.xml)|\\.kube/config|\\.docker/config\\.json|\\.dockerconfigjson',
    '(?:admin|super-admin|kubelet|bootstrap-kubelet|controller-manager|scheduler)\\.conf',
    '(?:user|custom|vendor)-?data(?:\\.txt(?:\\.i)?|\\.sh)?|cloud-config\\.txt|[^/]*\\.(?:key|pem|p12|pfx|jks)',
  ].join('|')})(?:\\.gz)?$`,
  'i',
);
// A Secret or a certificate request may be called `x-kubeconfig`, and its dump is an object like any other.
const OBJECT_DUMP = /\/[A-Z][A-Za-z]+\/[^/]+\.yaml$/;

/** Whether a file is a credential as a whole, and so is never quoted. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path) && (!/kubeconfig/i.test(path) || !OBJECT_DUMP.test(path));
}
