import { isObject } from '../../text/json.ts';

/** The arguments that set one key of Codex's config for one invocation. */
export function configArgument(key: string, value: unknown): string[] {
  return ['-c', `${key}=${tomlValue(value)}`];
}

/** JSON data as one inline TOML value. TOML has no null, so such keys are left out. */
export function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(',')}]`;
  if (isObject(value)) {
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined && inner !== null);
    return `{${entries.map(([key, inner]) => `${tomlValue(key)}=${tomlValue(inner)}`).join(',')}}`;
  }
  // A JSON string is a TOML string, except that TOML allows no raw DEL.
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
}
