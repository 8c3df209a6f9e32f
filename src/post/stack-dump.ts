import { SaxesParser } from 'saxes';
import { InputError } from './content.ts';
import { readText } from './file.ts';
import type { PostRow } from './post-row.ts';

const QUESTION = '1';
/** Far above the longest post, which is one row. */
const MAX_ROW_LENGTH = 2 ** 23;

export interface DumpedQuestion extends PostRow {
  id: string | undefined;
  ownerId: string | undefined;
  created: string | undefined;
  state: 'open' | 'closed' | 'answered';
}

export const isStackDump = (path: string) => /\.xml(?:\.gz)?$/i.test(path);

/** Streams the questions in the Posts.xml of a Stack Exchange dump. */
export async function* readStackDump(path: string): AsyncGenerator<DumpedQuestion> {
  const parser = new SaxesParser();
  const found: DumpedQuestion[] = [];
  let lastRow = 0;
  parser.on('error', ({ message }) => {
    // XML forbids "&#x1B;" and the like, which pasted output has. They stay as written.
    if (message.endsWith('malformed character entity.')) return;
    throw new InputError(
      `${path} is not whole XML in UTF-8 or UTF-16 (line ${message.replace(/:\d+:/, ':').slice(0, -1)}).`,
    );
  });
  parser.on('opentag', ({ name, attributes }) => {
    lastRow = parser.position;
    if (name === 'row' && attributes.PostTypeId === QUESTION) found.push(toRow(attributes));
  });
  for await (const text of readText(path)) {
    parser.write(text);
    if (parser.position - lastRow > MAX_ROW_LENGTH) throw new InputError(`${path} has a row of over 8 MB.`);
    yield* found.splice(0);
  }
  parser.close();
}

function toRow(post: Record<string, string>): DumpedQuestion {
  const isAnswered = 'AcceptedAnswerId' in post || Number(post.AnswerCount) > 0;
  return {
    id: post.Id,
    ownerId: post.OwnerUserId,
    // The dump's times are in UTC, without saying so.
    created: post.CreationDate && `${post.CreationDate}Z`,
    state: isAnswered ? 'answered' : 'ClosedDate' in post ? 'closed' : 'open',
    title: post.Title,
    html: post.Body,
    score: Number(post.Score) || 0,
    // Older dumps write <a><b>, and newer ones |a|b|.
    tags: post.Tags?.match(/[^<>|]+/g),
    accepted: 'AcceptedAnswerId' in post,
    closed: 'ClosedDate' in post,
  };
}
