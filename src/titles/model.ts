import type { T5Config } from '../model/config.ts';
import { DEVICES, type Device } from '../model/devices.ts';
import { type Engine, findDevice, openEngine } from '../model/engine.ts';
import { cachedGraphs } from '../model/graph-cache.ts';
import type { Cache } from '../model/hub.ts';
import { findModel } from '../model/source.ts';
import { Tokenizer } from '../model/tokenizer.ts';
import type { Precision } from '../model/variant.ts';
import { Twin } from './twin.ts';

export interface ModelOptions {
  /** A folder or a hub name. */
  model: string;
  device: Device | 'auto';
  /** On the CPU; other devices always use fp32. */
  precision: Precision;
  threads: number;
}

export interface Model {
  config: T5Config;
  tokenizer: Tokenizer;
  inputTokens: number;
  languages: string[] | undefined;
  engine: Engine;
  twin?: Twin | undefined;
  device: Device;
}

export async function loadModel(options: ModelOptions, cache: Cache): Promise<Model> {
  const { threads, precision } = options;
  const device = await findDevice(options.device, cache);
  const source = await findModel(options.model, cache);
  const { config, inputTokens, languages } = source;
  const { variant } = DEVICES[device];
  const graphs = await cachedGraphs(source, device === 'cpu' ? { ...variant, precision } : variant, cache);

  // The two decoders get equal work, so an odd thread serves only the encoder.
  const half = device === 'cpu' ? threads >> 1 : 0;
  const [twin, engine, tokenizer] = await Promise.all([
    half > 0 ? Twin.start({ graphs, runtime: { device, threads: half } }) : undefined,
    openEngine(graphs, { device, threads }, half || threads),
    new Tokenizer(source.tokenizerJson, config.endToken),
  ]);
  return { config, tokenizer, inputTokens, languages, engine, twin, device };
}

export async function closeModel({ engine, twin }: Model): Promise<void> {
  await twin?.close();
  await engine.close();
}
