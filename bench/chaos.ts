/** 1,000 events and 30 kills, on each back end: chaos.js. It needs redis-server. */
import { runChaos } from '../test/fakes/chaos.ts';

for (const usesRedis of [false, true])
  console.log(
    usesRedis ? 'Over Redis:' : 'In one process:',
    await runChaos({ events: 1000, kills: 30, usesRedis }),
  );
