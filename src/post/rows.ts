import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { z } from 'zod';
import { InputError } from './content.ts';
import { readBytes } from './file.ts';

/** Streams a JSON Lines file and checks each row against `schema`. */
export async function* readRows<Row>(path: string, schema: z.ZodType<Row>): AsyncGenerator<Row> {
  let number = 0;
  for await (const line of createInterface({
    input: Readable.from(readBytes(path)),
    crlfDelay: Number.POSITIVE_INFINITY,
  })) {
    number++;
    if (line.trim()) yield parseRow(line.trim(), schema, `${path}, line ${number}`);
  }
}

function parseRow<Row>(line: string, schema: z.ZodType<Row>, place: string): Row {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw new InputError(`${place} is not JSON; the file must hold one JSON object a line, in UTF-8.`);
  }
  const row = schema.safeParse(json);
  if (row.success) return row.data;
  const { path, message } = row.error.issues[0]!;
  throw new InputError(`${place}: ${path.length > 0 ? `"${path.join('.')}": ` : ''}${message}.`);
}
