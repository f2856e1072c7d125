/** `npm run stress` sets STRESS. `npm test` runs the same tests, small and with a fixed seed. */
export const FULL = process.env.STRESS === '1';

export const SEED = Number(process.env.STRESS_SEED ?? (FULL ? Date.now() % 1_000_000 : 1));

export const TIMEOUT = FULL ? 3_600_000 : 240_000;

export function scaled(quick, full) {
  return FULL ? full : quick;
}

export function report(line) {
  if (FULL) console.log(`${line} (STRESS_SEED=${SEED})`);
}
