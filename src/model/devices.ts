import type { Variant } from './variant.ts';

export interface DeviceTraits {
  variant: Variant;
  /** How many waiting posts share a run. */
  batch: number;
  /** What to do when it is missing. */
  needs: string;
}

const gpu = (cache: Variant['cache'], batch: number, needs: string): DeviceTraits => ({
  variant: { precision: 'fp32', batched: true, cache },
  batch,
  needs,
});

export const DEVICES = {
  cpu: {
    variant: { precision: 'int8', batched: false, cache: 'host' },
    batch: 1,
    needs: 'reinstall the package on a platform that onnxruntime-node supports',
  },
  // The runtime brings every CUDA output back to the host, so the cache can only stay there within one run.
  cuda: gpu(
    'loop',
    4,
    'on Linux x64, install CUDA 13 and cuDNN 9, then run "node node_modules/onnxruntime-node/script/install.js"',
  ),
  // Four posts' logits stay under the 128 MiB that every WebGPU device can bind.
  webgpu: gpu('device', 4, 'install a GPU driver with Vulkan, Direct3D 12 or Metal'),
  coreml: gpu('host', 4, 'it needs macOS on Apple silicon'),
  dml: gpu('host', 4, 'it needs Windows with a DirectX 12 GPU'),
} satisfies Record<string, DeviceTraits>;

export type Device = keyof typeof DEVICES;

/** WebGPU is not here: it also "works" on software drivers and small integrated GPUs, far slower than the CPU path. */
export const AUTO_DEVICES: Device[] = ['cuda', 'cpu'];
