import { type APIApplication, ApplicationFlags, OAuth2Scopes, REST, Routes } from 'discord.js';
import { messageOf } from '../../src/bot/log.ts';
import { COMMANDS } from './commands.ts';
import { PERMISSIONS } from './status.ts';

export interface Login {
  token: string;
  /** Without the version, which discord.js adds. */
  apiUrl?: string | undefined;
}

const CONTENT_FLAGS = ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

export const restOptions = ({ apiUrl }: Login) => (apiUrl ? { api: apiUrl } : {});

/** Checks the token, and says what the application may do. */
export async function describeApplication(login: Login) {
  try {
    const { id, name, flags, bot_public } = (await restFor(login).get(
      Routes.currentApplication(),
    )) as APIApplication;
    const scope = `${OAuth2Scopes.Bot} ${OAuth2Scopes.ApplicationsCommands}`;
    const query = new URLSearchParams({ client_id: id, scope, permissions: String(PERMISSIONS) });
    const inviteUrl = `https://discord.com/oauth2/authorize?${query}`;
    return { id, name, inviteUrl, isPublic: bot_public, readsContent: (flags & CONTENT_FLAGS) !== 0 };
  } catch (error) {
    throw new Error(
      (error as { status?: number }).status === 401
        ? 'Discord refused DISCORD_TOKEN; copy a new one from the Bot page of the developer portal.'
        : `Cannot reach Discord: ${messageOf(error).replace(/\.$/, '')}.`,
    );
  }
}

export async function registerCommands(login: Login, applicationId: string): Promise<void> {
  await restFor(login).put(Routes.applicationCommands(applicationId), { body: COMMANDS });
}

export const restFor = (login: Login) => new REST(restOptions(login)).setToken(login.token);
