import { readFileSync, statSync } from 'node:fs';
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
