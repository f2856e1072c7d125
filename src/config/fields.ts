import * as z from 'zod/mini';

export const GUARD_MODES = ['block', 'warn', 'off'] as const;

/** A key with its default and the description that editors show. */
export function setting<Type extends z.ZodMiniType>(
  type: Type,
  fallback: z.util.NoUndefined<z.output<Type>>,
  description: string,
): z.ZodMiniDefault<Type> {
  return z._default(type, fallback).check(z.describe(description));
}

export function optional<Type extends z.ZodMiniType>(type: Type, description: string): z.ZodMiniOptional<Type> {
  return z.optional(type).check(z.describe(description));
}

/** A group of keys. Left out, it takes the defaults of its keys. */
export function section<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  description: string,
): z.ZodMiniPrefault<z.ZodMiniObject<Shape, z.core.$strict>> {
  return z.prefault(z.strictObject(shape), {} as never).check(z.describe(description));
}

export const text = z.string().check(z.minLength(1));
export const texts = z.array(text);
export const count = z.int().check(z.minimum(1));
export const mode = setting(z.enum(GUARD_MODES), 'block', 'Refuse the call, only warn, or do nothing.');
