type Write = (fields: object, message: string) => void;

/** The part of pino that the bot and its adapters use. No post's text and no secret may go into it. */
export interface Log {
  info: Write;
  warn: Write;
  error: Write;
}

/** An error is logged by its message alone: HTTP clients' errors carry the whole request. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
