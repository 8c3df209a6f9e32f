import type { Variant } from './variant.ts';

export interface DeviceTraits {
  variant: Variant;
  /** What to do when it is missing. */
  needs: string;
}

const gpu = (cache: Variant['cache'], needs: string): DeviceTraits => ({
  variant: { precision: 'fp32', batched: true, cache },
  needs,
});

export const DEVICES = {
  cpu: {
    variant: { precision: 'int8', batched: false, cache: 'host' },
    needs: 'reinstall the package on a platform that onnxruntime-node supports',
  },
  // The runtime brings every CUDA output back to the host, so the cache can only stay there within one run.
  cuda: gpu(
    'loop',
    'on Linux x64, install CUDA 13 and cuDNN 9, then run "node node_modules/onnxruntime-node/script/install.js"',
  ),
  webgpu: gpu('device', 'install a GPU driver with Vulkan, Direct3D 12 or Metal'),
  coreml: gpu('host', 'it needs macOS on Apple silicon'),
  dml: gpu('host', 'it needs Windows with a DirectX 12 GPU'),
} satisfies Record<string, DeviceTraits>;

export type Device = keyof typeof DEVICES;

/** WebGPU is not here: it also "works" on software drivers and small integrated GPUs, far slower than the CPU path. */
export const AUTO_DEVICES: Device[] = ['cuda', 'cpu'];

const MAX_BATCH = 4;
/** So many rows of logits stay under the 128 MiB that every WebGPU device can bind. */
const MAX_ROWS = 1000;

/** How many waiting posts share a run. */
export function batchSize(device: Device, samples: number): number {
  return DEVICES[device].variant.batched
    ? Math.max(1, Math.min(MAX_BATCH, Math.floor(MAX_ROWS / samples)))
    : 1;
}
