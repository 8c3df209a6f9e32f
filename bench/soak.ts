/** Memory, Redis and the store under two events a second: soak.js [MINUTES]. It needs redis-server and Linux. */
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { Rig } from '../test/fakes/rig.ts';

const EVENTS_A_MINUTE = 120;
const minutes = Number(process.argv[2] ?? 60);
const rig = await new Rig(true).start();
const redis = new Redis(rig.redis!.url);
const store = rig.openStore();
const megabytes = (pid: number) =>
  (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1000).toFixed(0);
try {
  console.log('| Minute | serve, MB | Worker | Models | Redis, kB | Its keys | Unfinished rows |');
  for (let i = 1; i <= minutes * EVENTS_A_MINUTE; i++) {
    await Promise.all([rig.send(i), sleep(60_000 / EVENTS_A_MINUTE)]);
    if (i % EVENTS_A_MINUTE > 0) continue;
    const kilobytes = (Number(/used_memory:(\d+)/.exec(await redis.info('memory'))![1]) / 1000).toFixed(0);
    const unfinished = ['discord', 'github'].flatMap((platform) => store.ledger.unfinished(platform)).length;
    console.log(
      `| ${[i / EVENTS_A_MINUTE, ...[rig.titlesmith.pid!, rig.workerPid!, rig.modelPid].map(megabytes), kilobytes, await redis.dbsize(), unfinished].join(' | ')} |`,
    );
  }
  // Time as user and in the kernel, in hundredths of a second.
  const [user, kernel] = readFileSync(`/proc/${rig.titlesmith.pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 15)
    .map(Number);
  console.log(
    `serve took ${((10 * (user! + kernel!)) / (minutes * EVENTS_A_MINUTE)).toFixed(0)} ms of CPU an event.`,
  );
} finally {
  redis.disconnect();
  store.close();
  await rig.close();
}
