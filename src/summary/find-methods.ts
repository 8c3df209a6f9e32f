import { cleanText } from '../post/clean-text.ts';
import { InputError } from '../post/content.ts';
import { JAVA_ONLY } from '../post/java-file.ts';
import { type JavaClass, type Method, methodCode, type ParseJava } from './java.ts';

/** What someone wants summarised. */
export interface Sources {
  /** Files or code blocks. Those that are not Java are passed over, as long as one is. */
  code: string[];
  /** The source of the class that the methods were taken from. */
  class?: string | null | undefined;
}

export interface Found {
  method: Method;
  /** The code that its topics come from. */
  around: string;
}

/** A function without parameters in these languages also parses as Java, with this as its type. */
const OTHER_LANGUAGE = /^(?:function|func|fun|fn|def|sub) /;

export function findMethods(sources: Sources, parse: ParseJava): Found[] {
  const parsed = sources.code.map((text) => parse(cleanText(text)));
  const found: Found[] = [];
  const key = ({ signature, body }: Method) => `${signature} ${body}`;
  // A post may show a method alone, and again in its class.
  const earlier = new Set<string>();
  for (const each of parsed) {
    const own =
      'classes' in each ? methodsIn(each.classes).filter(({ method }) => !earlier.has(key(method))) : [];
    for (const one of own) {
      found.push(one);
      earlier.add(key(one.method));
    }
  }
  if (found.some(({ method }) => OTHER_LANGUAGE.test(method.signature))) throw new InputError(JAVA_ONLY);
  if (found.length > 0) return sources.class ? placed(found, sources.class, parse) : found;

  const failed = parsed.findLast((each) => 'errorLine' in each);
  if (!failed)
    throw new InputError('I summarise Java methods, and found none. Send a whole method or class.');
  throw new InputError(
    `I summarise Java only, and this does not parse as Java: see line ${failed.errorLine} of the code. Send a whole method or class.`,
  );
}

function methodsIn(classes: JavaClass[]): Found[] {
  return classes
    .flatMap(({ code, methods }) => methods.map((method) => ({ method, around: code })))
    .sort((a, b) => a.method.line - b.method.line);
}

/** A class that does not parse still has its words. */
function placed(found: Found[], source: string, parse: ParseJava): Found[] {
  const parsed = parse(cleanText(source));
  const members = 'classes' in parsed ? methodsIn(parsed.classes) : [];
  const byCode = new Map(members.map((member) => [methodCode(member.method), member]));
  return found.map(({ method }) => {
    const member = byCode.get(methodCode(method)) ?? members[0];
    return {
      method: { ...method, owner: method.owner || (member?.method.owner ?? '') },
      around: member?.around ?? source,
    };
  });
}
