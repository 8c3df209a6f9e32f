/** T5's vocabulary lacks characters that code is full of. Its sentinel rows, unused in titles, take them. */

export interface TokenizerJson {
  added_tokens: { id: number; content: string; special: boolean }[];
  normalizer: object | null;
  post_processor: { type: string; cls?: [string, number] } | null;
  model: { type?: string; unk_id?: number; vocab: [piece: string, score: number][] | Record<string, number> };
}

export interface NewPiece {
  id: number;
  piece: string;
  /** The token whose weights it starts from. */
  like: number;
}

/** SentencePiece turns a line break into a space, so it becomes this first. */
export const LINE_BREAK = '↵';
export const SENTINEL = '<extra_id_';
const WORD_START = '▁';
/** About that of other punctuation. */
const SCORE = -8;

const CHARACTERS_LIKE = { '<': '(', '{': '(', '}': ')', '\\': '/', '^': '*', '`': "'", '~': '-' };
const PIECES_LIKE = [
  ...Object.entries(CHARACTERS_LIKE).flatMap(([character, like]) => [
    [character, like],
    [WORD_START + character, WORD_START + like],
  ]),
  [WORD_START + LINE_BREAK, ';'],
  [`${WORD_START}[NEXT]`, `${WORD_START}|`],
  ['</', '/'],
  [`${WORD_START}</`, '/'],
] as [string, string][];

/** The pieces that this vocabulary needs. A byte-level one needs none. */
export function missingPieces({ model: { vocab } }: TokenizerJson): NewPiece[] {
  if (!Array.isArray(vocab)) return [];
  const ids = new Map(vocab.map(([piece], id) => [piece, id]));
  const spare = [...ids].filter(([piece]) => piece.startsWith(SENTINEL)).map(([, id]) => id);
  return PIECES_LIKE.filter(([piece]) => !ids.has(piece))
    .slice(0, spare.length)
    .map(([piece, like], i) => ({
      id: spare[i]!,
      piece,
      like: ids.get(like) ?? ids.get(like.slice(1)) ?? spare[i]!,
    }));
}

export function withPieces(json: TokenizerJson, pieces: NewPiece[]): TokenizerJson {
  if (pieces.length === 0 || !Array.isArray(json.model.vocab)) return json;
  const vocab = [...json.model.vocab];
  for (const { id, piece } of pieces) vocab[id] = [piece, SCORE];
  const markLineBreaks = { type: 'Replace', pattern: { String: '\n' }, content: ` ${LINE_BREAK} ` };
  return {
    ...json,
    added_tokens: json.added_tokens.filter((token) => !pieces.some(({ id }) => id === token.id)),
    normalizer: {
      type: 'Sequence',
      normalizers: json.normalizer ? [markLineBreaks, json.normalizer] : [markLineBreaks],
    },
    model: { ...json.model, vocab },
  };
}
