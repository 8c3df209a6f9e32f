import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LocalQueue, MAX_WAITING } from '../../src/inference/local-queue.ts';
import { BusyError } from '../../src/inference/queue.ts';
import { InputError } from '../../src/post/content.ts';

const job = (prose: string) => ({ content: { prose, code: [] }, kind: 'question', count: 1 });

/** A queue whose workers echo their input, note the order of their work, and die of the post "poison". */
function echoQueue(batch = 1, failedStarts = 0) {
  const done: string[] = [];
  let workers = 0;
  const queue = new LocalQueue(() => {
    let stop: () => void;
    const ended = new Promise<void>((resolve) => (stop = resolve));
    async function run(work) {
      await tick();
      const texts = work.texts ?? work.jobs.map(({ content }) => content.prose);
      if (texts.includes('poison')) {
        stop();
        throw new Error('stopped');
      }
      done.push(texts.join('+'));
      return texts.map((text) => (work.texts ? text : [{ text }]));
    }
    const started =
      ++workers > failedStarts
        ? Promise.resolve({ device: 'cpu', batch })
        : Promise.reject(new Error('no model'));
    return { started, ended, run, stop };
  });
  return { queue, done, workers: () => workers };
}

test('under a backlog, posts that nobody waits for yield, even in the middle of a long embedding', async () => {
  const { queue, done } = echoQueue();
  const texts = [...'abcdefghij'];
  const [vectors] = await Promise.all([
    queue.embed(texts, 'background'),
    queue.titles(job('old'), 'background'),
    queue.titles(job('new'), 'unasked'),
    queue.titles(job('first'), 'asked'),
    queue.titles(job('second'), 'asked'),
  ]);
  expect(done).toEqual(['a+b+c+d+e+f+g+h', 'first', 'second', 'new', 'old', 'i+j']);
  expect(vectors).toEqual(texts);
});

test('on a device that batches, waiting posts share a run and each gets its own titles', async () => {
  const { queue, done } = echoQueue(3);
  const posts = [...'abcd'];
  const answers = await Promise.all([
    ...posts.map((post) => queue.titles(job(post), 'asked')),
    queue.titles(job('e'), 'unasked'),
  ]);
  expect(done).toEqual(['a+b+c', 'd', 'e']);
  expect(answers).toEqual([...posts, 'e'].map((text) => [{ text }]));
});

test('a worker that dies fails only its own job, and is replaced', async () => {
  const { queue, workers } = echoQueue();
  const results = await Promise.allSettled(
    ['poison', 'next'].map((post) => queue.titles(job(post), 'asked')),
  );
  expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual([
    'stopped',
    [{ text: 'next' }],
  ]);
  expect([workers(), queue.ready]).toEqual([2, true]);
  await queue.close();
  await expect(queue.titles(job('late'), 'asked')).rejects.toThrow('closed');
  expect(workers()).toBe(2);
});

test('a worker that cannot load is tried again only for the next job', async () => {
  const { queue, workers } = echoQueue(1, 1);
  await expect(queue.started).rejects.toThrow('no model');
  await tick();
  expect([workers(), queue.ready]).toEqual([1, false]);
  expect(await queue.titles(job('a'), 'asked')).toEqual([{ text: 'a' }]);
});

test('an empty post and a full queue are refused at once, but a backlog turns no person away', async () => {
  const { queue, done } = echoQueue();
  const backlog = Array.from({ length: MAX_WAITING + 1 }, () => queue.titles(job('old'), 'background'));
  await expect(queue.titles(job('one more'), 'background')).rejects.toThrow(BusyError);
  await expect(queue.titles(job(' '), 'asked')).rejects.toThrow(InputError);
  await queue.titles(job('person'), 'asked');
  expect(done).toEqual(['old', 'person']);
  await Promise.all(backlog);
});

test('a job whose caller has left costs nothing, alone or in a batch', async () => {
  const { queue, done } = echoQueue(2);
  const gone = AbortSignal.abort();
  await Promise.allSettled(
    [gone, undefined, gone, undefined].map((left, i) => queue.titles(job(`${i}`), 'asked', left)),
  );
  expect(done).toEqual(['1+3']);
});
