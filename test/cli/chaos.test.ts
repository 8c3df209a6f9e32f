import { expect, test } from 'vitest';
import { runChaos } from '../fakes/chaos.ts';

// It needs redis-server and Linux's ps, so only .ci/run asks for it.
test.runIf(process.env.TEST_REDIS).each([false, true])(
  'kills lose no accepted event and repeat no reply; with Redis: %s',
  async (usesRedis) => {
    const { accepted, ...faults } = await runChaos({ events: 60, kills: 3, usesRedis });
    expect(accepted).toBeGreaterThan(30);
    expect(faults).toEqual({ lost: 0, twice: 0, excuses: 0 });
  },
);
