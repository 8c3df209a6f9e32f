/** `suggest` from a cold process, beside the same request in a warm one and the runtime's own loading time. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { progressCache } from '../src/cli/progress.ts';
import { DEVICES } from '../src/model/devices.ts';
import { cachedGraphs } from '../src/model/graph-cache.ts';
import { findModel } from '../src/model/source.ts';
import { codeBlock, readMarkdown } from '../src/post/markdown.ts';
import { loadModel } from '../src/titles/model.ts';
import { suggestTitles } from '../src/titles/suggest.ts';
import { mean, seconds, setUp, spread } from './setup.ts';

const MAIN = fileURLToPath(new URL('../src/cli/main.js', import.meta.url));
const node = (...args: string[]) => promisify(execFile)(process.execPath, args);

const { posts, settings } = await setUp();
const model = await loadModel(settings, progressCache());
const source = await findModel(settings.model, progressCache());
const { folder } = await cachedGraphs(
  source,
  { ...DEVICES.cpu.variant, precision: settings.precision },
  progressCache(),
);
const loadOnly = `
  const started = performance.now();
  const { InferenceSession } = await import('onnxruntime-node');
  for (const path of ${JSON.stringify(['encoder.onnx', 'step.onnx'].map((file) => join(folder, file)))}) await InferenceSession.create(path);
  console.log((performance.now() - started) / 1000);`;

const times = { cold: [] as number[], warm: [] as number[], load: [] as number[] };
await suggestTitles(model, [{ ...posts[0]!, count: 3 }], settings);
for (const { content } of spread(posts, 10)) {
  const body = [content.prose, ...content.code.map(codeBlock)].join('');
  times.warm.push(
    await seconds(() =>
      suggestTitles(model, [{ content: readMarkdown(body), kind: 'question', count: 3 }], settings),
    ),
  );
  times.load.push(Number((await node('--input-type=module', '--eval', loadOnly)).stdout));
  times.cold.push(
    await seconds(() => {
      const running = node(MAIN, 'suggest', ...process.argv.slice(3));
      running.child.stdin!.end(body);
      return running;
    }),
  );
}
const [cold, warm, load] = Object.values(times).map(mean) as [number, number, number];
console.log(`cold ${cold.toFixed(2)} s, warm ${warm.toFixed(2)} s, the runtime's load ${load.toFixed(2)} s`);
console.log(`(cold - load) / warm = ${((cold - load) / warm).toFixed(2)}`);
