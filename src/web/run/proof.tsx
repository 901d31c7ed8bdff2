import type { VNode } from 'preact';
import type { ChainLink } from '../../report/schema.ts';
import { Badge } from '../parts/parts.tsx';
import { Citation } from './citation.tsx';

export function Chain({ chain, id }: { chain: ChainLink[]; id: string }): VNode {
  return (
    <ol class="chain">
      {chain.map(({ claim, inferred, evidence }, link) => (
        <li key={link}>
          <p>
            {claim} {inferred && <Badge tone="amber">inferred</Badge>}
          </p>
          {evidence.map((citation, index) => (
            <Citation key={index} citation={citation} id={`${id}-${link + 1}-${index + 1}`} />
          ))}
        </li>
      ))}
    </ol>
  );
}
