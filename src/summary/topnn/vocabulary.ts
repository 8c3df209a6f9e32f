import { type MethodText, methodCode } from '../methods.ts';
import { tokens } from '../tokens.ts';

/** Each list starts with these. */
export const SPECIAL_WORDS = ['<unknown>', '<start>', '<end>'];
export const [UNKNOWN, START, END] = [0, 1, 2];
const MAX_CODE_TOKENS = 100;

/** A model's topnn.json. */
export interface TopnnJson {
  pointer: boolean;
  topics: boolean;
  codeWords: string[];
  summaryWords: string[];
}
export const TOPNN_JSON = 'topnn.json';
export const TOPNN_WEIGHTS = 'topnn.safetensors';

export interface TopnnInput {
  code: number[];
  /** Topic i is i + 1, and 0 stands for a class that has none. */
  topics: number[];
  /** For each code token, the summary word that copying it gives. */
  copies: number[];
  /** The code's words that the summary vocabulary lacks. They take the ids after its end. */
  rare: string[];
}

export class Vocabulary {
  readonly #json: TopnnJson;
  readonly #codeIds: Map<string, number>;
  readonly #summaryIds: Map<string, number>;

  constructor(json: TopnnJson) {
    const idsOf = (words: string[]) => new Map(words.map((word, id) => [word, id]));
    this.#json = json;
    this.#codeIds = idsOf(json.codeWords);
    this.#summaryIds = idsOf(json.summaryWords);
  }

  input(method: MethodText, topics: number[]): TopnnInput {
    const words = [...codeTokens(method), SPECIAL_WORDS[END]!];
    const rare = this.#json.pointer ? [...new Set(words)].filter((word) => !this.#summaryIds.has(word)) : [];
    return {
      code: words.map((word) => this.#codeIds.get(word) ?? UNKNOWN),
      topics: topics.length > 0 ? topics.map((topic) => topic + 1) : [0],
      copies: words.map((word) => this.#id(word, rare)),
      rare,
    };
  }

  labels(summary: string, rare: string[]): number[] {
    return [...tokens(summary).map((word) => this.#id(word, rare)), END];
  }

  words(ids: number[], rare: string[]): string[] {
    const { summaryWords } = this.#json;
    return ids.map((id) => summaryWords[id] ?? rare[id - summaryWords.length]!);
  }

  #id(word: string, rare: string[]): number {
    return (
      this.#summaryIds.get(word) ??
      (rare.includes(word) ? this.#summaryIds.size + rare.indexOf(word) : UNKNOWN)
    );
  }
}

export function codeTokens(method: MethodText): string[] {
  return tokens(methodCode(method)).slice(0, MAX_CODE_TOKENS);
}
