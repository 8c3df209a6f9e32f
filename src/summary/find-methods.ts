import { cleanText } from '../post/clean-text.ts';
import { InputError } from '../post/content.ts';
import { JAVA_ONLY } from '../post/java-file.ts';
import type { Parsed, ParseJava } from './java.ts';
import { type JavaClass, type Method, methodCode } from './methods.ts';

/** What someone wants summarised. */
export interface Sources {
  /** Files or code blocks. Logs and other languages are passed over, as long as one is Java. */
  code: string[];
  /** The source of the class that the methods were taken from. */
  class?: string | null | undefined;
}

export interface Found {
  method: Method;
  /** The code that its topics come from. */
  around: string;
}

const ADVICE = 'Send a whole method or class.';

export function findMethods(sources: Sources, parse: ParseJava): Found[] {
  const all = parseEach(sources.code.map(cleanText), parse);
  const parsed = all.filter((each) => !isOtherLanguage(each));
  const found = withoutRepeats(
    parsed.filter(({ errorLine }) => !errorLine).map(({ classes }) => methodsIn(classes)),
  );

  // A text that fails matters if it has a method that would else be left out without a word.
  const names = new Set(found.map(({ method }) => method.name));
  const isMissed = ({ method }: Found) => method.body !== '' && !names.has(method.name);
  const failed = parsed.filter(({ errorLine }) => errorLine);
  const broken = failed.findLast(({ classes }) => methodsIn(classes).some(isMissed));
  if (found.length > 0 && !broken) return sources.class ? placed(found, sources.class, parse) : found;
  if (!broken && parsed.length < all.length) throw new InputError(JAVA_ONLY);
  const line = (broken ?? failed[0])?.errorLine;
  if (!line) throw new InputError(`I summarise Java methods, and found none. ${ADVICE}`);
  throw new InputError(
    `I summarise Java only, and this does not parse as Java: see line ${line} of the code. ${ADVICE}`,
  );
}

/** Leaves out the pieces of a longer text that has parsed whole. */
function parseEach(texts: string[], parse: ParseJava): Parsed[] {
  let longest = '';
  return texts.flatMap((text) => {
    const dense = text.replace(/\s+/g, '');
    if (longest.includes(dense)) return [];
    const parsed = parse(text);
    if (!parsed.errorLine && dense.length > longest.length) longest = dense;
    return parsed;
  });
}

/** Other languages' functions can parse as Java, with a keyword as their type or with no type at all. */
function isOtherLanguage({ classes }: Parsed): boolean {
  const methods = classes.flatMap((each) => each.methods);
  const lacksType = ({ name, owner, signature }: Method) =>
    name !== owner && /^\p{Ll}/u.test(name) && signature.startsWith(`${name}(`);
  return (
    methods.some(({ signature }) => /^(?:function|func|fun|fn|def|sub|async) /.test(signature)) ||
    (methods.length > 0 && methods.every(lacksType))
  );
}

function methodsIn(classes: JavaClass[]): Found[] {
  return classes
    .flatMap(({ code, methods }) => methods.map((method) => ({ method, around: code })))
    .sort((a, b) => a.method.line - b.method.line);
}

/** A post may show a method twice, or alone and again in its class. */
function withoutRepeats(texts: Found[][]): Found[] {
  const code = ({ signature, body }: Method) => `${signature} ${body}`;
  const owned = new Set(texts.flat().flatMap(({ method }) => (method.owner ? code(method) : [])));
  const firstText = new Map<string, Found[]>();
  return texts.flatMap((text) =>
    text.filter(({ method }) => {
      const key = `${method.owner} ${code(method)}`;
      if (!firstText.has(key)) firstText.set(key, text);
      return firstText.get(key) === text && (method.owner !== '' || !owned.has(code(method)));
    }),
  );
}

/** A class that does not parse still has its words. */
function placed(found: Found[], source: string, parse: ParseJava): Found[] {
  const { classes } = parse(cleanText(source));
  const byCode = new Map(methodsIn(classes).map((member) => [methodCode(member.method), member]));
  const { name = '', code = source } = classes.find(({ name }) => name) ?? {};
  return found.map(({ method }) => {
    const member = byCode.get(methodCode(method));
    return {
      method: { ...method, owner: method.owner || member?.method.owner || name },
      around: member?.method.owner ? member.around : code,
    };
  });
}
