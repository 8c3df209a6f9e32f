import { AUTO_DEVICES, DEVICES, type Device } from './devices.ts';
import { type Graphs, probeGraph } from './graph-cache.ts';
import type { Cache } from './hub.ts';
import { LoopEngine } from './loop-engine.ts';
import { openSession, type Runtime } from './session.ts';
import { StepEngine } from './step-engine.ts';

export type Engine = StepEngine | LoopEngine;

export function openEngine(graphs: Graphs, runtime: Runtime, decoderThreads?: number): Promise<Engine> {
  return graphs.variant.cache === 'loop'
    ? LoopEngine.open(graphs.folder, runtime)
    : StepEngine.open(graphs, runtime, decoderThreads);
}

export async function findDevice(wanted: Device | 'auto', cache: Cache): Promise<Device> {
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
