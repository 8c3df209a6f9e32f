import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { closest } from 'fastest-levenshtein';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { MODES } from '../../src/bot/policy.ts';
import { type Client, noneIfRefused } from './client.ts';
import { repoParameters } from './posts.ts';

export const SETTINGS_PATH = '.github/titlesmith.yml';
const MAX_BYTES = 20_000;

const names = z.array(z.string()).max(100);

/** docs/titlesmith.schema.json is made from this, and a test keeps the two the same. */
export const repoSettings = z
  .strictObject({
    mode: z.enum(MODES).describe('When a new issue or discussion gets a comment.'),
    titles: z.int().min(1).max(10).describe('How many titles a comment shows.'),
    links: z.int().min(0).max(3).describe('How many related posts a comment shows, at most.'),
    cutOff: z
      .number()
      .min(0)
      .max(1)
      .describe('The least score of a link in a comment that nobody asked for.'),
    skipLabels: names.describe('A post with one of these labels gets no comment unasked.'),
    skipAuthors: names.describe('A post by one of these logins gets no comment unasked.'),
    linkedRepositories: z
      .array(z.string().regex(/^[\w.-]+\/[\w.-]+$/, 'expected owner/repo'))
      .max(10)
      .describe('Public repositories whose posts may be linked too.'),
    dryRun: z.boolean().describe('Log what would be said, and write nothing to GitHub.'),
  })
  .partial();

export type RepoSettings = z.infer<typeof repoSettings>;

/** With a `problem`, the settings are those of its keys that are sound. */
export interface SettingsFile {
  settings: RepoSettings;
  problem?: string;
}

/** From the default branch. An App that may not read contents finds none. */
export async function fetchSettings(client: Client, name: string): Promise<SettingsFile> {
  const route = 'GET /repos/{owner}/{repo}/contents/{+path}';
  const file = await client
    .request(route, { ...repoParameters(name), path: SETTINGS_PATH })
    .catch(noneIfRefused);
  const { content = '', size = 0 } = (file?.data ?? {}) as { content?: string; size?: number };
  if (size > MAX_BYTES) return faulty(`it is larger than ${MAX_BYTES / 1000} kB`);
  return readSettings(legacyHookDecode(Buffer.from(content, 'base64')));
}

export function readSettings(text: string): SettingsFile {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) return faulty(`line ${error.linePos?.[0].line} is not valid YAML`);
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch {
    return faulty('its aliases are not valid YAML');
  }
  if (typeof value !== 'object' || Array.isArray(value))
    return faulty('it must hold lines such as "mode: helpful"');

  const keys = Object.keys(repoSettings.shape);
  const problems: string[] = [];
  const settings: RepoSettings = {};
  for (const [written, given] of Object.entries(value!)) {
    const key = keys.find((known) => known.toLowerCase() === written.toLowerCase()) ?? written;
    const setting = typeof given === 'string' ? given.toLowerCase() : given;
    // A key with nothing after it says nothing.
    const { data, error } = repoSettings.safeParse({ [key]: setting ?? undefined });
    Object.assign(settings, data);
    if (!keys.includes(key))
      problems.push(`"${key.slice(0, 40)}" is no setting; the nearest is "${closest(key, keys)}"`);
    else if (error) problems.push(`"${key}": ${error.issues[0]!.message.replace(/^[^:]*: /, '')}`);
  }
  return problems.length > 0 ? faulty(problems.slice(0, 3).join('; '), settings) : { settings };
}

function faulty(cause: string, settings: RepoSettings = {}): SettingsFile {
  return { settings, problem: `${SETTINGS_PATH} has a fault: ${cause}.` };
}
