import { hashOf, signatureOf } from '../signature/signature.ts';
import type { FailureRow } from '../store/rows.ts';

export const GROUP_ID = /^[0-9a-f]{10}$/;
export const idOf = (key: string): string => hashOf(key).slice(0, 10);

/** The kubelet and the runtime name one image with and without this. */
const DEFAULT_REGISTRY = /^docker\.io\/(?:library\/)?/;

type Keys = Pick<FailureRow, 'signature' | 'signature_id' | 'cause_id'>;

/** Its group, before any merge or split. */
export const ownGroupOf = ({ cause_id, signature_id }: Keys): string => cause_id ?? signature_id;

export function keysOf({ message, location, cause, topic, confidence }: Omit<FailureRow, keyof Keys>): Keys {
  const signature = signatureOf(message, location);
  const isCause = cause !== undefined && confidence !== 'possible';
  // A code alone, such as a timeout that is too short, would gather failures that have nothing else in common.
  return {
    signature,
    signature_id: idOf(signature),
    cause_id: isCause ? idOf(`${cause}\n${topic?.replace(DEFAULT_REGISTRY, '') ?? signature}`) : undefined,
  };
}
