import { Tensor } from 'onnxruntime-node';

/** The scores are divided by `temperature`; the nucleus is then the fewest tokens with probability `topP`. */
export interface NucleusShape {
  topP: number;
  temperature: number;
}

export function nucleusInputs({ topP, temperature }: NucleusShape): Record<string, Tensor> {
  const scalar = (value: number) => new Tensor(Float32Array.of(value), []);
  return { top_p: scalar(topP), sharpness: scalar(1 / temperature) };
}
