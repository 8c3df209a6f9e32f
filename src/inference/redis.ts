/** What `serve` and its workers agree on in Redis. */
import { Redis } from 'ioredis';
import type { Result } from './protocol.ts';
import type { Summaries, Titles } from './queue.ts';

export const PREFIX = 'titlesmith';
/** The embedder of the running `serve`. */
export const EMBEDDER_KEY = `${PREFIX}:embedder`;
/** Results are published and never stored, so that nothing of a post outlives its job. */
export const RESULTS = `${PREFIX}:results`;
export const BEAT_MS = 1000;
/** How long a sign of life holds. */
export const ALIVE_MS = 10 * BEAT_MS;

/** Each embedder has a queue of its own, so that no worker can ever make another's vectors. */
export const queueName = (embedder: string) => embedder.replace(/\W/g, '-');
export const readyKey = (embedder: string) => `${PREFIX}:ready:${queueName(embedder)}`;

export interface Outcome {
  id: string;
  /** A vector is in base64. */
  result?: (Titles | Summaries | string)[];
  error?: { name: string; message: string };
}

/** It reconnects for ever, and holds commands back meanwhile. */
export function connect(url: string, onError: (error: Error) => void): Redis {
  return new Redis(url, { maxRetriesPerRequest: null }).on('error', onError);
}

export function encode(result: Result): NonNullable<Outcome['result']> {
  return result.map((each) =>
    each instanceof Float32Array
      ? Buffer.from(each.buffer, each.byteOffset, each.byteLength).toString('base64')
      : each,
  );
}

export function decode(result: NonNullable<Outcome['result']>): Result {
  const toVector = (text: string) => new Float32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
  return result.map((each) => (typeof each === 'string' ? toVector(each) : each)) as Result;
}

/** Whether a worker is ready, without waiting for a Redis that is down. */
export async function hasWorker(url: string, embedder: string): Promise<boolean> {
  let cause: Error | undefined;
  const redis = new Redis(url, { retryStrategy: () => null, commandTimeout: 5000 }).on('error', (error) => {
    cause = error;
  });
  try {
    return (await redis.exists(readyKey(embedder))) > 0;
  } catch (error) {
    throw cause ?? error;
  } finally {
    redis.disconnect();
  }
}
