import { existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Adds the settings in ./.env to the environment, whose own values win. An empty setting counts as unset. */
export function loadEnvFile(): void {
  const fromFile = existsSync('.env') ? parseEnv(legacyHookDecode(readFileSync('.env'))) : {};
  for (const [name, value] of Object.entries(fromFile)) process.env[name] ??= value;
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith('TITLESMITH_') && value === '') delete process.env[name];
  }
}
