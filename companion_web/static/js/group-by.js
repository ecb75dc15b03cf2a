/** Groups `items` by `keyOf`. iOS lacks `Map.groupBy` before 17.4. */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
