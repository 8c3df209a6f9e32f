import type { Node } from 'web-tree-sitter';

/** Its parts have no comments in them. */
export interface Method {
  name: string;
  /** The name of the class that declares it. A lone method has none. */
  owner: string;
  line: number;
  /** Annotations too. */
  modifiers: string;
  signature: string;
  /** Empty if it is abstract. */
  body: string;
  /** The Javadoc comment above it, as written. */
  doc: string;
}

/** What a model reads of a method. */
export type MethodText = Omit<Method, 'line' | 'doc'>;

/** A top-level class with all that is nested in it, or the methods that stand outside any class. */
export interface JavaClass {
  name: string;
  /** Without comments. */
  code: string;
  methods: Method[];
}

export const METHODS = ['method_declaration', 'constructor_declaration', 'compact_constructor_declaration'];
const CLASSES = ['class', 'interface', 'enum', 'record', 'annotation_type'].map(
  (kind) => `${kind}_declaration`,
);
const COMMENTS = ['line_comment', 'block_comment'];

export const methodCode = ({ modifiers, signature, body }: MethodText) =>
  `${modifiers} ${signature} ${body || ';'}`.trimStart();

/** The classes that have methods. A method inside another is only a part of that one. */
export function classesIn(root: Node, source: string): JavaClass[] {
  const nodes = root.descendantsOfType([...METHODS, ...CLASSES, ...COMMENTS]);
  // Comments become spaces, so that every node keeps its place.
  let code = '';
  for (const { startIndex, endIndex } of nodes.filter(({ type }) => COMMENTS.includes(type)))
    code += source.slice(code.length, startIndex) + ' '.repeat(endIndex - startIndex);
  code += source.slice(code.length);
  const text = (from: number, to: number) => code.slice(from, to).replace(/\s+/g, ' ').trim();

  function method(node: Node, owner: string, before: Node | undefined): Method {
    const body = node.childForFieldName('body');
    const start = node.firstChild!.type === 'modifiers' ? node.firstChild!.endIndex : node.startIndex;
    const isDoc =
      before?.type === 'block_comment' &&
      before.text.startsWith('/**') &&
      !text(before.endIndex, node.startIndex);
    return {
      name: nameOf(node),
      owner,
      line: (node.childForFieldName('name') ?? node).startPosition.row + 1,
      modifiers: text(node.startIndex, start),
      signature: text(start, body?.startIndex ?? node.endIndex - 1),
      body: body ? text(body.startIndex, body.endIndex) : '',
      doc: isDoc ? before.text : '',
    };
  }

  const classes: JavaClass[] = [];
  const loose: Method[] = [];
  const around: Node[] = [];
  let methodEnd = 0;
  for (const [i, node] of nodes.entries()) {
    if (node.startIndex < methodEnd) continue;
    while (around.length > 0 && around.at(-1)!.endIndex <= node.startIndex) around.pop();
    const owner = around.at(-1);
    if (METHODS.includes(node.type)) {
      (owner ? classes.at(-1)!.methods : loose).push(method(node, owner ? nameOf(owner) : '', nodes[i - 1]));
      methodEnd = node.endIndex;
    } else if (CLASSES.includes(node.type)) {
      if (!owner)
        classes.push({ name: nameOf(node), code: text(node.startIndex, node.endIndex), methods: [] });
      around.push(node);
    }
  }
  classes.push({ name: '', code: loose.map(methodCode).join(' '), methods: loose });
  return classes.filter(({ methods }) => methods.length > 0);
}

/** A class that is put around loose members has this name, which has no letters and so gives no tokens. */
export const NO_NAME = '$';

function nameOf(node: Node): string {
  const name = node.childForFieldName('name')?.text ?? '';
  return name === NO_NAME ? '' : name;
}
