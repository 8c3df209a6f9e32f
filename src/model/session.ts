import { env, InferenceSession, Tensor } from 'onnxruntime-node';
import type { Device } from './devices.ts';
import { MASKED } from './tensor-names.ts';

export interface Runtime {
  device: Device;
  threads: number;
}

interface SessionUse {
  /** It keeps its scratch memory, and its threads spinning, between runs. Other sessions leave both to it. */
  runsInBursts?: boolean;
  /** Only its scratch memory, which is small. Asking the system for it anew would double a run's time. */
  keepsScratch?: boolean;
  /** Outputs that stay in the device's buffers. */
  deviceOutputs?: string[];
}

const FATAL = 4;

export function openSession(
  graph: string | Uint8Array,
  { device, threads }: Runtime,
  { runsInBursts = false, keepsScratch = runsInBursts, deviceOutputs = [] }: SessionUse = {},
): Promise<InferenceSession> {
  // Failures reach us as exceptions; the runtime would also print each device that `auto` does not find.
  env.logLevel = 'fatal';
  return InferenceSession.create(graph as string, {
    executionProviders: [device],
    intraOpNumThreads: threads,
    graphOptimizationLevel: 'extended',
    // Shapes change with every step.
    enableMemPattern: false,
    enableCpuMemArena: keepsScratch,
    logSeverityLevel: FATAL,
    ...(deviceOutputs.length > 0 && {
      preferredOutputLocation: Object.fromEntries(deviceOutputs.map((name) => [name, 'gpu-buffer'])),
    }),
    // Softmax gives numbers so small that CPUs would take a slow path for them.
    extra: { session: { set_denormal_as_zero: '1', force_spinning_stop: runsInBursts ? '0' : '1' } },
  });
}

/** `ids` [posts, length], padded to the longest, and `padding`, which keeps attention off the filler. */
export function postTensors(posts: number[][]): { ids: Tensor; padding: Tensor } {
  const length = Math.max(...posts.map((post) => post.length));
  const ids = new Int32Array(posts.length * length);
  const padding = new Float32Array(ids.length).fill(MASKED);
  for (const [i, post] of posts.entries()) {
    ids.set(post, i * length);
    padding.fill(0, i * length, i * length + post.length);
  }
  return {
    ids: new Tensor(ids, [posts.length, length]),
    padding: new Tensor(padding, [posts.length, 1, 1, length]),
  };
}
