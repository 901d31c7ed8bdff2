import type { CauseKind } from '../rule.ts';

const NOT_THE_POD = 'Deleting the Pod: its replacement waits for the same claim.';

export const storageClass: CauseKind = {
  code: 'volume/storage-class',
  restsOnAbsence: true,
  meaning: "The claim's StorageClass does not exist, or provides no volume.",
  evidence: 'A Pending claim, with a failed provisioning or no such StorageClass.',
  fix: 'Name a StorageClass that exists, or create that one and run its provisioner.',
  avoid: [NOT_THE_POD],
};

export const volumeCapacity: CauseKind = {
  code: 'volume/capacity',
  restsOnAbsence: true,
  meaning: 'The claim asks for more storage than any free volume has.',
  evidence: "A Pending claim's request, against the capacity of the free PersistentVolumes.",
  fix: 'Request less, or provide a larger volume.',
  avoid: [NOT_THE_POD],
};

export const accessMode: CauseKind = {
  code: 'volume/access-mode',
  restsOnAbsence: true,
  meaning: 'No free volume offers the access modes, or the volume mode, that the claim asks for.',
  evidence: "A Pending claim's modes, against those of the free PersistentVolumes.",
  fix: 'Ask only for modes that the volume offers, or provide one that has them all.',
  avoid: [NOT_THE_POD],
};

export const volumeSelector: CauseKind = {
  code: 'volume/selector',
  restsOnAbsence: true,
  meaning: 'No free volume has the labels, or the name, that the claim selects.',
  evidence: "A Pending claim's selector or volumeName, against the PersistentVolumes.",
  fix: 'Correct the selector, or label the volume to match.',
  avoid: [NOT_THE_POD],
};

export const alreadyBound: CauseKind = {
  code: 'volume/already-bound',
  restsOnAbsence: true,
  meaning: 'The volume that would fit belongs to another claim, or was released and not cleared.',
  evidence: 'A PersistentVolume that fits the Pending claim, with a claimRef to another.',
  fix: 'Give each claim a volume of its own, or clear the claimRef of a released volume.',
  avoid: [NOT_THE_POD],
};

export const volumeAttach: CauseKind = {
  code: 'volume/attach',
  meaning: "A volume could not be attached to the Pod's Node, mounted there, or detached.",
  evidence:
    'A FailedAttachVolume or FailedMount event on a Pod that has not started, or a deleting Machine that waits for its volumes to detach.',
  fix: 'Mend what the error names: the driver on that Node, the path, or the Pod that still holds the volume.',
  avoid: ['Force-deleting the Pod that holds it: two Nodes may then write to one disk.'],
};
