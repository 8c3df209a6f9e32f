import { defineConfig } from 'vitest/config';
import { cacheFolder } from './src/cli/folders.ts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests with a data folder of their own still share one download of each model.
    env: { TITLESMITH_CACHE: cacheFolder() },
    // The first test to need a model downloads it and builds its graphs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
