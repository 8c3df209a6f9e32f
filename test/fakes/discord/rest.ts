import {
  type APIMessage,
  ApplicationFlags,
  ChannelType,
  RESTJSONErrorCodes as Code,
  PermissionFlagsBits,
} from 'discord-api-types/v10';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { z } from 'zod';
import type { FakeDiscord } from './discord.ts';
import * as limits from './limits.ts';
import { BOT, BOT_ID, DISCORD_TOKEN, GUILD } from './world.ts';

type Route = {
  Params: Record<string, string>;
  Querystring: Record<string, string>;
  Body: Record<string, unknown>;
};
const RENAMES_IN_TEN_MINUTES = 2;

class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: number,
  ) {
    super('Refused');
  }
}

function refuse(status: number, code: number): never {
  throw new Refusal(status, code);
}

const checked = <Shape extends z.ZodType>(shape: Shape, body: unknown) =>
  shape.safeParse(body).data ?? refuse(400, Code.InvalidFormBodyOrContentType);
const limited = (reply: FastifyReply, seconds: number) =>
  reply
    .code(429)
    .header('retry-after', seconds)
    .send({ message: 'Rate limited', retry_after: seconds, global: false });

export function addRoutes(api: FastifyInstance, discord: FakeDiscord): void {
  const { world, gateway } = discord;
  const channel = (id: string) => world.channels.get(id) ?? refuse(404, Code.UnknownChannel);
  const messageAt = ({ channel: id, message }: Route['Params']) => {
    const found = channel(id!) && world.messages.get(message!);
    return found && found.channel_id === id ? found : refuse(404, Code.UnknownMessage);
  };
  let registered: unknown[] = [];
  const renames = new Map<string, number>();

  api.setErrorHandler((error, _, reply) => {
    const { status = 500, code = 0 } = error as Refusal;
    return reply.code(status).send({ code, message: (error as Error).message });
  });
  api.addHook('preHandler', async ({ method, url, headers, body }) => {
    discord.requests.push({ method, path: url.replace('/api/v10', ''), body });
    const needsToken = !/\/(?:interactions|webhooks)\//.test(url);
    if (needsToken && headers.authorization !== `Bot ${DISCORD_TOKEN}`) refuse(401, 0);
  });

  api.get('/applications/@me', async () => ({
    id: BOT_ID,
    name: 'Titlesmith',
    bot_public: true,
    flags: discord.hasIntent ? ApplicationFlags.GatewayMessageContentLimited : 0,
  }));
  api.put('/applications/:id/commands', async ({ body }) => {
    registered = checked(limits.commands, body);
    return registered;
  });
  api.get('/applications/:id/commands', async () => registered);
  api.get('/users/@me/guilds', async () => [{ id: GUILD, permissions: String(world.botPermissions) }]);
  api.get('/gateway/bot', async () => ({
    url: gateway.url,
    shards: discord.shardCount,
    session_start_limit: { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 16 },
  }));

  api.get<Route>('/channels/:channel', async ({ params }) => channel(params.channel!));
  api.patch<Route>('/channels/:channel', async ({ params, body }, reply) => {
    const thread = channel(params.channel!);
    const { name, archived } = checked(limits.threadChange, body);
    if (!(world.botPermissions & PermissionFlagsBits.ManageThreads)) refuse(403, Code.MissingPermissions);
    if (thread.thread_metadata!.archived && archived !== false)
      refuse(400, Code.InvalidActionOnArchivedThread);
    renames.set(thread.id, (renames.get(thread.id) ?? 0) + 1);
    if (renames.get(thread.id)! > RENAMES_IN_TEN_MINUTES) return limited(reply, 590);
    thread.thread_metadata!.archived = false;
    return discord.changeThread(thread.id, { name });
  });
  api.get('/guilds/:id/threads/active', async () => ({
    threads: world.threadsOf().filter((each) => !each.thread_metadata!.archived),
  }));
  api.get<Route>('/channels/:channel/threads/archived/public', async ({ params, query }) => {
    const timeOf = (thread: { thread_metadata?: { archive_timestamp: string } }) =>
      Date.parse(thread.thread_metadata!.archive_timestamp);
    const older = world
      .threadsOf(params.channel)
      .filter((each) => each.thread_metadata!.archived && each.type !== ChannelType.PrivateThread)
      .filter((each) => !query.before || timeOf(each) < Date.parse(query.before))
      .sort((a, b) => timeOf(b) - timeOf(a));
    const limit = Math.min(Number(query.limit), 100);
    return { threads: older.slice(0, limit), has_more: older.length > limit };
  });

  const messages = '/channels/:channel/messages';
  api.get<Route>(messages, async ({ params, query }) =>
    [...world.messages.values()]
      .filter(({ id, channel_id }) => channel_id === params.channel && BigInt(id) > BigInt(query.after!))
      .slice(0, Number(query.limit))
      .map((each) => discord.asSeen(each))
      .reverse(),
  );
  api.get<Route>(`${messages}/:message`, async ({ params }) => discord.asSeen(messageAt(params)));
  api.post<Route>(messages, async ({ params, body }, reply) => {
    const { nonce, enforce_nonce, ...fields } = checked(limits.message, body);
    const reference = fields.message_reference;
    if (reference?.fail_if_not_exists && !world.messages.has(reference.message_id))
      refuse(400, Code.InvalidFormBodyOrContentType);
    const fault = discord.faults.shift();
    if (fault?.status === 429) return limited(reply, 0.01);
    if (fault && !fault.saves) refuse(fault.status, fault.code ?? 0);
    if (enforce_nonce && discord.nonces.has(nonce)) return discord.nonces.get(nonce);
    const message = world.addMessage(channel(params.channel!).id, { ...fields, author: BOT, nonce });
    discord.nonces.set(nonce, message);
    discord.deliver(message);
    await discord.afterMessage();
    return fault ? refuse(fault.status, 0) : message;
  });
  api.patch<Route>(`${messages}/:message`, async ({ params, body }) =>
    Object.assign(messageAt(params), checked(limits.message, body)),
  );
  api.delete<Route>(`${messages}/:message`, async ({ params }, reply) => {
    discord.deleteMessage(messageAt(params).id);
    return reply.code(204).send();
  });

  api.post<Route>('/interactions/:id/:token/callback', async ({ params, body }, reply) => {
    const interaction = discord.interactions.get(params.token!) ?? refuse(404, Code.UnknownInteraction);
    if (interaction.callbackType) refuse(400, Code.InteractionHasAlreadyBeenAcknowledged);
    const { type, data } = body as { type: number; data?: { flags?: number } };
    if (type === 4) interaction.answer = checked(limits.message, data) as unknown as APIMessage;
    if (type === 9) interaction.modal = checked(limits.modal, data);
    Object.assign(interaction, {
      callbackType: type,
      isEphemeral: Boolean((data?.flags ?? 0) & 64),
      acknowledgedAt: performance.now(),
    });
    return reply.code(204).send();
  });
  api.patch<Route>('/webhooks/:id/:token/messages/:original', async ({ params, body }) => {
    const interaction = discord.interactions.get(params.token!);
    if (!interaction?.callbackType) refuse(404, Code.UnknownWebhook);
    const fields = {
      id: interaction.id,
      author: BOT,
      channel_id: interaction.channelId,
      ...checked(limits.message, body),
    };
    interaction.answer = fields as unknown as APIMessage;
    return interaction.answer;
  });
}
