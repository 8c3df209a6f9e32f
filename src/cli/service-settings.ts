import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import type { DiscordSettings } from '../../adapters/discord/discord.ts';
import type { GitHubSettings } from '../../adapters/github/app.ts';
import { isLoopback } from '../../adapters/http/loopback.ts';
import type { StackExchangeSettings } from '../../adapters/stackexchange/search.ts';
import type { Admission } from '../bot/gate.ts';
import type { Sharing } from '../bot/library.ts';
import { MODES, type Mode } from '../bot/policy.ts';

export interface Address {
  host: string;
  port: number;
}

export type BotSettings = Sharing & Admission & { mode: Mode; searchesOutside: boolean };

export interface ServiceSettings {
  bot: BotSettings;
  redisUrl: string | undefined;
  api: Address & { token: string | undefined };
  stackExchange: StackExchangeSettings;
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
const allowed = z
  .string()
  .toLowerCase()
  .regex(/^(?:discord:\d+|github:[\w-]+)$/, 'must list entries such as discord:SERVER_ID and github:OWNER');
const limit = z
  .string()
  .regex(/^[1-9]\d*$/, 'must be a number of posts a minute, from 1')
  .transform(Number);

const variables = z.object({
  PORT: port.default(3000),
  REDIS_URL: z
    .url({ protocol: /^rediss?$/, error: 'must be a URL such as redis://localhost:6379' })
    .optional(),
  TITLESMITH_HOST: z.string().default('127.0.0.1'),
  TITLESMITH_API_TOKEN: z.string().optional(),
  TITLESMITH_MODE: z.enum(MODES, `must be one of ${MODES.join(', ')}`).default('helpful'),
  TITLESMITH_PUBLIC_COLLECTIONS: list,
  TITLESMITH_LINKED_COLLECTIONS: list.pipe(z.array(link)),
  TITLESMITH_ALLOWED: list.pipe(z.array(allowed)),
  TITLESMITH_USER_LIMIT: limit.default(10),
  TITLESMITH_SERVER_LIMIT: limit.default(120),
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
export const SERVICE_VARIABLES = Object.keys(variables.shape);
type Variables = z.infer<typeof variables>;

/** Throws one sentence that names the setting at fault. An empty variable counts as unset. */
function readVariables(environment: NodeJS.ProcessEnv): Variables {
  const parsed = variables.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value)),
  );
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new Error(`${String(path[0])} ${message}.`);
}

export function readBotSettings(environment: NodeJS.ProcessEnv): BotSettings {
  const env = readVariables(environment);
  return {
    mode: env.TITLESMITH_MODE,
    publicCollections: env.TITLESMITH_PUBLIC_COLLECTIONS,
    linkedCollections: env.TITLESMITH_LINKED_COLLECTIONS,
    allowed: env.TITLESMITH_ALLOWED,
    userLimit: env.TITLESMITH_USER_LIMIT,
    tenantLimit: env.TITLESMITH_SERVER_LIMIT,
    searchesOutside: env.STACKEXCHANGE_SITE !== undefined,
  };
}

export const readRedisUrl = (environment: NodeJS.ProcessEnv) => readVariables(environment).REDIS_URL;

export function readWebhookAddress(environment: NodeJS.ProcessEnv): Address {
  const { WEBHOOK_HOST: host, WEBHOOK_PORT: port } = readVariables(environment);
  return { host, port };
}

export function readServiceSettings(environment: NodeJS.ProcessEnv): ServiceSettings {
  const env = readVariables(environment);
  if (!isLoopback(env.TITLESMITH_HOST) && !env.TITLESMITH_API_TOKEN) {
    throw new Error(
      `Other machines could reach the API on ${env.TITLESMITH_HOST}, so set TITLESMITH_API_TOKEN.`,
    );
  }
  return {
    bot: readBotSettings(environment),
    redisUrl: env.REDIS_URL,
    api: { host: env.TITLESMITH_HOST, port: env.PORT, token: env.TITLESMITH_API_TOKEN },
    stackExchange: {
      site: env.STACKEXCHANGE_SITE ?? 'stackoverflow.com',
      key: env.STACKEXCHANGE_KEY,
      apiUrl: env.STACKEXCHANGE_API_URL,
    },
    discord: env.DISCORD_TOKEN ? { token: env.DISCORD_TOKEN, apiUrl: env.DISCORD_API_URL } : undefined,
    github: readGitHub(env),
  };
}

function readGitHub(env: Variables): ServiceSettings['github'] {
  const needed = Object.entries({
    GITHUB_APP_ID: env.GITHUB_APP_ID,
    'GITHUB_PRIVATE_KEY (or GITHUB_PRIVATE_KEY_FILE)': env.GITHUB_PRIVATE_KEY ?? env.GITHUB_PRIVATE_KEY_FILE,
  });
  const missing = needed.filter(([, value]) => !value).map(([name]) => name);
  if (missing.length === needed.length && !env.GITHUB_WEBHOOK_SECRET) return undefined;
  if (missing.length > 0) throw new Error(`The GitHub App also needs ${missing.join(' and ')}.`);
  return {
    appId: Number(env.GITHUB_APP_ID),
    privateKey: readPrivateKey(env),
    webhookSecret: env.GITHUB_WEBHOOK_SECRET,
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
