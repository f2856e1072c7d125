import { isObject, type JsonObject } from '../text/json.ts';

/** Undefined for a line that holds no JSON object: a warning among the events, or a line cut short. */
export function parseObject(line: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
