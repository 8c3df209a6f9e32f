import { LocalQueue } from '../inference/local-queue.ts';
import { WorkerProcess } from '../inference/worker-process.ts';
import { log } from './log.ts';
import { modelSettingsFromEnv } from './model-options.ts';
import { progressCache } from './progress.ts';

/** The queue's `started` rejects if the first worker cannot load its models. */
export function startInference(): LocalQueue {
  const { folder, onProgress } = progressCache();
  const settings = { ...modelSettingsFromEnv(), cacheFolder: folder };
  return new LocalQueue(() => {
    const worker = new WorkerProcess(settings, onProgress);
    worker.started.then(
      ({ device }) => log.info({ device }, 'inference worker ready'),
      // Whoever waits for the worker reports it.
      () => {},
    );
    return worker;
  });
}
