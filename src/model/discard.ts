import { MessageChannel } from 'node:worker_threads';
import type { Tensor } from 'onnxruntime-node';

/** Whatever is transferred to it is freed. Node 20 has no other way to free an ArrayBuffer. */
const { port1: closedPort } = new MessageChannel();
closedPort.close();

/** Frees tensors now. Left to the collector, each thread's would pile up to 100 MB and cost it full collections. */
export function discard(tensors: Tensor[]): void {
  const buffers = tensors.flatMap((tensor) =>
    tensor.location === 'cpu' ? ((tensor.data as Float32Array).buffer as ArrayBuffer) : [],
  );
  closedPort.postMessage(null, buffers);
  for (const tensor of tensors) tensor.dispose();
}
