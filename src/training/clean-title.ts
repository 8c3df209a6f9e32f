import { type PostRow, rowKind } from '../post/post-row.ts';

/** "[Bug]", "cmd/go:" and the like belong to one tracker's habits, not to the title. */
const TRACKER_PREFIX =
  /^(?:\[[^\]]{1,30}\]:?\s*|(?:[\w./,-]{1,40}(?:, [\w./-]+)*|(?:feature|bug) (?:request|report)):\s+(?<!(?:Error|Exception|panic|\bE\d+):\s+))+/i;
const STATUS_SUFFIX = /\s*\[(?:duplicate|closed|on hold|solved)\]$/i;

/** Corpora of `{prose, code}` rows were often split on punctuation: "ca n't", "f ( x )". These are the splits that have one reading. */
const MENDS: [RegExp, string][] = [
  [/`` ?(.*?) ?''/g, '"$1"'],
  [/` ?(.*?) ?`/g, '$1'],
  [/ (n't|'(?:s|m|re|ve|ll|d))(?![\w'])/gi, '$1'],
  [/(?<=(?:^|\s)'[^']+) '(?!\w)/g, "'"],
  [/\b([CF]) #/gi, '$1#'],
  [/(?<=^|\s)([@$]) (?=[a-z_])/gi, '$1'],
  [/(?<=\w) : : (?=\w)/g, '::'],
  [/ ([([]) ([)\]])/g, '$1$2'],
  // After a name such as `a.b` or `toString`, a bracket opens a call; after a word, an aside.
  [/(?<=\w[._]\w+|\b[a-z]+[A-Z]\w*) \( (?=\S+ [,)])/g, '('],
  [/(?<=\w) < ([\w ,]+?) >/g, '<$1>'],
  [/([([]) /g, '$1'],
  [/(?<=\)) (?=\.\w)/g, ''],
  [/ ([)\]?!,;:.])(?=[\s)\]"?!.]|$)/g, '$1'],
];
/** A mark that still stands alone may have belonged to either neighbour. */
const STILL_SPLIT = /(?:^|\s)[<>{}[\]#@$%*`'"](?:\s|$)|[?!:&|=.] [?!:&|=.]|\w\. [a-z]/;

/** The title as a model should learn it, or nothing if it cannot be mended. */
export function cleanTitle(row: PostRow): string | undefined {
  let title = (row.title ?? '').trim().replace(STATUS_SUFFIX, '');
  if (rowKind(row) === 'issue') title = title.replace(TRACKER_PREFIX, '');
  if (row.prose === undefined && row.code === undefined) title = title.replace(/`(.*?)`/g, '$1');
  else {
    for (const [split, whole] of MENDS) title = title.replace(split, whole);
    if (STILL_SPLIT.test(title)) return undefined;
  }
  // One style, whatever the author's: a capital on an ordinary first word, and no full stop.
  return title.replace(/(?<=\w)\.$/, '').replace(/^(?:how|why|what|is|can|unable|add)(?= )/, capitalise);
}

function capitalise(word: string): string {
  return word[0]!.toUpperCase() + word.slice(1);
}
