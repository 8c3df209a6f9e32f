/** The throughput of two one-thread workers over one's, and what Redis adds to a request: workers.js POSTS_FILE. */
import { ok } from 'node:assert';
import { tmpdir } from 'node:os';
import { cacheFolder } from '../src/cli/folders.ts';
import { modelSettingsFromEnv } from '../src/cli/model-options.ts';
import type { BaseQueue } from '../src/inference/base-queue.ts';
import { LocalQueue } from '../src/inference/local-queue.ts';
import { RedisQueue } from '../src/inference/redis-queue.ts';
import { WorkerProcess } from '../src/inference/worker-process.ts';
import { eventually } from '../test/fakes/eventually.ts';
import { RedisServer } from '../test/fakes/redis.ts';
import { START_TIMEOUT_MS, Titlesmith } from '../test/fakes/titlesmith.ts';
import { median, seconds, setUp, spread } from './setup.ts';

/** Enough that the end, when one worker has nothing left to take, hardly counts. */
const POSTS = 60;
const ROUND_TRIPS = 200;

const { posts, settings } = await setUp();
const jobs = spread(posts, POSTS).map(({ content, kind }) => ({ content, kind, count: 3 }));
const redis = await new RedisServer().start();
const queue = new RedisQueue(redis.url, console.error);
const titlesmith = new Titlesmith(tmpdir(), {
  REDIS_URL: redis.url,
  TITLESMITH_THREADS: '1',
  TITLESMITH_MODEL: settings.model,
  TITLESMITH_CACHE: cacheFolder(),
});
const workers: ReturnType<Titlesmith['start']>[] = [];

/** Seconds a post, with one worker more. */
async function withAnotherWorker(): Promise<number> {
  let log = '';
  workers.push(titlesmith.start('worker'));
  workers.at(-1)!.stderr.on('data', (chunk) => {
    log += chunk;
  });
  await eventually(() => ok(log.includes('worker ready')), START_TIMEOUT_MS);
  await Promise.all(jobs.slice(0, workers.length).map((job) => queue.titles(job, 'asked')));
  return (await seconds(() => Promise.all(jobs.map((job) => queue.titles(job, 'asked'))))) / POSTS;
}

/** Taken in turns with both back ends, on a job that is declined at once, so that the difference is the queue's. It has a post's size. */
async function secondsAdded(): Promise<number> {
  const declined = { content: { prose: 'Help'.padEnd(2000), code: [] }, kind: 'question' as const, count: 3 };
  const roundTrip = (through: BaseQueue) => seconds(() => through.titles(declined, 'asked'));
  const differences: number[] = [];
  for (let i = 0; i < ROUND_TRIPS; i++) differences.push((await roundTrip(queue)) - (await roundTrip(local)));
  return median(differences);
}

const local = new LocalQueue(
  () => new WorkerProcess({ ...modelSettingsFromEnv(), ...settings, threads: 1, cacheFolder: cacheFolder() }),
);
try {
  await local.started;
  const one = await withAnotherWorker();
  const added = await secondsAdded();
  const two = await withAnotherWorker();
  console.log(
    `Two workers give ${(one / two).toFixed(2)} times the throughput of one (${one.toFixed(2)} s and ${two.toFixed(2)} s a post).`,
  );
  console.log(
    `Redis adds ${(1000 * added).toFixed(1)} ms, or ${((100 * added) / one).toFixed(2)}% of a request.`,
  );
} finally {
  for (const worker of workers) process.kill(-worker.pid!, 'SIGKILL');
  await Promise.all([queue.close(), local.close()]);
  await redis.kill();
}
