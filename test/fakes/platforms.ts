/** A real bot and a real adapter, connected to a fake platform. All of it ends with the test. */
import { expect, onTestFinished } from 'vitest';
import { startDiscord } from '../../adapters/discord/discord.ts';
import { type GitHubSettings, startGitHub } from '../../adapters/github/app.ts';
import { FakeDiscord, type Interaction } from './discord/discord.ts';
import { ADMIN, DISCORD_TOKEN } from './discord/world.ts';
import { eventually } from './eventually.ts';
import { FakeGitHub } from './github/github.ts';
import { APP_ID, PRIVATE_KEY, WEBHOOK_SECRET } from './github/world.ts';
import { newBot } from './workspace.ts';

type Options = Parameters<typeof newBot>[0];

export async function newDiscord(fields: Partial<FakeDiscord> = {}): Promise<FakeDiscord> {
  const discord = await Object.assign(new FakeDiscord(), fields).start();
  onTestFinished(() => discord.close());
  return discord;
}

export function answerTo(interaction: Interaction) {
  return eventually(() => {
    expect(interaction.answer).toBeDefined();
    return interaction.answer!;
  });
}

export async function logIn(discord: FakeDiscord, options: Options = {}) {
  const made = newBot(options);
  const client = await startDiscord(
    made.bot,
    { token: DISCORD_TOKEN, apiUrl: discord.apiUrl, pauseMs: 0 },
    made.log,
  );
  const stop = () => made.bot.stop().then(client.close);
  onTestFinished(stop);
  const administer = async (name: string, values = {}) =>
    (await answerTo(discord.command(`titlesmith ${name}`, values, { user: ADMIN }))).content;
  async function switchOn(channel: string): Promise<void> {
    await administer('channel', { channel, enabled: true });
    await eventually(() => expect(made.logged).toContainEqual(expect.objectContaining({ channel })));
    await made.bot.library.embedMissing();
  }
  return { ...made, stop, administer, switchOn };
}

export async function newGitHub(host?: string): Promise<FakeGitHub> {
  const github = await new FakeGitHub(host).start();
  onTestFinished(() => github.close());
  return github;
}

export async function startApp(
  github: FakeGitHub,
  options: Options = {},
  settings: Partial<GitHubSettings> = {},
) {
  const made = newBot(options);
  const credentials = { appId: APP_ID, privateKey: PRIVATE_KEY, apiUrl: github.apiUrl };
  const app = startGitHub(
    made.bot,
    { ...credentials, webhookSecret: WEBHOOK_SECRET, pauseMs: 0, ...settings },
    made.log,
  );
  github.webhookUrl = await app.webhooks?.listen({ host: '127.0.0.1', port: 0 });
  async function stop(): Promise<void> {
    await made.bot.stop();
    await app.webhooks?.close();
  }
  onTestFinished(stop);
  const settled = () => eventually(() => expect(made.store.ledger.unfinished('github')).toEqual([]));
  return { ...made, ...app, stop, settled };
}

/** The titles of every stored post. */
export function storedTitles({ store }: Pick<ReturnType<typeof newBot>, 'store'>): string[] {
  return store.collections
    .all()
    .flatMap(({ id }) => store.posts.keys(id).map((key) => store.posts.byKey(id, key)!.title));
}
