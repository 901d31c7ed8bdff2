import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.js'],
          exclude: ['test/cluster/**', 'test/browser/**'],
          testTimeout: 30_000,
        },
      },
      { test: { name: 'cluster', include: ['test/cluster/**/*.test.js'], testTimeout: 240_000, hookTimeout: 120_000 } },
      { test: { name: 'browser', include: ['test/browser/**/*.test.js'], testTimeout: 60_000, hookTimeout: 120_000 } },
    ],
  },
});
