import type { Loans } from '../model/tokenizer.ts';
import type { Content, PostKind } from '../post/content.ts';

export interface InputTokenizer {
  encode(text: string, loans?: Loans): number[];
  readonly opening: number[];
  readonly end: number;
}

/** A sentence or a line of code: kept whole, or dropped. */
interface Piece {
  text: string;
  /** The lowest are kept first. */
  rank: number;
  block: number;
  kept?: boolean;
}

/** The paper's separator between code blocks. */
const NEXT_BLOCK = '\n[NEXT] ';
/** When both are too long, prose gets this much of the budget: it says more about the title. */
const PROSE_SHARE = 0.65;
/** A longer sentence or line is broken into pieces, at a space if it has one. */
const SENTENCE_PIECE = /\S.{0,399}(?!\S)|\S{1,400}/g;
const LINE_PIECE = /\S.{0,199}(?!\S)|\S{1,200}/g;
const MAX_INDENT = 16;
const FIRST_ERRORS = 3;
/** After this many pieces that did not fit, the budget counts as full. */
const MAX_MISFITS = 3;

const ERROR_LINE =
  /(?:Error|Exception)(?::|$)|(?:^|[\s:[])(?:error|fatal|panic|panicked|ERROR|FATAL|ERR!)(?:\[\w+\])?[:\]]|^(?:Uncaught|Caused by|Exception in|Segmentation fault|thread '.*' panicked|undefined (?:method|reference))/;
const WARNING_LINE = /warning(?:\[\w+\])?:/i;
const FILLER_LINE =
  /^(?:import |from \S+ import |using [\w.]+;|package |#include|use \S+;|at \S+.*\)$|File ".*", line|\W*$)/;
const TROUBLE =
  /\b(?:error|exception|fail(?:s|ed|ing)?|crash(?:es|ed)?|problem|question|how (?:to|do|can))\b/i;
const PLEASANTRY =
  /^(?:hi|hello|hey|thanks|thank you|any (?:help|ideas?|suggestions?)|please help)\b.{0,40}$/i;

/**
 * The token ids that the model reads, in training and at run time alike. A long post is cut so that
 * its opening, its questions and its error messages survive, in their order.
 */
export function modelInput(
  content: Content,
  kind: PostKind,
  tokenizer: InputTokenizer,
  budget: number,
  loans: Loans = [],
): number[] {
  const sentences = sentencePieces(content.prose);
  const lines = linePieces(content.code);
  const room = budget - tokenizer.opening.length - 1;
  const proseCost = ({ text }: Piece) => tokenizer.encode(` ${text}`).length;
  const lineCost = ({ text }: Piece) => tokenizer.encode(`${text}\n`).length;

  let left = room - tokenizer.encode(`${kind}: code:`).length;
  left -= keep(sentences, lines.length > 0 ? left * PROSE_SHARE : left, proseCost);
  left -= keep(lines, left, lineCost);
  if (lines.length > 0) keep(sentences, left, proseCost);

  const prose = kept(sentences).map(({ text }) => ` ${text}`);
  const code = kept(lines).map(({ text, block }, i, all) =>
    i === 0 ? ` code: ${text}` : (block === all[i - 1]!.block ? '\n' : NEXT_BLOCK) + text,
  );
  const ids = tokenizer.encode([`${kind}:`, ...prose, ...code].join(''), loans);
  return [...tokenizer.opening, ...ids.slice(0, room), tokenizer.end];
}

/** Marks the best pieces that fit in `budget` and returns what they cost. Only those few are tokenized. */
function keep(pieces: Piece[], budget: number, cost: (piece: Piece) => number): number {
  let spent = 0;
  let misfits = 0;
  for (const piece of pieces.filter(({ kept }) => !kept).sort((a, b) => a.rank - b.rank)) {
    const tokens = cost(piece);
    if (spent + tokens <= budget) {
      piece.kept = true;
      spent += tokens;
    } else if (++misfits === MAX_MISFITS) break;
  }
  return spent;
}

/** If not even one piece fitted, the first is cut at the budget instead. */
function kept(pieces: Piece[]): Piece[] {
  const chosen = pieces.filter(({ kept }) => kept);
  return chosen.length > 0 ? chosen : pieces.slice(0, 1);
}

function sentencePieces(prose: string): Piece[] {
  const sentences = prose
    .replace(/https?:\/\/([^\s/]+)\S*/g, '$1')
    .split(/\n|(?<=[.?!]) /)
    .flatMap((sentence) => sentence.match(SENTENCE_PIECE) ?? []);
  return sentences.map((text, i) => {
    let rank = i;
    if (PLEASANTRY.test(text)) rank = 2 * sentences.length;
    else if (text.endsWith('?') || ERROR_LINE.test(text)) rank = Math.min(i, 0.5);
    else if (TROUBLE.test(text)) rank = i / 3;
    return { text, rank, block: 0 };
  });
}

function linePieces(code: string[]): Piece[] {
  const pieces: Piece[] = [];
  const errors = new Map<string, Piece>();
  const warnings: Piece[] = [];
  for (const [block, source] of code.entries()) {
    for (const [i, line] of source
      .split('\n')
      .filter((line) => line.trim())
      .entries()) {
      const indent = line.slice(0, Math.min(line.search(/\S/), MAX_INDENT));
      for (const [part, text] of (line.trimEnd().match(LINE_PIECE) ?? []).entries()) {
        // By line number, so that every block shows its beginning.
        const rank = i + 10 * part + (FILLER_LINE.test(text) ? 20 : 0);
        const piece = { text: part === 0 ? indent + text : text, rank, block };
        pieces.push(piece);
        if (ERROR_LINE.test(text) && !errors.has(text)) errors.set(text, piece);
        else if (WARNING_LINE.test(text)) warnings.push(piece);
      }
    }
  }
  // The first errors are the cause and the last is the outcome; a log's hundredth is just another line.
  const trouble = errors.size > 0 ? [...errors.values()] : warnings;
  for (const piece of [...trouble.slice(0, FIRST_ERRORS), ...trouble.slice(-1)]) piece.rank = -1;
  return pieces;
}
