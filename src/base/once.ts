/** Makes the value when it is first asked for, and keeps it. */
export function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => {
    made ??= [make()];
    return made[0];
  };
}

/** A function that works out its answer only once for each object, which must not change. */
export function remembered<K extends object, T>(find: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => known.getOrInsertComputed(key, find);
}
