import { createInterface } from 'node:readline';

/** A line from stdin, or nothing if it has ended. A terminal does not show a secret as it is typed. */
export async function ask(question: string, { isSecret = false } = {}): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, terminal: isSecret && process.stdin.isTTY });
  lines.on('SIGINT', () => process.exit(130));
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (isSecret || !process.stdin.isTTY) process.stderr.write('\n');
  return value.trim();
}
