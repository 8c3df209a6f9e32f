import { takeJobs } from '../inference/redis-worker.ts';
import { reportRedis, startLocalQueue } from './inference.ts';
import { log } from './log.ts';
import { readRedisUrl } from './service-settings.ts';
import { nextSignal } from './signals.ts';
import { unknownSettings } from './unknown-settings.ts';

/** Takes jobs until SIGTERM or SIGINT. */
export async function worker(): Promise<void> {
  const url = readRedisUrl(process.env);
  if (!url)
    throw new Error(
      'A worker takes its jobs from Redis, so set REDIS_URL; without it, serve runs the models itself.',
    );
  for (const warning of unknownSettings(process.env)) log.warn({}, warning);
  const stop = new AbortController();
  const local = startLocalQueue();
  void nextSignal().then(() => {
    stop.abort();
    // It may still be downloading its model.
    if (!local.ready) process.exit(0);
  });
  try {
    await takeJobs(url, local, stop.signal, reportRedis());
  } finally {
    await local.close();
  }
  process.exit(0);
}
