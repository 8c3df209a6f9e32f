import type { Content } from '../post/content.ts';
import { contentWords, specificWords, stem } from '../post/words.ts';
import { dot } from '../similar/dot.ts';
import { textToEmbed, toPostText } from '../similar/post-text.ts';
import { STOCK_TITLES } from './stock-titles.ts';

type Embed = (texts: string[]) => Promise<Float32Array[]>;

/** A logistic regression for "generic": docs/quality.md says how it was fitted. */
const WEIGHTS = { bias: 1.09, specific: -0.2, shared: -2.74, excused: -1.06, stock: 12.22, body: -13.92 };
const MAX_COUNTED_WORDS = 5;
/** A body with fewer specific words often only adds to a good title, without repeating it. */
const FULL_BODY = 20;
const UNRELATED_COSINE = 0.2;
const ALIKE_COSINE = 0.4;

/** "[Bug]", "(question)" and emoji, which a form or a habit puts before the title. */
const TAGS = /^(?:[[(【][^\])】._]{0,30}[\])】]|[^\p{L}\p{N}<{])+/u;
const PLACEHOLDER =
  /[<[{(][^<>[\]{}()]*\b(?:(?:your|short|brief|issue|bug|feature) (?:title|description|summary|name)|(?:title|description|summary) (?:goes )?here)\b[^<>[\]{}()]*[>\]})]\W*$/i;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,200}/gu;

const STOCK = Object.entries(STOCK_TITLES).flatMap(([kind, titles]) =>
  titles.map((text) => ({ kind, text })),
);
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** Tells whether a post's own title needs replacing. */
export class TitleJudge {
  #stockVectors: Float32Array[] | undefined;

  constructor(private readonly embed: Embed) {}

  /** Says why the title is weak, or nothing if it will do. The `project`'s name makes no title specific. */
  async weakness(title: string, content: Content, project = ''): Promise<string | undefined> {
    const post = toPostText(title, content);
    const bare = post.title.replace(TAGS, '');
    const ownName = contentWords(project);
    const words = wordsOf(bare || post.title).filter((word) => !ownName.includes(word));
    const inBody = new Set(wordsOf(`${post.prose} ${post.code}`).map(stem));
    const specific = Math.min(words.length, MAX_COUNTED_WORDS);
    const shared = Math.min(words.filter((word) => inBody.has(stem(word))).length, MAX_COUNTED_WORDS);
    const excused = (specific - shared) * Math.max(0, 1 - inBody.size / FULL_BODY);
    if (shared < 3 && PLACEHOLDER.test(post.title)) return 'the title is an unfilled template';
    // Nearly a third of all titles end here, and cost no embedding.
    if (shared === MAX_COUNTED_WORDS) return undefined;

    this.#stockVectors ??= await this.embed(STOCK.map(({ text }) => text));
    const [titleVector, bodyVector] = await this.embed([
      bare || post.title,
      textToEmbed({ ...post, title: '' }),
    ]);
    const cosines = this.#stockVectors.map((vector) => dot(vector, titleVector!));
    const [stock, body] = [Math.max(...cosines), dot(titleVector!, bodyVector!)];
    const { kind } = STOCK[cosines.indexOf(stock)]!;
    if (specific > 2 && shared < 2 && inBody.size >= FULL_BODY && body < UNRELATED_COSINE) {
      return stock < ALIKE_COSINE ? 'the title is unrelated to the body' : kind;
    }
    const signs = { bias: 1, specific, shared, excused, stock, body };
    const names = Object.keys(signs) as (keyof typeof signs)[];
    const odds = names.reduce((sum, name) => sum + WEIGHTS[name] * signs[name], 0);
    return odds > 0 ? kind : undefined;
  }
}

/** Also in scripts that have no spaces. */
function wordsOf(text: string): string[] {
  const split = (run: string) => [...segmenter.segment(run)].map(({ segment }) => ` ${segment} `).join('');
  return specificWords(text.replace(UNSPACED, split));
}
