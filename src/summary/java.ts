import { fileURLToPath } from 'node:url';
import { Language, type Node, Parser } from 'web-tree-sitter';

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
  /** Without comments. */
  code: string;
  methods: Method[];
}

export type Parsed = { classes: JavaClass[] } | { errorLine: number };
export type ParseJava = (source: string) => Parsed;

const METHODS = new Set(['method_declaration', 'constructor_declaration', 'compact_constructor_declaration']);
const CLASSES = new Set(['class', 'interface', 'enum', 'record'].map((kind) => `${kind}_declaration`));

export const methodCode = ({ modifiers, signature, body }: MethodText) =>
  `${modifiers} ${signature} ${body || ';'}`;

export async function javaParser(): Promise<ParseJava> {
  await Parser.init();
  const grammar = fileURLToPath(import.meta.resolve('tree-sitter-java/tree-sitter-java.wasm'));
  const parser = new Parser().setLanguage(await Language.load(grammar));

  function parse(source: string): Parsed {
    const tree = parser.parse(source)!;
    try {
      const root = tree.rootNode;
      return root.hasError ? { errorLine: firstErrorLine(root) } : { classes: classesIn(root, source) };
    } finally {
      tree.delete();
    }
  }

  return (source) => {
    const asFile = parse(source);
    if ('classes' in asFile) return asFile;
    // A constructor parses only inside a class. This one's name has no letters, and so gives no tokens.
    const asMembers = parse(`class $ { ${source}\n}`);
    if ('errorLine' in asMembers) {
      const furthest = Math.max(asFile.errorLine, asMembers.errorLine);
      return { errorLine: Math.min(furthest, source.trimEnd().split('\n').length) };
    }
    for (const { methods } of asMembers.classes)
      for (const each of methods) if (each.owner === '$') each.owner = '';
    return asMembers;
  };
}

function firstErrorLine(root: Node): number {
  let node = root;
  for (let child: Node | undefined = root; child; child = node.children.find((each) => each.hasError))
    node = child;
  // An error node holds what was read before the parser gave up.
  return (node.isError ? node.endPosition : node.startPosition).row + 1;
}

function classesIn(root: Node, source: string): JavaClass[] {
  const code = withoutComments(root, source);
  const text = (from: number, to: number) => code.slice(from, to).replace(/\s+/g, ' ').trim();

  function method(node: Node, owner: string, before: Node | undefined): Method {
    const name = node.childForFieldName('name')!;
    const body = node.childForFieldName('body');
    const start = node.firstChild!.type === 'modifiers' ? node.firstChild!.endIndex : node.startIndex;
    return {
      name: name.text,
      owner,
      line: name.startPosition.row + 1,
      modifiers: text(node.startIndex, start),
      signature: text(start, body?.startIndex ?? node.endIndex - 1),
      body: body ? text(body.startIndex, body.endIndex) : '',
      doc: before?.type === 'block_comment' && before.text.startsWith('/**') ? before.text : '',
    };
  }

  function methodsOf(node: Node, owner: string): Method[] {
    const members = (node.childForFieldName('body') ?? node).namedChildren;
    return members.flatMap((member, i) => {
      if (METHODS.has(member.type)) return method(member, owner, members[i - 1]);
      if (member.type === 'enum_body_declarations') return methodsOf(member, owner);
      return CLASSES.has(member.type) && node !== root ? methodsOf(member, nameOf(member)) : [];
    });
  }

  const loose = methodsOf(root, '');
  const classes = root.namedChildren
    .filter(({ type }) => CLASSES.has(type))
    .map((node) => ({ code: text(node.startIndex, node.endIndex), methods: methodsOf(node, nameOf(node)) }));
  return [...classes, { code: loose.map(methodCode).join(' '), methods: loose }].filter(
    ({ methods }) => methods.length > 0,
  );
}

const nameOf = (node: Node) => node.childForFieldName('name')!.text;

/** Comments become spaces, so that every node keeps its place. */
function withoutComments(root: Node, source: string): string {
  let code = '';
  for (const { startIndex, endIndex } of root.descendantsOfType(['line_comment', 'block_comment']))
    code += source.slice(code.length, startIndex) + ' '.repeat(endIndex - startIndex);
  return code + source.slice(code.length);
}
