import { ok } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { eventually } from './eventually.ts';
import { Rig, type SentEvent } from './rig.ts';

const EVERY_MS = 100;
const SETTLE_MS = 300_000;

/** Sends events while killing serve, the worker and Redis in turn, and counts the replies that each got. */
export async function runChaos({
  events,
  kills,
  usesRedis,
}: {
  events: number;
  kills: number;
  usesRedis: boolean;
}) {
  const rig = await new Rig(usesRedis).start();
  const { redis } = rig;
  const store = rig.openStore();
  const harms = [() => rig.killServe(), () => rig.killWorker()];
  if (redis) harms.push(() => redis.kill().then(async () => void (await redis.start())));
  try {
    const sent: SentEvent[] = [];
    let harm: Promise<void> = Promise.resolve();
    for (let i = 0, killed = 0; i < events; i++) {
      sent.push(await rig.send(i));
      // Events go on during a kill, but the next kill waits for its end.
      if ((i + 1) * (kills + 1) >= (killed + 1) * events && killed < kills) {
        await harm;
        harm = harms[killed++ % harms.length]!();
      }
      if (redis && i === Math.floor(events * 0.6)) {
        await harm;
        const client = new Redis(redis.url);
        await client.flushall().finally(() => client.disconnect());
      }
      await sleep(EVERY_MS);
    }
    await harm;
    await eventually(() => {
      // GitHub's missed deliveries are fetched again. Discord has no such thing for a bot that is down.
      ok(sent.every((event) => event.platform === 'discord' || event.wasAcknowledged()));
      ok(['discord', 'github'].every((platform) => store.ledger.unfinished(platform).length === 0));
    }, SETTLE_MS);
    const accepted = sent.filter((event) => event.wasAcknowledged() || store.ledger.has(event));
    return {
      accepted: accepted.length,
      lost: accepted.filter((event) => event.replies() === 0).length,
      twice: sent.filter((event) => event.replies() > 1).length,
      excuses: [...rig.discord.world.messages.values()].filter(
        ({ author, content }) => author.bot && !content.includes('1. '),
      ).length,
    };
  } finally {
    store.close();
    await rig.close();
  }
}
