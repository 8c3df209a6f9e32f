/** The worker process: loads the models, then does one piece of Work at a time. It holds no other state. */
import { batchSize } from '../model/devices.ts';
import type { Cache } from '../model/hub.ts';
import { Models } from './models.ts';
import type { Result, Work, WorkerInfo, WorkerMessage, WorkerSettings } from './protocol.ts';

const send = (message: WorkerMessage) => process.connected && process.send!(message);

async function answer(task: Promise<WorkerInfo | Result>): Promise<void> {
  try {
    send({ type: 'done', result: await task });
  } catch (error) {
    send({ type: 'failed', message: (error as Error).message });
  }
}

async function perform(models: Models, work: Work): Promise<Result> {
  if (work.type === 'summaries') return [await models.summaries(work.job)];
  return work.type === 'embed' ? models.embed(work.texts) : models.titles(work.jobs);
}

async function start(settings: WorkerSettings): Promise<WorkerInfo> {
  const cache: Cache = {
    folder: settings.cacheFolder,
    onProgress: (progress) => send({ type: 'progress', progress }),
  };
  const models = new Models(settings, cache);
  const model = await models.titleModel();
  await models.embedder();
  process.on('message', (work: Work) => answer(perform(models, work)));
  return { device: model.device, batch: batchSize(model.device, settings.samples) };
}

// Ctrl-C and systemd signal the whole group, but the parent may still have work to finish.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
// Not exit(), which aborts if another thread is in the runtime.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
await answer(start(JSON.parse(process.argv[2]!)));
