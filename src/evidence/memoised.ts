/** Computes each key's value once. An async function's promise is shared by everyone who asks meanwhile. */
export function memoised<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key: Key): Value => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
