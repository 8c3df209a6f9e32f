/** Looks for text on which a parser of ours takes over ten times as long for ten times the size: growth.js [PATTERNS]. */
import { renderReply } from '../adapters/discord/render.ts';
import { readCommand } from '../adapters/github/read-command.ts';
import { renderComment } from '../adapters/github/render.ts';
import { javaIn } from '../src/bot/java-in-post.ts';
import { seededRandom } from '../src/decoding/random.ts';
import { markdownTable } from '../src/eval/table.ts';
import { orInputError } from '../src/post/content.ts';
import { readDiscord } from '../src/post/discord.ts';
import { readMarkdown } from '../src/post/markdown.ts';
import { citations } from '../src/similar/citations.ts';
import { findMethods } from '../src/summary/find-methods.ts';
import { javaParser } from '../src/summary/java.ts';
import { topicTokens } from '../src/summary/tokens.ts';
import { modelInput } from '../src/titles/model-input.ts';
import { PostNames } from '../src/titles/names.ts';
import { guessesLanguage } from '../src/titles/programming-languages.ts';
import { firstSentence } from '../src/training/costop/javadoc.ts';

const SMALL = 6000;
const PIECES = [
  ...'`~<>[](){}*_#@/\\&|!-.,;:="\' \t\naA1😀',
  '```',
  '~~~',
  '<pre>',
  '<b>',
  '<!--',
  '\x1b[',
  '\x1b]',
  '    ',
  '> ',
  'word ',
  'f(x);',
  '/*',
  '"""',
  'void f() {',
  'class A {',
  '/title',
  '@bot',
  'https://',
  'a/b',
  '{@code ',
  '{@link ',
  'Error',
  'import ',
];

const parse = await javaParser();
/** Four characters a token: only the choosing of lines is ours. */
const tokenizer = {
  opening: [],
  end: 1,
  encode: (text: string) => Array<number>(Math.ceil(text.length / 4)).fill(2),
};
const PARSERS: Record<string, (text: string) => unknown> = {
  Markdown: readMarkdown,
  Discord: readDiscord,
  'GitHub commands': (text) => readCommand(`${text}\n\n/title`, 'bot'),
  Citations: (text) => citations(text, text),
  "The model's input": (text) => modelInput({ prose: text, code: [text] }, 'issue', tokenizer, 512),
  'Names and languages': (text) => [
    new PostNames(text).invented('a_b 1.2'),
    guessesLanguage(text)('Python and Java'),
  ],
  Replies: (text) => [renderComment, renderReply].map((render) => render({ titles: [text], links: [] })),
  'Java in a post': (body) => javaIn({ body, markup: 'markdown' }),
  Java: (text) => [topicTokens(text), findMethods({ code: [text] }, parse)],
  Javadoc: (text) => firstSentence(`/**${text}*/`),
};

function milliseconds(run: () => unknown): number {
  const before = process.cpuUsage();
  orInputError(run);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const random = seededRandom(1);
const piece = () => PIECES[Math.floor(random() * PIECES.length)]!;
const mixed = Array.from({ length: Number(process.argv[2] ?? 100) }, (_, i) =>
  Array.from({ length: 2 + (i % 3) }, piece).join(''),
);
const rows = Object.entries(PARSERS).map(([name, parser]) => {
  const timed = (pattern: string, size: number) =>
    milliseconds(() => parser(`${pattern.repeat(size / pattern.length)}x(`));
  const [pattern, large] = [...PIECES, ...mixed]
    .map((each) => [each, timed(each, 10 * SMALL)] as const)
    .reduce((a, b) => (b[1] > a[1] ? b : a));
  return [
    name,
    JSON.stringify(pattern),
    large.toFixed(0),
    (timed(pattern, 10 * SMALL) / timed(pattern, SMALL)).toFixed(0),
  ];
});
console.log(
  markdownTable(
    ['Parser', 'Slowest pattern', `ms for ${10 * SMALL} characters`, 'Over a tenth of that'],
    rows,
  ),
);
