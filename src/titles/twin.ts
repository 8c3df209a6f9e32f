import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Sample } from '../decoding/prefix-tree.ts';
import type { Memory } from '../model/decoder.ts';
import type { Graphs } from '../model/graph-cache.ts';
import type { Runtime } from '../model/session.ts';
import type { TreeOptions } from './trees.ts';

export interface TwinSetup {
  graphs: Graphs;
  runtime: Runtime;
}

export interface TwinJob {
  memory: { name: string; data: Float32Array; dims: readonly number[] }[];
  /** One for each post. */
  seeds: number[];
  options: TreeOptions;
}

/**
 * A second decoder in a thread of its own, which draws half the samples. Two cores gain less on one
 * tree: a third of a step is operations too small to share, and the rest moves between their caches.
 */
export class Twin {
  private constructor(private readonly thread: Worker) {}

  static async start(setup: TwinSetup): Promise<Twin> {
    const thread = new Worker(new URL('./twin-thread.js', import.meta.url), {
      workerData: setup,
      // By default it would grow to 48 MB, for objects that last one step.
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    const twin = new Twin(thread);
    await twin.#answer();
    // Ends the process, which can be replaced; a request would wait for ever.
    thread.on('exit', () => {
      throw new Error("The second decoder's thread has stopped.");
    });
    return twin;
  }

  sample(memory: Memory, seeds: number[], options: TreeOptions): Promise<Sample[][]> {
    const tensors = Object.entries(memory).map(([name, { data, dims }]) => ({
      name,
      data: data as Float32Array,
      dims,
    }));
    this.thread.postMessage({ memory: tensors, seeds, options } satisfies TwinJob);
    return this.#answer();
  }

  async close(): Promise<void> {
    await this.thread.removeAllListeners('exit').terminate();
  }

  /** The thread keeps the process alive only while it is waited for. */
  async #answer(): Promise<Sample[][]> {
    this.thread.ref();
    const [answer] = await once(this.thread, 'message').finally(() => this.thread.unref());
    if (answer instanceof Error) throw answer;
    return answer;
  }
}
