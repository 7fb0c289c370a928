export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];
export const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
export const least = (numbers: number[]) => numbers.reduce((a, b) => Math.min(a, b), Infinity);
export const most = (numbers: number[]) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
export const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

/** In order of first appearance. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** At most `count` of the items, evenly spread, with the first and the last. */
export function spread<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  const kept = new Set(range(count).map((at) => Math.round((at * (items.length - 1)) / Math.max(1, count - 1))));
  return items.filter((_, index) => kept.has(index));
}

/** Goes round when the index is past the end. */
export function cyclic<T>(items: readonly [T, ...T[]], index: number): T {
  return items[index % items.length] ?? items[0];
}
