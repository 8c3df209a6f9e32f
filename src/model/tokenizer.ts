import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import { LINE_BREAK, SENTINEL, type TokenizerJson } from './vocabulary.ts';

const MARKED_BREAK = new RegExp(` ?${LINE_BREAK} ?`, 'g');

/** Text that the vocabulary lacks, such as "→". Entry i borrows the i-th spare token, for one post and its titles. */
export type Loans = string[];

export class Tokenizer {
  readonly #inner: HubTokenizer;
  readonly #special: Set<number>;
  readonly #spare: number[];
  readonly #unknown: number | undefined;
  /** What the model expects before its input: `<s>` for CodeT5, nothing for T5. */
  readonly opening: number[];
  readonly end: number;

  constructor(json: TokenizerJson, endToken: number) {
    this.#special = new Set(json.added_tokens.filter((token) => token.special).map((token) => token.id));
    this.#spare = json.added_tokens
      .filter(({ content }) => content.startsWith(SENTINEL))
      .map(({ id }) => id)
      .sort((a, b) => b - a);
    this.#unknown = json.model.unk_id;
    this.opening = json.post_processor?.cls ? [json.post_processor.cls[1]] : [];
    this.end = endToken;
    // A post that holds "</s>" means HTML, so no text may turn into a control token. No piece with a space can match.
    const { vocab } = json.model;
    const textOnly = Array.isArray(vocab)
      ? vocab.map((entry, id) => (this.#special.has(id) ? [` ${entry[0]}`, entry[1]] : entry))
      : vocab;
    this.#inner = new HubTokenizer(
      {
        ...json,
        added_tokens: json.added_tokens.filter((token) => !token.special),
        post_processor: null,
        model: { ...json.model, vocab: textOnly },
      },
      {},
    );
  }

  /** The text's own tokens, with nothing around them. What the vocabulary lacks is added to `loans`. */
  encode(text: string, loans: Loans = []): number[] {
    if (!text) return [];
    const { ids, tokens } = this.#inner.encode(text, { add_special_tokens: false });
    return ids.map((id, i) => {
      if (id !== undefined && id !== this.#unknown) return id;
      if (!loans.includes(tokens[i]!)) loans.push(tokens[i]!);
      return this.#spare[loans.indexOf(tokens[i]!)] ?? this.#unknown!;
    });
  }

  decode(ids: number[], loans: Loans = []): string {
    const pieces = ids.flatMap(
      (id) => (this.#special.has(id) ? loans[this.#spare.indexOf(id)] : this.#inner.id_to_token(id)) ?? [],
    );
    if (pieces.length === 0) return '';
    return this.#inner.decoder!(pieces).replace(MARKED_BREAK, '\n');
  }
}
