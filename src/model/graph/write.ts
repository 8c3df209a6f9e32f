import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ModelSource } from '../source.ts';
import { EMBEDDINGS_FILE } from '../tensor-names.ts';
import type { Variant } from '../variant.ts';
import { EMBEDDINGS, Weights } from '../weights.ts';
import { Graph } from './builder.ts';
import { Layers } from './layers.ts';
import { loopGraph } from './loop-graph.ts';
import { encoderGraph, stepGraph } from './step-graphs.ts';
import { WeightFile } from './weight-file.ts';

export async function writeGraphs(source: ModelSource, variant: Variant, folder: string): Promise<void> {
  await mkdir(folder);
  const file = new WeightFile(join(folder, 'weights.bin'));
  try {
    const layers = new Layers(source.config, new Weights(source), file, variant.precision);
    const graphs =
      variant.cache === 'loop'
        ? { loop: loopGraph(layers) }
        : { encoder: encoderGraph(layers, variant), step: stepGraph(layers, variant) };
    for (const [name, graph] of Object.entries(graphs))
      await writeFile(join(folder, `${name}.onnx`), graph.encode());
    if (variant.cache !== 'loop')
      await writeFile(join(folder, EMBEDDINGS_FILE), layers.weights.read(EMBEDDINGS).data);
  } finally {
    file.close();
  }
}

/** The smallest graph there is, to learn whether a device works before building gigabytes for it. */
export async function writeProbe(path: string): Promise<void> {
  const g = new Graph();
  g.output('y', g.op('Relu', [g.input('x', 'float32', [1])]));
  await writeFile(path, g.encode());
}
