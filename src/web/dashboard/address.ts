// The view, the search and the filters live after the `#`, so that any state is a link, even on a static host.
import { useEffect, useState } from 'preact/hooks';

/** `group` opens a group's page. `cause` limits the lists and the grid to one group. */
export type Address = { view?: string; group?: string; q?: string; job?: string; cause?: string };

const current = (): Address => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hrefTo(change: Address): string {
  const entries = Object.entries({ ...current(), ...change }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

/** The second value changes a filter in place, so that Back does not step through every letter typed. */
export function useAddress(): [Address, (change: Address) => void] {
  const [address, setAddress] = useState(current);
  useEffect(() => {
    const follow = (): void => setAddress(current());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const filter = (change: Address): void => {
    history.replaceState(null, '', hrefTo(change));
    setAddress(current());
  };
  return [address, filter];
}
