import type { T5Config } from '../config.ts';
import type { Tensor } from '../safetensors.ts';
import type { Precision } from '../variant.ts';
import { EMBEDDINGS, OUTPUT_LAYER, type Weights } from '../weights.ts';
import type { Graph, Value } from './builder.ts';
import { multiplyByRow } from './by-row.ts';
import { balance, center, quantized, transposed } from './matrix.ts';
import type { WeightFile } from './weight-file.ts';

/** The parts of T5 that hold weights. Activations are [posts, rows, width]. */
export class Layers {
  constructor(
    readonly config: T5Config,
    readonly weights: Weights,
    private readonly file: WeightFile,
    private readonly precision: Precision,
  ) {}

  /** [vocabulary, width] */
  embeddings(g: Graph): Value {
    const { shape, data } = this.weights.read(EMBEDDINGS);
    return g.weight('float32', shape, this.file.append(data));
  }

  /** Normalises `x` with the weights `norm`, and multiplies the result by each of `matrices`. */
  normAndProject(g: Graph, x: Value, norm: string, matrices: string[], precision = this.precision): Value[] {
    const read = (name: string) => this.weights.read(`${name}.weight`);
    return this.#normAndMultiply(g, x, read(norm).data, matrices.map(read), precision);
  }

  /** Adds the product of `hidden` and `matrix` to the residual stream `x`. */
  addProjected(g: Graph, x: Value, hidden: Value, matrix: string): Value {
    return g.op('Add', [x, this.#multiply(g, hidden, this.weights.read(`${matrix}.weight`))]);
  }

  feedForward(g: Graph, x: Value, layer: string): Value {
    const dense = `${layer}.DenseReluDense`;
    const names = this.config.gated ? [`${dense}.wi_0`, `${dense}.wi_1`] : [`${dense}.wi`];
    // In the encoder these alone would cause four fifths of int8's error, and they run only once a post.
    const precision = layer.startsWith('encoder') ? 'fp32' : this.precision;
    const [first, second] = this.normAndProject(g, x, `${layer}.layer_norm`, names, precision);
    const hidden = second ? g.op('Mul', [g.op('ms.FastGelu', [first!]), second]) : g.op('Relu', [first!]);
    if (this.precision === 'fp32') return this.addProjected(g, x, hidden, `${dense}.wo`);
    const matrix = this.weights.read(`${dense}.wo.weight`);
    return g.op('Add', [x, multiplyByRow(g, hidden, (rows) => this.#multiply(g, rows, matrix))]);
  }

  /** In 8 bits, each row of logits is off by a constant. */
  logits(g: Graph, x: Value): Value {
    const gain = this.weights
      .read('decoder.final_layer_norm.weight')
      .data.map((w) => w * this.config.outputScale);
    const matrix = this.weights.read(OUTPUT_LAYER);
    if (this.precision === 'int8') center(matrix);
    return this.#normAndMultiply(g, x, gain, [matrix])[0]!;
  }

  #normAndMultiply(
    g: Graph,
    x: Value,
    gain: Float32Array,
    matrices: Tensor[],
    precision = this.precision,
  ): Value[] {
    if (precision === 'int8') balance(gain, matrices);
    const normal = g.op('SimplifiedLayerNormalization', [x, g.constant('float32', [gain.length], gain)], {
      epsilon: { float: this.config.epsilon },
    });
    return matrices.map((matrix) => this.#multiply(g, normal, matrix, precision));
  }

  #multiply(g: Graph, x: Value, matrix: Tensor, precision = this.precision): Value {
    const dims = matrix.shape.toReversed();
    if (precision === 'fp32')
      return g.op('MatMul', [x, g.weight('float32', dims, this.file.append(transposed(matrix)))]);
    const { values, scales } = quantized(matrix);
    const weight = g.weight('int8', dims, this.file.append(values));
    return g.op('ms.DynamicQuantizeMatMul', [x, weight, g.constant('float32', [scales.length], scales)]);
  }
}
