import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests spawn real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
