import { isObject, type JsonObject } from '../text/json.ts';

/** What one source sets: valid, and without defaults. */
export type Layer = JsonObject;
export type KeyPath = readonly PropertyKey[];

/** Rules and reminders from every layer apply. Any other list replaces the one below it. */
export const ACCUMULATING = ['conditions', 'enforcements'];

export function mergeLayers(below: Layer, above: Layer): Layer {
  const merged = mergeKeys(below, above);
  for (const key of ACCUMULATING) {
    if (below[key] && above[key]) merged[key] = [below[key], above[key]].flat();
  }
  return merged;
}

function mergeKeys(below: JsonObject, above: JsonObject): JsonObject {
  const changes = Object.entries(above).map(([key, value]) => {
    const inherited = below[key];
    return [key, isObject(value) && isObject(inherited) ? mergeKeys(inherited, value) : value];
  });
  return { ...below, ...Object.fromEntries(changes) };
}

export function valueAt(data: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>(
    (node, key) => (typeof node === 'object' && node && Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined),
    data,
  );
}

/** A layer that sets one key. */
export function layerWith(path: readonly string[], value: unknown): Layer {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as Layer;
}

/** Every key that the layer sets to a list or a plain value. */
export function entriesOf(layer: Layer, prefix: string[] = []): [path: string[], value: unknown][] {
  return Object.entries(layer).flatMap(([key, value]): [string[], unknown][] =>
    isObject(value) ? entriesOf(value, [...prefix, key]) : [[[...prefix, key], value]],
  );
}
