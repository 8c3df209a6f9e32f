/** The worker process: loads the models, then does one piece of Work at a time. It holds no other state. */
import { batchSize } from '../model/devices.ts';
import { loadEmbedder } from '../model/embedder.ts';
import type { Cache } from '../model/hub.ts';
import { loadModel } from '../titles/model.ts';
import { suggestTitles } from '../titles/suggest.ts';
import type { Results, Work, WorkerInfo, WorkerMessage, WorkerSettings } from './protocol.ts';

const send = (message: WorkerMessage) => process.connected && process.send!(message);

async function answer(task: Promise<WorkerInfo | Results[keyof Results]>): Promise<void> {
  try {
    send({ type: 'done', result: await task });
  } catch (error) {
    send({ type: 'failed', message: (error as Error).message });
  }
}

async function start(settings: WorkerSettings): Promise<WorkerInfo> {
  const cache: Cache = {
    folder: settings.cacheFolder,
    onProgress: (progress) => send({ type: 'progress', progress }),
  };
  const model = await loadModel(settings, cache);
  const embedder = await loadEmbedder(settings.threads, cache);

  async function perform(work: Work): Promise<Results[keyof Results]> {
    if (work.type === 'embed') return embedder.embed(work.texts);
    const suggestions = await suggestTitles(model, work.jobs, settings);
    return suggestions.map(({ titles, declined }) => ({
      titles: titles.map(({ text }) => ({ text })),
      declined,
    }));
  }
  process.on('message', (work: Work) => answer(perform(work)));
  return { device: model.device, batch: batchSize(model.device, settings.samples) };
}

// Ctrl-C and systemd signal the whole group, but the parent may still have work to finish.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
// Not exit(), which aborts if another thread is in the runtime.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
await answer(start(JSON.parse(process.argv[2]!)));
