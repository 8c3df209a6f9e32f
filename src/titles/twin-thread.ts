/** The thread behind Twin. */
import { parentPort, workerData } from 'node:worker_threads';
import { Tensor } from 'onnxruntime-node';
import { seededRandom } from '../decoding/random.ts';
import { Decoder } from '../model/decoder.ts';
import { growTrees } from './trees.ts';
import type { TwinJob, TwinSetup } from './twin.ts';

const { graphs, runtime }: TwinSetup = workerData;
const decoder = await Decoder.open(graphs, runtime);

parentPort!.on('message', async ({ memory, seeds, options }: TwinJob) => {
  const tensors = Object.fromEntries(memory.map(({ name, data, dims }) => [name, new Tensor(data, dims)]));
  const samples = decoder.decode(tensors, (stepper) => growTrees(stepper, seeds.map(seededRandom), options));
  parentPort!.postMessage(await samples.catch((error: Error) => error));
});
parentPort!.postMessage([]);
