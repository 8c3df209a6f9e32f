import type { z } from 'zod';
import { InputError } from './content.ts';
import { readText } from './file.ts';

/** Far above a row with the longest post, even if every character of it is escaped. */
const MAX_ROW = 2 ** 24;
/** An array is read whole, and takes several times its size in memory. */
const MAX_ARRAY = 2 ** 28;

/**
 * Streams a JSON Lines file and checks each row against `schema`. A JSON array, as `gh` prints, will do too; `order`
 * sorts one.
 */
export async function* readRows<Row>(
  path: string,
  schema: z.ZodType<Row>,
  order?: (a: Row, b: Row) => number,
): AsyncGenerator<Row> {
  let isArray: boolean | undefined;
  let rest = '';
  let number = 0;
  function* rowIn(line: string): Generator<Row> {
    const place = `${path}, line ${++number}`;
    if (line.trim()) yield checked(parseJson(line.trim(), place), schema, place);
  }

  for await (const chunk of readText(path)) {
    if (chunk.trim()) isArray ??= chunk.trimStart().startsWith('[');
    const [first, ...more] = isArray ? [chunk] : chunk.split('\n');
    rest += first;
    if (isArray && rest.length > MAX_ARRAY)
      throw new InputError(
        `${path} is an array of over 256 MB; make it JSON Lines, as \`jq -c '.[]'\` does.`,
      );
    if (!isArray && rest.length > MAX_ROW)
      throw new InputError(`${path}, line ${number + 1} is longer than 16 MB.`);
    for (const next of more) {
      yield* rowIn(rest);
      rest = next;
    }
  }
  if (!isArray) return yield* rowIn(rest);
  const rows = (parseJson(rest, path) as unknown[]).map((row, i) =>
    checked(row, schema, `${path}, item ${i + 1}`),
  );
  yield* order ? rows.sort(order) : rows;
}

function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(
      `${place} is not JSON; the file must hold one JSON object a line, or one array of them.`,
    );
  }
}

function checked<Row>(json: unknown, schema: z.ZodType<Row>, place: string): Row {
  const row = schema.safeParse(json);
  if (row.success) return row.data;
  const { path, message } = row.error.issues[0]!;
  throw new InputError(`${place}: ${path.length > 0 ? `"${path.join('.')}": ` : ''}${message}.`);
}
