import { Resource } from '../../evidence/objects/resource.ts';
import type { KubeObject } from './list.ts';

/** A live object in the form that the engine judges. It is in no file, so there is nothing to cite. */
export function resourceOf(object: KubeObject): Resource {
  return new Resource(object, {
    dump: { id: 'live', cluster: '', stage: 'main' },
    locate: () => {
      throw new Error('A live object cannot be cited');
    },
  });
}
