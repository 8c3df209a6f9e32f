/** Prepares weights, [outputs, inputs] as PyTorch keeps them, for the runtime, which wants [inputs, outputs]. */
import type { Tensor } from '../safetensors.ts';

export function transposed({ shape, data }: Tensor): Float32Array {
  const [outputs, inputs] = shape as [number, number];
  const result = new Float32Array(data.length);
  for (let o = 0; o < outputs; o++) {
    for (let i = 0; i < inputs; i++) result[i * outputs + o] = data[o * inputs + i]!;
  }
  return result;
}

/**
 * Rounds to 8 bits with one scale per output. CPUs without VNNI add each two neighbouring products in
 * 16 bits and saturate, so the scale keeps 255 times the sum of each such pair within range. Every CPU
 * then computes the same, and most weights keep more than the usual seven bits.
 */
export function quantized({ shape, data }: Tensor): { values: Int8Array; scales: Float32Array } {
  const [outputs, inputs] = shape as [number, number];
  const values = new Int8Array(data.length);
  const scales = new Float32Array(outputs);
  for (let o = 0; o < outputs; o++) {
    const row = data.subarray(o * inputs, (o + 1) * inputs);
    let reach = 0;
    for (let i = 0; i < inputs; i += 2) {
      const [a, b] = [row[i]!, row[i + 1] ?? 0];
      reach = Math.max(reach, Math.abs(a), Math.abs(b), Math.abs(a + b));
    }
    // Rounding can take a pair to 128, which still fits.
    const scale = reach / 127 || 1;
    scales[o] = scale;
    for (let i = 0; i < inputs; i++) values[i * outputs + o] = Math.round(row[i]! / scale);
  }
  return { values, scales };
}

/**
 * Gives all inputs of `matrices` weights of the same size and moves the difference into `gain`, the
 * norm before them. T5 has a few huge activations that meet tiny weights; this shrinks them, so that
 * they do not use up the 8-bit range.
 */
export function balance(gain: Float32Array, matrices: Tensor[]): void {
  const inputs = gain.length;
  const squares = new Float64Array(inputs);
  for (const { data } of matrices) forEachInput(data, inputs, (at, i) => (squares[i]! += data[at]! ** 2));
  const sizes = squares.map((sum) => Math.sqrt(sum) || 1);
  for (let i = 0; i < inputs; i++) gain[i]! *= sizes[i]!;
  for (const { data } of matrices) forEachInput(data, inputs, (at, i) => (data[at]! /= sizes[i]!));
}

/** Takes out what all outputs share. Softmax ignores it, and it would use up the 8-bit range. */
export function center({ shape, data }: Tensor): void {
  const [outputs, inputs] = shape as [number, number];
  const means = new Float64Array(inputs);
  forEachInput(data, inputs, (at, i) => (means[i]! += data[at]! / outputs));
  forEachInput(data, inputs, (at, i) => (data[at]! -= means[i]!));
}

function forEachInput(data: Float32Array, inputs: number, visit: (at: number, input: number) => void): void {
  for (let row = 0; row < data.length; row += inputs) {
    for (let i = 0; i < inputs; i++) visit(row + i, i);
  }
}
