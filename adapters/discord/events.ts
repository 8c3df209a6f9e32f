import {
  type APIThreadChannel,
  ChannelType,
  GatewayDispatchEvents as Dispatch,
  Events,
  type GatewayMessageCreateDispatchData,
  type GatewayMessageDeleteBulkDispatchData,
  type GatewayMessageDeleteDispatchData,
  type GatewayReadyDispatchData,
  type Guild,
} from 'discord.js';
import { messageOf } from '../../src/bot/log.ts';
import { type Context, isAllowed, PLATFORM, storeId } from './context.ts';
import { concernsBot, takeMessage, threadAround } from './messages.ts';
import { isIndexed } from './server-settings.ts';
import type { Sync } from './sync.ts';
import { isForum, refreshThread, removeStarter, removeThread, type ThreadName } from './threads.ts';

type MessageName = GatewayMessageDeleteDispatchData;

/** Takes the gateway's raw events, since discord.js drops those of messages and threads that it has not cached. */
export function handleEvents(context: Context, sync: Sync, ready: Promise<unknown>): void {
  const { client, bot, log } = context;
  const turns = new Map<string, Promise<unknown>>();
  const report = (error: unknown) =>
    log.error({ platform: PLATFORM, error: messageOf(error) }, 'Could not take an event');

  /** One channel's events keep their order, though some wait for a download. */
  function inTurn(channelId: string, task: () => unknown): void {
    const turn: Promise<unknown> = (turns.get(channelId) ?? ready)
      .then(task)
      .catch(report)
      .finally(() => turns.get(channelId) === turn && turns.delete(channelId));
    turns.set(channelId, turn);
  }

  function resync(guild: Guild, onlyNew: boolean): void {
    sync.server(guild, { onlyNew }).catch(report);
  }

  async function refresh(name: ThreadName | undefined): Promise<void> {
    if (name && isAllowed(context, name.guildId) && isIndexed(context, name.guildId, name.parentId))
      await refreshThread(context, name);
  }

  /** The thread that a message is the start of. */
  async function startedBy(message: MessageName): Promise<ThreadName | undefined> {
    const { id, channel_id: parentId, guild_id: guildId } = message;
    if (id === parentId) return threadAround(context, message);
    return guildId && bot.places.has(storeId(parentId), id) ? { guildId, parentId, id } : undefined;
  }

  async function takeDeletion(message: MessageName): Promise<void> {
    const thread = await startedBy(message).catch(() => undefined);
    if (thread) removeStarter(context, thread, message.channel_id);
    else bot.retract({ platform: PLATFORM, id: message.id }, { channel: message.channel_id });
  }

  const nameOf = ({ guild_id, parent_id, id }: APIThreadChannel) => ({
    guildId: guild_id!,
    parentId: parent_id!,
    id,
  });

  client.ws.on(Dispatch.MessageCreate, (message: GatewayMessageCreateDispatchData) => {
    if (concernsBot(context, message)) inTurn(message.channel_id, () => takeMessage(context, message));
  });
  client.ws.on(Dispatch.MessageUpdate, (message: MessageName) =>
    inTurn(message.channel_id, async () => refresh(await startedBy(message))),
  );
  client.ws.on(Dispatch.MessageDelete, (message: MessageName) =>
    inTurn(message.channel_id, () => takeDeletion(message)),
  );
  client.ws.on(Dispatch.MessageDeleteBulk, ({ ids, ...place }: GatewayMessageDeleteBulkDispatchData) => {
    for (const id of ids) inTurn(place.channel_id, () => takeDeletion({ id, ...place }));
  });
  client.ws.on(Dispatch.ThreadCreate, (thread: APIThreadChannel) => {
    // A forum's post is taken with its first message, which may come later.
    if (thread.type !== ChannelType.PrivateThread && !isForum(context, thread.parent_id!))
      inTurn(thread.id, () => refresh(nameOf(thread)));
  });
  client.ws.on(Dispatch.ThreadUpdate, (thread: APIThreadChannel) =>
    inTurn(thread.id, () => refresh(nameOf(thread))),
  );
  client.ws.on(Dispatch.ThreadDelete, (thread: APIThreadChannel) =>
    inTurn(thread.id, () => removeThread(context, nameOf(thread))),
  );

  client.on(Events.ChannelDelete, (channel) => {
    if (channel.isDMBased()) return;
    inTurn(channel.id, () => {
      for (const id of [channel.id, ...('threads' in channel ? channel.threads.cache.keys() : [])])
        bot.places.removeRequests(storeId(channel.guildId), id);
      resync(channel.guild, true);
    });
  });
  // Any of these can cost the bot its access to a channel, or give it back.
  const checkAccess = (changed: object) =>
    'guild' in changed && inTurn('servers', () => resync(changed.guild as Guild, true));
  client.on(Events.ChannelUpdate, checkAccess);
  client.on(Events.GuildRoleUpdate, checkAccess);
  client.on(Events.GuildRoleDelete, checkAccess);
  client.on(Events.GuildMemberUpdate, checkAccess);
  // Not for an outage, which is GuildUnavailable.
  client.on(Events.GuildDelete, ({ id }) => inTurn('servers', () => bot.places.removeTenant(storeId(id))));
  // A new session tells of a removal only by leaving the server out.
  client.ws.on(Dispatch.Ready, ({ guilds }: GatewayReadyDispatchData, shardId: number) => {
    const present = new Set(guilds.map(({ id }) => id));
    for (const { id } of client.guilds.cache
      .filter((each) => each.shardId === shardId && !present.has(each.id))
      .values())
      inTurn('servers', () => bot.places.removeTenant(storeId(id)));
  });
  // After an outage, and after a connection that could not be resumed.
  client.on(
    Events.GuildAvailable,
    (guild) => client.isReady() && inTurn('servers', () => resync(guild, false)),
  );
}
