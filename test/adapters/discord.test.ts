import { GatewayIntentBits, RESTJSONErrorCodes } from 'discord-api-types/v10';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startDiscord } from '../../adapters/discord/discord.ts';
import { BOT_ID, DISCORD_TOKEN, FakeDiscord } from '../fakes/discord.ts';
import { eventually } from '../fakes/eventually.ts';
import { newBot } from '../fakes/workspace.ts';

const QUESTION = `<@${BOT_ID}> pump stalls`;

async function newServer(): Promise<FakeDiscord> {
  const discord = await new FakeDiscord().start();
  onTestFinished(() => discord.close());
  return discord;
}

async function logIn(discord: FakeDiscord, made = newBot()) {
  const client = await startDiscord(made.bot, { token: DISCORD_TOKEN, apiUrl: discord.apiUrl }, made.log);
  onTestFinished(() => client.close());
  return { ...made, client };
}

test('only a person who mentions the bot is answered, once, with no privileged intent', async () => {
  const discord = await newServer();
  await logIn(discord);
  discord.write('pump stalls');
  discord.write(QUESTION, { fromBot: true });
  discord.write('thanks, bot', { pingsByReply: true });
  const first = discord.write(QUESTION);
  await eventually(() => expect(discord.repliesTo(first)).toHaveLength(1));
  discord.nonces.clear();
  discord.deliver(first);
  const second = discord.write(`<@!${BOT_ID}> valve leaks`);
  await eventually(() => expect(discord.repliesTo(second)).toHaveLength(1));

  expect(discord.created.map(({ content }) => content)).toEqual([
    '**Suggested titles**\n1. About pump\n2. About stalls',
    '**Suggested titles**\n1. About valve\n2. About leaks',
  ]);
  expect(discord.intents).toBe(GatewayIntentBits.Guilds | GatewayIntentBits.GuildMessages);
});

test('a reply that was sent but not recorded is found, pages later and with its nonce forgotten', async () => {
  const discord = await newServer();
  const first = await logIn(discord);
  const { ledger } = first.store;
  const finish = vi.spyOn(ledger, 'finish').mockImplementation(() => {});
  const question = discord.write(QUESTION);
  for (let i = 0; i < 150; i++) discord.write('chatter');
  await eventually(() => expect(finish).toHaveBeenCalled());
  await first.bot.stop();
  await first.client.close();
  finish.mockRestore();
  discord.nonces.clear();

  const { logged } = await logIn(discord, newBot({ store: first.store }));
  await eventually(() => expect(ledger.unfinished('discord')).toEqual([]));
  expect(discord.repliesTo(question)).toHaveLength(1);
  expect(logged.at(-1)).toMatchObject({ message: 'Found an earlier reply' });
});

test('where it may not read the history, it answers with a plain message', async () => {
  const discord = await newServer();
  await logIn(discord);
  const code = RESTJSONErrorCodes.CannotReplyWithoutPermissionToReadMessageHistory;
  discord.refuse = (body) => body.message_reference && { status: 400, code };
  const question = discord.write(QUESTION);
  await eventually(() => expect(discord.repliesTo(question)).toHaveLength(1));
});

test('where it may not write, it tries once and logs the code', async () => {
  const discord = await newServer();
  const { logged } = await logIn(discord);
  discord.refuse = vi.fn(() => ({ status: 403, code: RESTJSONErrorCodes.MissingPermissions }));
  discord.write(QUESTION);
  await eventually(() => expect(logged.at(-1)).toMatchObject({ error: 'Discord error 50013: Refused' }));
  expect(discord.refuse).toHaveBeenCalledTimes(1);
});

test('a wrong token is one sentence', async () => {
  const { apiUrl } = await newServer();
  const { bot, log } = newBot();
  await expect(startDiscord(bot, { token: 'wrong', apiUrl }, log)).rejects.toThrow(
    /^Discord refused DISCORD_TOKEN;/,
  );
});
