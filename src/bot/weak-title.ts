import type { Content } from '../post/content.ts';
import { contentWords } from '../similar/words.ts';

const MIN_WORDS = 3;
/** Words that begin alike count as the same, so that "crashes" matches "crashing". */
const STEM = 4;
/** A shorter body often only adds to a good title, without repeating it. */
const MIN_BODY_WORDS = 40;

const GENERIC = new Set(
  `anyone anymore app bug bugs broken code crash crashes error errors fail failed fails failure feature fix
  happening happens hello help hi idea issue issues need new please pls problem problems program properly
  question report request run someone something strange suggestion support title trouble unable urgent use
  weird work working works wrong`.split(/\s+/),
);

// Finds words in scripts that have no spaces, too.
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** Says why a title is weak, or nothing if it will do. Three rules of thumb, not a model. */
export function weaknessOf(title: string, body: Content): string | undefined {
  const words = [...segmenter.segment(title)].filter(({ isWordLike }) => isWordLike);
  if (words.length < MIN_WORDS) return 'the title is very short';

  const specific = contentWords(title).filter((word) => !GENERIC.has(word));
  if (specific.length === 0) return 'the title is generic';

  const text = [body.prose, ...body.code].join('\n').toLowerCase();
  const segments = contentWords(words.map(({ segment }) => segment).join(' '));
  const isShared = segments.some((word) => text.includes(word.slice(0, STEM)));
  if (isShared || contentWords(body.prose).length < MIN_BODY_WORDS) return undefined;
  return 'the title shares no word with the body';
}
