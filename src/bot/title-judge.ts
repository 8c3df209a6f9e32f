import type { Content } from '../post/content.ts';
import { contentWords, specificWords, stem } from '../post/words.ts';
import { dot } from '../similar/dot.ts';
import { textToEmbed, toPostText } from '../similar/post-text.ts';
import { weightedSum } from '../similar/weights.ts';
import { STOCK_TITLES } from './stock-titles.ts';

type Embed = (texts: string[]) => Promise<Float32Array[]>;

/** A logistic regression for "generic": bench/fit-judge.ts fits it, to the shipped embedder. */
const WEIGHTS = { bias: 0.37, specific: -1.32, shared: -2.79, excused: -0.25, stock: 30.11, body: -29.49 };
const MAX_COUNTED_WORDS = 5;
/** A body with fewer specific words often only adds to a good title, without repeating it. */
const FULL_BODY = 20;
const UNRELATED_COSINE = 0.55;
const ALIKE_COSINE = 0.72;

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
    const found = await this.examine(title, content, project);
    if (typeof found !== 'object') return found;
    const { signs, kind, hasFullBody } = found;
    if (signs.specific > 2 && signs.shared < 2 && hasFullBody && signs.body < UNRELATED_COSINE) {
      return signs.stock < ALIKE_COSINE ? 'the title is unrelated to the body' : kind;
    }
    return weightedSum(WEIGHTS, signs) > 0 ? kind : undefined;
  }

  /** What the regression sees, unless the words alone decide. */
  async examine(title: string, content: Content, project: string) {
    const post = toPostText(title, content);
    const bare = post.title.replace(TAGS, '');
    const ownName = contentWords(project);
    const words = wordsOf(bare || post.title).filter((word) => !ownName.includes(word));
    const inBody = new Set(wordsOf(`${post.prose} ${post.code}`).map(stem));
    const specific = Math.min(words.length, MAX_COUNTED_WORDS);
    const shared = Math.min(words.filter((word) => inBody.has(stem(word))).length, MAX_COUNTED_WORDS);
    const excused = (specific - shared) * Math.max(0, 1 - inBody.size / FULL_BODY);
    // Two thirds of all titles end here, and cost no embedding.
    if (shared >= 3) return undefined;
    if (PLACEHOLDER.test(post.title)) return 'the title is an unfilled template';

    this.#stockVectors ??= await this.embed(STOCK.map(({ text }) => text));
    const [titleVector, bodyVector] = await this.embed([
      bare || post.title,
      textToEmbed({ ...post, title: '' }),
    ]);
    const cosines = this.#stockVectors.map((vector) => dot(vector, titleVector!));
    const [stock, body] = [Math.max(...cosines), dot(titleVector!, bodyVector!)];
    return {
      signs: { bias: 1, specific, shared, excused, stock, body },
      kind: STOCK[cosines.indexOf(stock)]!.kind,
      hasFullBody: inBody.size >= FULL_BODY,
    };
  }
}

/** Also in scripts that have no spaces. */
function wordsOf(text: string): string[] {
  const split = (run: string) => [...segmenter.segment(run)].map(({ segment }) => ` ${segment} `).join('');
  return specificWords(text.replace(UNSPACED, split));
}
