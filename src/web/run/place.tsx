// Every part of the page has an address: `#2` is the second failure, `#2/timeline` a part of it, `#2/proof-6-1` a citation.
import type { ComponentChildren, VNode } from 'preact';
import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { Card } from '../parts/parts.tsx';

type Place = { failure: number; part?: string };
type Navigation = { place: Place; go(hash: string): void };

export const PlaceContext = createContext<Navigation>({ place: { failure: 0 }, go: () => {} });

/** In Prow's lens the page has no address of its own, and following a `#` link would load the lens inside itself. */
const HAS_ADDRESS = location.protocol !== 'about:';

function placeOf(hash: string): Place {
  const [, number = '1', part] = /^#(\d+)(?:\/([\w-]+))?$/.exec(hash) ?? [];
  return { failure: Number(number) - 1, part };
}

export function useNavigation(): Navigation {
  const [place, setPlace] = useState(() => placeOf(location.hash));
  useEffect(() => {
    const follow = (): void => setPlace(placeOf(location.hash));
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  useEffect(() => {
    const target = document.getElementById(place.part ?? '');
    target?.focus({ preventScroll: true });
    target?.scrollIntoView({ block: target.tagName === 'SECTION' ? 'start' : 'center' });
  }, [place]);
  const go = (hash: string): void => {
    if (HAS_ADDRESS && hash !== location.hash) location.hash = hash;
    else setPlace(placeOf(hash));
  };
  return { place, go };
}

type LinkProps = Partial<Place> & { class?: string; label?: string; isCurrent?: boolean; children: ComponentChildren };

export function PlaceLink({ failure, part, label, isCurrent, children, ...rest }: LinkProps): VNode {
  const { place, go } = useContext(PlaceContext);
  const hash = `#${(failure ?? place.failure) + 1}${part ? `/${part}` : ''}`;
  const onClick = (event: MouseEvent): void => {
    if (HAS_ADDRESS && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    go(hash);
  };
  return (
    <a class={rest.class} href={hash} onClick={onClick} aria-label={label} aria-current={isCurrent || undefined}>
      {children}
    </a>
  );
}

type PartProps = { id: string; title: string; tools?: ComponentChildren; children: ComponentChildren };

export function Part(props: PartProps): VNode {
  const anchor = (
    <PlaceLink class="anchor" part={props.id} label={`Link to ${props.title}`}>
      #
    </PlaceLink>
  );
  return <Card {...props} anchor={HAS_ADDRESS ? anchor : undefined} />;
}
