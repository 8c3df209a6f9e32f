import { setImmediate as tick } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_OPEN, MAX_OPEN_A_TENANT } from '../../src/inference/base-queue.ts';
import { LocalQueue } from '../../src/inference/local-queue.ts';
import { BusyError, SetAsideError } from '../../src/inference/queue.ts';
import { EMBEDDER_KEY } from '../../src/inference/redis.ts';
import { RedisQueue } from '../../src/inference/redis-queue.ts';
import { takeJobs } from '../../src/inference/redis-worker.ts';
import { InputError } from '../../src/post/content.ts';
import { eventually } from '../fakes/eventually.ts';
import { RedisServer } from '../fakes/redis.ts';

/** It needs redis-server, so only .ci/run asks for it. */
const WITH_REDIS = Boolean(process.env.TEST_REDIS);
const job = (prose: string, tenant?: string) => ({
  content: { prose, code: [] },
  kind: 'question',
  count: 1,
  tenant,
});

/** Its workers echo their input and note the order of their work. They die of "poison", and hang on "glue". */
function echoQueue({ batch = 1, failedStarts = 0, timeoutMs = 60_000 } = {}) {
  const done: string[] = [];
  const state = { workers: 0, held: Promise.resolve(), isHolding: false };
  const queue = new LocalQueue(() => {
    let stop: () => void;
    const ended = new Promise<void>((resolve) => (stop = resolve));
    async function run(work) {
      await tick();
      const texts = work.texts ?? work.job?.code ?? work.jobs.map(({ content }) => content.prose);
      state.isHolding = texts[0] === 'hold';
      if (state.isHolding) await Promise.race([state.held, ended]);
      if (texts.includes('poison')) stop();
      if (texts.includes('poison') || texts.includes('glue'))
        await ended.then(() => Promise.reject(new Error('stopped')));
      done.push(texts.join('+'));
      return texts.map((text) => (work.texts ? Float32Array.of(text.charCodeAt(0), 0.1) : [{ text }]));
    }
    const started =
      ++state.workers > failedStarts
        ? Promise.resolve({ device: 'cpu', batch })
        : Promise.reject(new Error('no model'));
    return { started, ended, run, stop };
  }, timeoutMs);
  onTestFinished(() => queue.close());
  return { queue, done, state, arrived: async () => {} };
}

async function overRedis(options = {}) {
  const server = await new RedisServer().start();
  onTestFinished(() => server.kill());
  const local = echoQueue(options);
  const stop = new AbortController();
  const working = takeJobs(server.url, local.queue, stop.signal, () => {});
  const queue = new RedisQueue(server.url, () => {});
  const redis = new Redis(server.url).on('error', () => {});
  onTestFinished(async () => {
    stop.abort();
    await Promise.allSettled([local.queue.close(), working, queue.close()]);
    redis.disconnect();
  });
  const arrived = (count: number) =>
    eventually(async () =>
      expect((await redis.keys('*:job-*')).filter((key) => !key.endsWith('lock'))).toHaveLength(count),
    );
  return { ...local, queue, server, redis, working, arrived };
}

describe.each([['in one process', echoQueue], ...(WITH_REDIS ? [['over Redis', overRedis]] : [])])(
  '%s',
  (_, start) => {
    /** A queue whose worker is busy until `release` is called with the number of jobs that should be waiting. */
    async function busy() {
      const made = await start();
      let letGo: () => void;
      made.state.held = new Promise((resolve) => (letGo = resolve));
      made.queue.titles(job('hold'), 'asked').catch(() => {});
      await eventually(() => expect(made.state.isHolding).toBe(true));
      return { ...made, release: (count: number) => made.arrived(count + 1).then(letGo) };
    }

    test('a person goes first, then a new post, and a long embedding yields in the middle', async () => {
      const { queue, done, release } = await busy();
      const texts = [...'abcdefghij'];
      const [vectors] = await Promise.all([
        queue.embed(texts, 'background'),
        queue.titles(job('old'), 'background'),
        queue.titles(job('new'), 'unasked'),
        queue.titles(job('person'), 'asked'),
        release(4),
      ]);
      expect(done).toEqual(['hold', 'person', 'new', 'a+b+c+d+e+f+g+h', 'old', 'i+j']);
      expect(vectors).toEqual(texts.map((text) => Float32Array.of(text.charCodeAt(0), 0.1)));
    });

    test("a tenant's summaries share its turns with its titles", async () => {
      const { queue, done, release } = await busy();
      const [, summaries] = await Promise.all([
        queue.titles(job('a1', 'a'), 'asked'),
        queue.summaries({ code: ['a2'], from: 0, count: 1, tenant: 'a' }, 'asked'),
        queue.titles(job('b1', 'b'), 'asked'),
        release(3),
      ]);
      expect([done, summaries]).toEqual([['hold', 'a1', 'b1', 'a2'], [{ text: 'a2' }]]);
    });

    test('a busy tenant takes turns with the others, and identical requests are computed once', async () => {
      const { queue, done, release } = await busy();
      const posts = ['a1', 'a2', 'a3', 'b1', 'a1', 'b2'];
      const answers = Promise.all(posts.map((post) => queue.titles(job(post, post[0]), 'asked')));
      await release(5);
      expect(await answers).toEqual(posts.map((text) => [{ text }]));
      expect(done).toEqual(['hold', 'a1', 'b1', 'a2', 'b2', 'a3']);
      expect(queue.open).toEqual({ asked: 0, unasked: 0, background: 0 });
    });

    test('an empty post and a full queue are refused at once, but no backlog turns another tenant or a person away', async () => {
      const { queue, release } = await busy();
      const add = (count: number, tenant: string) =>
        Array.from({ length: count }, (_, i) => queue.titles(job(`${tenant}${i}`, tenant), 'unasked'));
      const backlog = add(MAX_OPEN_A_TENANT, 'a');
      await expect(queue.titles(job('more', 'a'), 'unasked')).rejects.toThrow(BusyError);
      backlog.push(...add(MAX_OPEN - MAX_OPEN_A_TENANT, 'b'));
      await expect(queue.titles(job('more', 'c'), 'unasked')).rejects.toThrow(BusyError);
      await expect(queue.titles(job(' '), 'asked')).rejects.toThrow(InputError);
      await Promise.all([...backlog, queue.titles(job('person', 'a'), 'asked'), release(MAX_OPEN + 1)]);
    });

    test.each(['poison', 'glue'])(
      'a worker that is stopped by %s is replaced, and the post is set aside',
      async (post) => {
        const { queue, state } = await start({ timeoutMs: post === 'glue' ? 300 : 60_000 });
        await expect(queue.titles(job(post), 'asked')).rejects.toThrow(SetAsideError);
        await expect(queue.titles(job(post), 'asked')).rejects.toThrow(SetAsideError);
        expect(await queue.titles(job('next'), 'asked')).toEqual([{ text: 'next' }]);
        expect(state.workers).toBe(4);
        await eventually(() => expect(queue.ready).toBe(true));
        await queue.close();
        await expect(queue.titles(job('late'), 'asked')).rejects.toThrow(/closed|abort/);
      },
    );

    test('a job whose caller has left costs nothing, unless another caller wants the same', async () => {
      const { queue, done } = await start();
      const gone = AbortSignal.abort();
      await Promise.allSettled([
        queue.titles(job('a'), 'asked', gone),
        queue.titles(job('b'), 'asked', gone),
        queue.titles(job('b'), 'asked'),
      ]);
      expect(done).toEqual(['b']);
    });
  },
);

test('on a device that batches, waiting posts share a run, and one that kills it fails alone', async () => {
  const { queue, done } = echoQueue({ batch: 3 });
  const posts = ['a', 'b', 'c', 'd', 'poison'];
  const answers = await Promise.allSettled([
    ...posts.map((post) => queue.titles(job(post), 'asked')),
    queue.titles(job('e'), 'unasked'),
  ]);
  expect(done).toEqual(['a+b+c', 'd', 'e']);
  expect(answers.map(({ value }) => value?.[0].text)).toEqual(['a', 'b', 'c', 'd', undefined, 'e']);
});

test('a worker that cannot load is tried again only for the next job', async () => {
  const { queue, state } = echoQueue({ failedStarts: 1 });
  await expect(queue.started).rejects.toThrow('no model');
  await tick();
  expect([state.workers, queue.ready]).toEqual([1, false]);
  expect(await queue.titles(job('a'), 'asked')).toEqual([{ text: 'a' }]);
});

describe.runIf(WITH_REDIS)('Redis', () => {
  test.each([
    ['flushed', ({ redis }) => redis.flushall()],
    ['killed', ({ server }) => server.kill().then(() => server.start())],
  ])('may be %s without a job being lost, and holds no text afterwards', async (_, harm) => {
    const made = await overRedis();
    const { queue, state, redis, arrived } = made;
    let letGo: () => void;
    state.held = new Promise((resolve) => (letGo = resolve));
    const posts = ['hold', 'zebrafish'];
    const answers = Promise.all(posts.map((post) => queue.titles(job(post), 'asked')));
    await arrived(2);
    await harm(made);
    letGo();
    expect(await answers).toEqual(posts.map((text) => [{ text }]));
    await arrived(0);
    await redis.config('SET', 'rdbcompression', 'no');
    const dumps = await Promise.all((await redis.keys('*')).map((key) => redis.dumpBuffer(key)));
    expect(dumps.length).toBeGreaterThan(0);
    expect(dumps.join()).not.toContain('zebrafish');
  });

  test("a worker with another embedder than the index's is refused", async () => {
    const { queue, redis, working } = await overRedis();
    await eventually(() => expect(queue.ready).toBe(true));
    await queue.close();
    await redis.set(EMBEDDER_KEY, 'another');
    await expect(working).rejects.toThrow('The index is embedded with another');
  });
});
