import { env } from 'onnxruntime-node';
import type { T5Config } from './config.ts';
import { AUTO_DEVICES, DEVICES, type Device } from './devices.ts';
import { graphFolder, probeGraph } from './graph-cache.ts';
import type { Cache } from './hub.ts';
import { LoopEngine } from './loop-engine.ts';
import { openSession, type Runtime } from './session.ts';
import { findModel, type ModelSource } from './source.ts';
import { StepEngine } from './step-engine.ts';
import { Tokenizer } from './tokenizer.ts';
import type { Precision, Variant } from './variant.ts';

// Failures reach us as exceptions.
env.logLevel = 'fatal';

export interface ModelOptions {
  /** A folder or a hub name. */
  model: string;
  device: Device | 'auto';
  /** On the CPU; other devices always use fp32. */
  precision: Precision;
  threads: number;
}

export type Engine = StepEngine | LoopEngine;

export interface Model {
  config: T5Config;
  tokenizer: Tokenizer;
  inputTokens: number;
  engine: Engine;
  device: Device;
  /** How many posts the engine should be given at once. */
  batch: number;
}

export async function loadModel(options: ModelOptions, cache: Cache): Promise<Model> {
  const { threads, precision } = options;
  const device = await findDevice(options, cache);
  const source = await findModel(options.model, cache);
  const { variant, batch } = DEVICES[device];
  const { config, inputTokens, tokenizerJson } = source;
  const engine = await openEngine(
    source,
    device === 'cpu' ? { ...variant, precision } : variant,
    { device, threads },
    cache,
  );
  return {
    config,
    tokenizer: new Tokenizer(tokenizerJson, config.endToken),
    inputTokens,
    engine,
    device,
    batch,
  };
}

export async function openEngine(
  source: ModelSource,
  variant: Variant,
  runtime: Runtime,
  cache: Cache,
): Promise<Engine> {
  const folder = await graphFolder(source, variant, cache);
  return variant.cache === 'loop'
    ? LoopEngine.open(folder, runtime)
    : StepEngine.open(folder, source.config, variant, runtime);
}

async function findDevice({ device: wanted }: ModelOptions, cache: Cache): Promise<Device> {
  const candidates = wanted === 'auto' ? AUTO_DEVICES : [wanted];
  for (const device of candidates) {
    if (device === 'cpu' || (await works(device, await probeGraph(cache)))) return device;
  }
  throw new Error(`The device ${wanted} is not available: ${DEVICES[candidates[0]!].needs}.`);
}

async function works(device: Device, probe: string): Promise<boolean> {
  try {
    await (await openSession(probe, { device, threads: 1 })).release();
    return true;
  } catch {
    return false;
  }
}
