/** Finds code that its author did not fence. */

type LineKind = 'code' | 'prose' | 'unsure';

/** A line shows what it is in its first and last characters; the cap keeps the patterns linear. */
const LOOK = 160;

const CODE_START = new RegExp(
  `^(?:${[
    /[}\])]|[$>]{1,3} \S|#!|#\s?(?:include|define|ifn?def|pragma)\b|#\[|<\?(?:php|xml)|<!DOCTYPE|@[A-Za-z]+\(/,
    /(?:import|package|using|require|use) [\w.:/'"{(*-]+(?:$|;|,| as | from | })|from [\w.]+ import /,
    /(?:async |pub |export |default )*(?:def|fn|func|function) [\w.$?!]*\s?[(<]|def [\w.?!]+$/,
    /(?:class|struct|interface|enum|module) \w+(?:$|[:(<]| [{<]| extends | implements )/,
    /(?:const|let|var|val) (?:mut )?[\w${[]+[\w, }\]]*[=:]|(?:public|private|protected|static) .*[({=]/,
    /(?:if|elif|while|for|with|except) .*[=<>(.[_].*:$|for \w+(?:, ?\w+)* in \S+:$|(?:else|try|finally):$|end$/,
    /[\w.$@:[\]'">-]+(?:, ?\w+)* ?(?:[-+*/:|]?=|<-) ?[^=\s]|(?:await |return )?[\w.$:>!-]+\(.*\)$|"[^"]+": ?\S/,
    /(?:SELECT|INSERT INTO|UPDATE|DELETE FROM|CREATE TABLE|FROM|WHERE|GROUP BY|ORDER BY) /,
    /select .*[*,_].* from |<[\w:.-]+ [\w:@.-]+=|<\/?[\w:.-]+\/?>(?:.*>)?$/,
    /at [\w.$<>/ ]+ ?\(.*\)$|File ".+", line \d|Traceback \(|[\w.]+(?:Error|Exception): |Exception in thread /,
  ]
    .map((pattern) => pattern.source)
    .join('|')})`,
);
const CODE_END = /(?:[{}]|[^\w\s].*\S;|=>|\[|\w\()$/;
/** Each also has a meaning in Markdown. */
const COMMENT = /^(?:\*\/?(?: |$)|#(?: |$)|-- |""")/;
const SENTENCE = /(?:^|\s)\p{L}[\p{Ll}']*,?(?: \p{L}[\p{Ll}']*,?){4}/u;
const MARKDOWN = /^(?:#{2,6} |[-+] |\d+[.)] |> |\||\*\*|!?\[.*\]\()/;
const MARKUP_TAG = /^<\/?(?:details|summary|img|br|p|b|i|a|em|strong|sub|sup|kbd|code|h\d)\b/;

function classify(line: string): LineKind {
  const text = line.trim();
  const start = text.length > 2 * LOOK ? text.slice(0, LOOK) + text.slice(-LOOK) : text;
  if (start === '' || COMMENT.test(start) || MARKUP_TAG.test(start)) return 'unsure';
  if (/^\/[/*]/.test(start)) return 'code';
  if (MARKDOWN.test(start)) return 'prose';
  const isSentence = SENTENCE.test(start.replace(/"[^"]*"|\/\/.*|#.*/g, '""'));
  if (CODE_START.test(start))
    return isSentence && /[.?]$/.test(start) && !/Error|Exception/.test(start) ? 'prose' : 'code';
  if (isSentence) return 'prose';
  if (start.includes('`')) return 'unsure';
  return CODE_END.test(start) ? 'code' : 'unsure';
}

/** Says of each line whether it is code. `null` stands for a line that is known not to be bare code. */
export function findBareCode(lines: (string | null)[]): boolean[] {
  const kinds = lines.map((line) => (line === null ? 'prose' : classify(line)));
  // Sentences indented under code are its comments and docstrings.
  let inCode = false;
  for (const [i, line] of lines.entries()) {
    if (inCode && line !== null && /^(?: {2}|\t)/.test(line)) kinds[i] = 'code';
    if (kinds[i] !== 'unsure') inCode = kinds[i] === 'code';
  }

  const isCode = kinds.map((kind) => kind === 'code');
  for (let from = 0; from < lines.length; from++) {
    if (kinds[from] !== 'unsure') continue;
    let to = from;
    while (kinds[to] === 'unsure') to++;
    settle(lines as string[], isCode, from, to);
    from = to;
  }
  return isCode;
}

/** Unsure lines are code between two lines of code, and where they touch one. */
function settle(lines: string[], isCode: boolean[], from: number, to: number): void {
  const [codeAbove, codeBelow] = [isCode[from - 1], isCode[to]];
  if (codeAbove && codeBelow) {
    isCode.fill(true, from, to);
  } else if (codeAbove) {
    for (let i = from; i < to && lines[i]!.trim() && !/[?!.]$/.test(lines[i]!); i++) isCode[i] = true;
  } else if (codeBelow) {
    for (let i = to - 1; i >= from && /^(?:\s+\S|# |@\w+$)/.test(lines[i]!); i--) isCode[i] = true;
  }
}
