import { markerFor } from '../secrets/marker.ts';
import { isSecretName } from '../secrets/names.ts';
import { redact } from '../secrets/redact.ts';
import type { Environment } from '../system/environment.ts';

/** Anything shorter would turn up in ordinary text. */
const SHORTEST_VALUE = 12;

export type Redactor = (text: string) => string;

/** Hides every secret that has a known form, and the value of each variable that is named as a secret. */
export function redactorFor(env: Environment): Redactor {
  const values = Object.entries(env)
    .flatMap(([name, value = '']) => (isSecretName(name) && !/^[/~]/.test(value) ? [value] : []))
    .filter((value) => value.length >= SHORTEST_VALUE)
    .sort((a, b) => b.length - a.length);
  const hide = (text: string, value: string): string =>
    text.includes(value) ? text.replaceAll(value, markerFor({ kind: 'variable', value } as never)) : text;
  return (text) => values.reduce(hide, redact(text));
}
