/** ToPNN as two ONNX graphs. models/training/topnn.py is the same network. */
import { Graph, type Value } from '../../model/graph/builder.ts';
import type { Safetensors } from '../../model/safetensors.ts';

/** `code` [length] and `topics` [length] to each one's states [length, width], and `state` [1, 2 * width]. */
export function encoderGraph(weights: Safetensors): Uint8Array {
  const net = new Layers(weights);
  const { graph } = net;
  const last = net.encoders.map((name) => {
    const ids = graph.input(name, 'int32', [`${name}_length`]);
    const embedded = graph.op('Gather', [net.weight(`encoders.${name}.embed.weight`), ids]);
    const [states, end] = net.gru(
      `encoders.${name}.gru`,
      '_l0',
      graph.op('Unsqueeze', [embedded, graph.ints([1])]),
    );
    graph.output(`${name}_states`, graph.reshape(states!, [-1, net.width]));
    return graph.reshape(end!, [1, net.width]);
  });
  const noTopics = () => graph.constant('float32', [1, net.width], new Float32Array(net.width));
  graph.output('state', graph.op('Concat', [last[0]!, last[1] ?? noTopics()], { axis: 1 }));
  return graph.encode();
}

/**
 * One step for many nodes. Node i follows row `parents[i]` of `state` with `words[i]`. Its next word's probability is
 * split into `generated` [nodes, summary words] and `copied` [nodes, code length].
 */
export function stepGraph(weights: Safetensors): Uint8Array {
  const net = new Layers(weights);
  const { graph, width } = net;
  const join = (parts: Value[]) => graph.op('Concat', parts, { axis: 1 });
  const word = graph.op('Gather', [net.weight('embed.weight'), graph.input('words', 'int32', ['nodes'])]);
  const state = graph.op('Gather', [
    graph.input('state', 'float32', ['earlier', 2 * width]),
    graph.input('parents', 'int32', ['nodes']),
  ]);

  const queries = net.linear('query', join([word, state])); // [nodes, encoders * width]
  const attended = net.encoders.map((name, i) => {
    const states = graph.input(`${name}_states`, 'float32', [`${name}_length`, width]);
    const query = graph.op('Slice', [
      queries,
      ...[i * width, (i + 1) * width, 1].map((n) => graph.ints([n])),
    ]);
    const scores = graph.op('Gemm', [query, states], { transB: 1, alpha: { float: width ** -0.5 } });
    const attention = graph.op('Softmax', [scores]); // [nodes, length]
    return { attention, context: graph.op('MatMul', [attention, states]) };
  });
  const input = join([word, ...attended.map(({ context }) => context)]);
  const asSequence = (rows: Value) => graph.op('Unsqueeze', [rows, graph.ints([0])]);
  const next = graph.reshape(net.gru('cell', '', asSequence(input), asSequence(state))[1]!, [-1, 2 * width]);

  const generating = weights.has('switch.weight')
    ? graph.op('Sigmoid', [net.linear('switch', join([input, next]))])
    : graph.float(1);
  const copying = graph.op('Sub', [graph.float(1), generating]);
  graph.output('next_state', next);
  graph.output('generated', graph.op('Mul', [graph.op('Softmax', [net.linear('output', next)]), generating]));
  graph.output('copied', graph.op('Mul', [attended[0]!.attention, copying]));
  return graph.encode();
}

/** PyTorch's layers, by the names of their weights. */
class Layers {
  readonly graph = new Graph();
  readonly encoders: string[];
  readonly width: number;

  constructor(private readonly weights: Safetensors) {
    this.encoders = ['code', 'topics'].filter((name) => weights.has(`encoders.${name}.embed.weight`));
    this.width = weights.shape('cell.weight_hh')[1]! / 2;
  }

  weight(name: string): Value {
    const { shape, data } = this.weights.read(name);
    return this.graph.constant('float32', shape, data);
  }

  linear(name: string, rows: Value): Value {
    return this.graph.op('Gemm', [rows, this.weight(`${name}.weight`), this.weight(`${name}.bias`)], {
      transB: 1,
    });
  }

  /** `sequence` is [length, rows, inputs]. Returns all states, and the last. */
  gru(name: string, suffix: string, sequence: Value, first = ''): Value[] {
    const size = this.weights.shape(`${name}.weight_hh${suffix}`)[1]!;
    const gates = (shape: number[], ...parts: string[]) => {
      const bytes = parts.flatMap((part) => {
        const { data } = this.weights.read(`${name}.${part}${suffix}`);
        const third = data.byteLength / 3;
        // PyTorch has the reset gate first, and ONNX the update gate.
        return [1, 0, 2].map((gate) => new Uint8Array(data.buffer, gate * third, third));
      });
      return this.graph.constant('float32', [1, ...shape], Buffer.concat(bytes));
    };
    const [input, hidden] = ['weight_ih', 'weight_hh'].map((part) =>
      gates(this.weights.shape(`${name}.${part}${suffix}`), part),
    );
    const inputs = [sequence, input!, hidden!, gates([6 * size], 'bias_ih', 'bias_hh'), '', first];
    return this.graph.opWithOutputs(2, 'GRU', inputs, { hidden_size: size, linear_before_reset: 1 });
  }
}
