import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import type { DiscordSettings } from '../../adapters/discord/discord.ts';
import type { GitHubSettings } from '../../adapters/github/github.ts';
import { isLoopback } from '../../adapters/http/loopback.ts';
import type { StackExchangeSettings } from '../../adapters/stackexchange/search.ts';
import type { Sharing } from '../bot/library.ts';
import { MODES, type Mode } from '../bot/manners.ts';

export interface Address {
  host: string;
  port: number;
}

export interface ServiceSettings extends Sharing {
  api: Address & { token: string | undefined };
  mode: Mode;
  stackExchange: StackExchangeSettings | undefined;
  discord: DiscordSettings | undefined;
  github: (GitHubSettings & Address) | undefined;
}

const PORT_ADVICE = 'must be a port number from 0 to 65535';
const port = z
  .string()
  .regex(/^\d+$/, PORT_ADVICE)
  .transform(Number)
  .pipe(z.number().max(65535, PORT_ADVICE));
const url = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
  .transform((text) => text.replace(/\/+$/, ''));
const list = z
  .string()
  .default('')
  .transform((text) => text.split(',').flatMap((item) => item.trim() || []));
const link = z
  .string()
  .regex(/^[^>]+>[^>]+$/, 'must list pairs such as owner/app>owner/library')
  .transform((pair) => {
    const [from, to] = pair.split('>') as [string, string];
    return { from: from.trim(), to: to.trim() };
  });

const variables = z.object({
  PORT: port.default(3000),
  TITLESMITH_HOST: z.string().default('127.0.0.1'),
  TITLESMITH_API_TOKEN: z.string().optional(),
  TITLESMITH_MODE: z.enum(MODES, `must be one of ${MODES.join(', ')}`).default('helpful'),
  TITLESMITH_PUBLIC_COLLECTIONS: list,
  TITLESMITH_LINKED_COLLECTIONS: list.pipe(z.array(link)),
  STACKEXCHANGE_SITE: z
    .string()
    .regex(/^[\w.-]+$/, 'must be a site such as stackoverflow.com')
    .optional(),
  STACKEXCHANGE_KEY: z.string().optional(),
  STACKEXCHANGE_API_URL: url.optional(),
  DISCORD_TOKEN: z.string().optional(),
  DISCORD_API_URL: url.optional(),
  GITHUB_APP_ID: z.string().regex(/^\d+$/, "must be the number on the App's settings page").optional(),
  GITHUB_PRIVATE_KEY: z.string().optional(),
  GITHUB_PRIVATE_KEY_FILE: z.string().optional(),
  GITHUB_WEBHOOK_SECRET: z.string().optional(),
  GITHUB_API_URL: url.optional(),
  WEBHOOK_PORT: port.default(3001),
  WEBHOOK_HOST: z.string().default('127.0.0.1'),
});
type Variables = z.infer<typeof variables>;

/** Throws one sentence that names the setting at fault. An empty variable counts as unset. */
export function readServiceSettings(environment: NodeJS.ProcessEnv): ServiceSettings {
  const parsed = variables.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value)),
  );
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw new Error(`${String(path[0])} ${message}.`);
  }
  const env = parsed.data;
  if (!isLoopback(env.TITLESMITH_HOST) && !env.TITLESMITH_API_TOKEN) {
    throw new Error(
      `Other machines could reach the API on ${env.TITLESMITH_HOST}, so set TITLESMITH_API_TOKEN.`,
    );
  }
  return {
    api: { host: env.TITLESMITH_HOST, port: env.PORT, token: env.TITLESMITH_API_TOKEN },
    mode: env.TITLESMITH_MODE,
    publicCollections: env.TITLESMITH_PUBLIC_COLLECTIONS,
    linkedCollections: env.TITLESMITH_LINKED_COLLECTIONS,
    stackExchange: env.STACKEXCHANGE_SITE
      ? { site: env.STACKEXCHANGE_SITE, key: env.STACKEXCHANGE_KEY, apiUrl: env.STACKEXCHANGE_API_URL }
      : undefined,
    discord: env.DISCORD_TOKEN ? { token: env.DISCORD_TOKEN, apiUrl: env.DISCORD_API_URL } : undefined,
    github: readGitHub(env),
  };
}

function readGitHub(env: Variables): ServiceSettings['github'] {
  const needed = Object.entries({
    GITHUB_APP_ID: env.GITHUB_APP_ID,
    'GITHUB_PRIVATE_KEY (or GITHUB_PRIVATE_KEY_FILE)': env.GITHUB_PRIVATE_KEY ?? env.GITHUB_PRIVATE_KEY_FILE,
    GITHUB_WEBHOOK_SECRET: env.GITHUB_WEBHOOK_SECRET,
  });
  const missing = needed.filter(([, value]) => !value).map(([name]) => name);
  if (missing.length === needed.length) return undefined;
  if (missing.length > 0) throw new Error(`The GitHub App also needs ${missing.join(' and ')}.`);
  return {
    appId: Number(env.GITHUB_APP_ID),
    privateKey: readPrivateKey(env),
    webhookSecret: env.GITHUB_WEBHOOK_SECRET!,
    apiUrl: env.GITHUB_API_URL,
    host: env.WEBHOOK_HOST,
    port: env.WEBHOOK_PORT,
  };
}

/** Checked now, since a bad key would otherwise show only at the first reply. */
function readPrivateKey({ GITHUB_PRIVATE_KEY: text, GITHUB_PRIVATE_KEY_FILE: file }: Variables): string {
  try {
    const key = createPrivateKey(text?.replaceAll('\\n', '\n') ?? readFileSync(file!));
    return key.export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    // The value is not quoted: it may be the key itself, in the wrong variable.
    if (syscall) throw new Error(`Cannot read the file that GITHUB_PRIVATE_KEY_FILE names (${code}).`);
    const name = text ? 'GITHUB_PRIVATE_KEY' : 'GITHUB_PRIVATE_KEY_FILE';
    throw new Error(
      `${name} does not hold a private key; use the whole .pem file from the App's settings page.`,
    );
  }
}
