import { fileURLToPath } from 'node:url';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { classesIn, type JavaClass, METHODS, NO_NAME } from './methods.ts';

export interface Parsed {
  /** After an error, what could still be made out. */
  classes: JavaClass[];
  errorLine?: number;
}
export type ParseJava = (source: string) => Parsed;

/** Of CPU time, and ten times what Java takes. Recovering from the errors in other text can take quadratic time. */
const BUDGET = { microseconds: 1_000_000, aCharacter: 5 };
const GIVEN_UP: Parsed = { classes: [], errorLine: 1 };
/** Dots for code that was left out, and the lines that cannot stand inside a class. */
const NOT_MEMBERS = /(?<=^|[{};])[ \t]*(?:\.{3}|…);?(?=[ \t]*(?:$|\}))|^(?:import|package) [\w.* ]+;/gm;

export async function javaParser(): Promise<ParseJava> {
  await Parser.init();
  const grammar = fileURLToPath(import.meta.resolve('tree-sitter-java/tree-sitter-java.wasm'));
  const parser = new Parser().setLanguage(await Language.load(grammar));

  function parse(text: string): Parsed {
    // Else each "/*" that is never closed, as in a shell's globs, is read to the end anew.
    const source = `${text}\n/* */`;
    const deadline = process.cpuUsage().user + BUDGET.microseconds + BUDGET.aCharacter * source.length;
    const tree = parser.parse(source, null, {
      progressCallback: () => process.cpuUsage().user > deadline,
    });
    try {
      if (!tree) return GIVEN_UP;
      const root = tree.rootNode;
      const classes = classesIn(root, source);
      return root.hasError && !isMostlySound(root)
        ? { classes, errorLine: firstErrorLine(root) }
        : { classes };
    } finally {
      tree?.delete();
      parser.reset();
    }
  }

  return (pasted) => {
    // Code that was copied from a web page has no-break spaces.
    const source = pasted.normalize().replaceAll('\u00a0', ' ');
    const asFile = parse(source);
    if (!asFile.errorLine || asFile === GIVEN_UP) return asFile;
    // A constructor parses only inside a class, and a statement only outside.
    const snippet = source.replace(NOT_MEMBERS, '');
    const asSnippet = snippet === source ? asFile : parse(snippet);
    const asMembers = asSnippet.errorLine ? parse(`class ${NO_NAME} { ${snippet}\n}`) : asSnippet;
    if (!asMembers.errorLine) return asMembers;
    const furthest = Math.max(asSnippet.errorLine!, asMembers.errorLine);
    return { classes: asFile.classes, errorLine: Math.min(furthest, source.trimEnd().split('\n').length) };
  };
}

/** Whether all errors lie in a few of the methods. The grammar lacks some of the newest Java, which a summary can do without. */
function isMostlySound(root: Node): boolean {
  let flawed = 0;
  const open = [root];
  for (let node = open.pop(); node; node = open.pop()) {
    if (node.isError || node.isMissing) return false;
    // One that lacks its closing brace has swallowed the next.
    if (METHODS.includes(node.type) && isClosed(node.text)) flawed++;
    else for (const child of node.children) if (child.hasError) open.push(child);
  }
  return 2 * flawed < root.descendantsOfType(METHODS).length;
}

const isClosed = (code: string) => code.split('{').length === code.split('}').length;

function firstErrorLine(root: Node): number {
  let node = root;
  for (let child: Node | undefined = root; child; child = node.children.find((each) => each.hasError))
    node = child;
  // An error node holds what was read before the parser gave up.
  return (node.isError ? node.endPosition : node.startPosition).row + 1;
}
