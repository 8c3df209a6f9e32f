import proto, { type onnx as Onnx } from 'onnx-proto';
import type { Stored } from './weight-file.ts';

const { onnx } = proto;
const { AttributeType } = onnx.AttributeProto;

/** The name of a tensor in a graph. */
export type Value = string;

const TYPES = { float32: 1, int8: 3, int32: 6, int64: 7, bool: 9 };
export type DataType = keyof typeof TYPES;

/** A plain number is an integer attribute. */
type Attribute = number | number[] | { float: number } | Graph;

/** Collects ONNX nodes. An operator of ONNX Runtime's own is written "ms.Name". */
export class Graph {
  readonly #nodes: Onnx.INodeProto[] = [];
  readonly #inputs: Onnx.IValueInfoProto[] = [];
  readonly #outputs: Onnx.IValueInfoProto[] = [];
  readonly #constants: Onnx.ITensorProto[] = [];
  readonly #outputNames = new Map<Value, string>();
  /** A loop's body keeps its constants in the outermost graph, which also hands out the names. */
  readonly #root: Graph;
  #names = 0;

  constructor(outer?: Graph) {
    this.#root = outer ? outer.#root : this;
  }

  input(name: string, type: DataType, shape: (number | string)[]): Value {
    const dim = shape.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
    this.#inputs.push({ name, type: { tensorType: { elemType: TYPES[type], shape: { dim } } } });
    return name;
  }

  output(name: string, value: Value, type: DataType = 'float32'): void {
    // Naming the value itself saves the copy that Identity makes; only a second name needs one.
    if (this.#outputNames.has(value))
      this.#nodes.push({ opType: 'Identity', input: [value], output: [name] });
    else this.#outputNames.set(value, name);
    this.#outputs.push({ name, type: { tensorType: { elemType: TYPES[type] } } });
  }

  op(type: string, inputs: Value[], attributes: Record<string, Attribute> = {}): Value {
    return this.opWithOutputs(1, type, inputs, attributes)[0]!;
  }

  opWithOutputs(
    count: number,
    type: string,
    inputs: Value[],
    attributes: Record<string, Attribute> = {},
  ): Value[] {
    const output = Array.from({ length: count }, () => this.#name(type));
    this.#nodes.push({
      opType: type.replace('ms.', ''),
      domain: type.startsWith('ms.') ? 'com.microsoft' : '',
      input: inputs,
      output,
      attribute: Object.entries(attributes).map(([name, value]) => ({ name, ...Graph.#attribute(value) })),
    });
    return output;
  }

  reshape(value: Value, shape: number[]): Value {
    return this.op('Reshape', [value, this.ints(shape)]);
  }

  transpose(value: Value, perm: number[]): Value {
    return this.op('Transpose', [value], { perm });
  }

  cast(value: Value, type: DataType): Value {
    return this.op('Cast', [value], { to: TYPES[type] });
  }

  /** The length of one axis, as a scalar. */
  length(value: Value, axis: number): Value {
    return this.op('Gather', [this.op('Shape', [value]), this.ints(axis)]);
  }

  /** An int64 scalar or vector, as shapes and axes are. */
  ints(values: number | number[]): Value {
    return this.constant(
      'int64',
      typeof values === 'number' ? [] : [values.length],
      BigInt64Array.from([values].flat(), BigInt),
    );
  }

  float(value: number): Value {
    return this.constant('float32', [], Float32Array.of(value));
  }

  constant(type: DataType, dims: number[], data: NodeJS.TypedArray): Value {
    return this.#addConstant({
      dims,
      dataType: TYPES[type],
      rawData: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    });
  }

  weight(type: DataType, dims: number[], stored: Stored): Value {
    const externalData = Object.entries(stored).map(([key, value]) => ({ key, value: String(value) }));
    return this.#addConstant({
      dims,
      dataType: TYPES[type],
      dataLocation: onnx.TensorProto.DataLocation.EXTERNAL,
      externalData,
    });
  }

  encode(): Uint8Array {
    const opsetImport = [
      { domain: '', version: 18 },
      { domain: 'com.microsoft', version: 1 },
    ];
    return onnx.ModelProto.encode({ irVersion: 8, opsetImport, graph: this.#proto() }).finish();
  }

  #addConstant(tensor: Onnx.ITensorProto): Value {
    const name = this.#name('constant');
    this.#root.#constants.push({ name, ...tensor });
    return name;
  }

  #name(hint: string): string {
    return `${hint}_${this.#root.#names++}`;
  }

  #proto(): Onnx.IGraphProto {
    const rename = (values?: Value[] | null) => values?.map((value) => this.#outputNames.get(value) ?? value);
    return {
      name: 'graph',
      node: this.#nodes.map((node) => ({ ...node, input: rename(node.input), output: rename(node.output) })),
      input: this.#inputs,
      output: this.#outputs,
      initializer: this.#constants,
    };
  }

  static #attribute(value: Attribute): Onnx.IAttributeProto {
    if (typeof value === 'number') return { type: AttributeType.INT, i: value };
    if (Array.isArray(value)) return { type: AttributeType.INTS, ints: value };
    if (value instanceof Graph) return { type: AttributeType.GRAPH, g: value.#proto() };
    return { type: AttributeType.FLOAT, f: value.float };
  }
}
