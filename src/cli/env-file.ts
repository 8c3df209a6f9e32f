import { appendFileSync, chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Adds the settings in ./.env to the environment, whose own values win. An empty setting counts as unset. */
export function loadEnvFile(): void {
  // Python users often have a folder of that name.
  const fromFile = statSync('.env', { throwIfNoEntry: false })?.isFile()
    ? parseEnv(legacyHookDecode(readFileSync('.env')))
    : {};
  for (const [name, value] of Object.entries(fromFile)) process.env[name] ??= value;
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith('TITLESMITH_') && value === '') delete process.env[name];
  }
}

/** Adds secrets to ./.env, which then only its owner may read. */
export function addToEnvFile(settings: Record<string, string>): void {
  const lines = Object.entries(settings).map(([name, value]) => `\n${name}='${value}'`);
  try {
    appendFileSync('.env', '', { mode: 0o600 });
    chmodSync('.env', 0o600);
    // PowerShell saves UTF-16, to which UTF-8 cannot simply be added.
    const isReplaced = (line: string) => Object.hasOwn(settings, line.split('=')[0]!.trim());
    const kept = legacyHookDecode(readFileSync('.env'))
      .split('\n')
      .filter((line) => !isReplaced(line));
    if (lines.length > 0)
      writeFileSync('.env', `${kept.join('\n').trimEnd()}${lines.join('')}\n`.trimStart());
  } catch (error) {
    throw new Error(`Cannot write .env in this folder (${(error as NodeJS.ErrnoException).code}).`);
  }
}
