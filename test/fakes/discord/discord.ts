import { type APIMessage, ChannelType, GatewayIntentBits } from 'discord-api-types/v10';
import { fastify } from 'fastify';
import { FakeGateway } from './gateway.ts';
import { addRoutes } from './rest.ts';
import { AUTHOR, BOT_ID, CHAT, type Channel, FORUM, GUILD, type User, World } from './world.ts';

export interface Interaction {
  id: string;
  channelId: string;
  sentAt: number;
  acknowledgedAt?: number;
  callbackType?: number;
  isEphemeral?: boolean;
  modal?: { custom_id: string; components: { component: { custom_id: string } }[] };
  answer?: APIMessage;
}

interface Where {
  channel?: string;
  user?: User;
}

interface Writing extends Where {
  /** By name. */
  files?: Record<string, string | Buffer>;
  replyTo?: APIMessage;
  id?: string;
}

/** Discord's gateway, REST API and attachments on loopback, and what people do there. */
export class FakeDiscord {
  apiUrl = '';
  /** Whether the privileged intent is switched on. */
  hasIntent = false;
  shardCount = 1;
  servesFiles = true;
  readonly world = new World();
  readonly requests: { method: string; path: string; body: unknown }[] = [];
  /** The next requests to make a message fail in these ways. With `saves`, it is made all the same. */
  readonly faults: { status: number; code?: number; saves?: boolean }[] = [];
  /** Runs after a message is made, before the request is answered. */
  afterMessage: () => Promise<void> = async () => {};
  /** Discord forgets nonces after some minutes. */
  readonly nonces = new Map<unknown, APIMessage>();
  /** By token. */
  readonly interactions = new Map<string, Interaction>();

  readonly #server = fastify({ forceCloseConnections: true });
  readonly gateway = new FakeGateway(this.#server.server, this.world, () => this.hasIntent);
  readonly #files = new Map<string, Buffer>();

  async start(): Promise<this> {
    this.#server.register(async (api) => addRoutes(api, this), { prefix: '/api/v10' });
    this.#server.get<{ Params: { id: string }; Querystring: { hm?: string } }>(
      '/files/:id',
      ({ params, query }, reply) =>
        query.hm && this.servesFiles ? reply.send(this.#files.get(params.id)) : reply.code(404).send(),
    );
    const origin = await this.#server.listen({ host: '127.0.0.1', port: 0 });
    this.apiUrl = `${origin}/api`;
    this.gateway.url = origin.replace('http', 'ws');
    return this;
  }

  async close(): Promise<void> {
    this.gateway.close();
    await this.#server.close();
  }

  /** Without the privileged intent, only the bot's own messages, direct ones and mentions have their content. */
  asSeen(message: APIMessage): APIMessage {
    const isOpen =
      this.gateway.intents & GatewayIntentBits.MessageContent || !('guild_id' in message && message.guild_id);
    const isForBot = [message.author, ...message.mentions].some(({ id }) => id === BOT_ID);
    const referenced = message.referenced_message && {
      referenced_message: this.asSeen(message.referenced_message),
    };
    return { ...message, ...referenced, ...(!isOpen && !isForBot && { content: '', attachments: [] }) };
  }

  write(
    content: string,
    { channel = CHAT, user = AUTHOR, files = {}, replyTo, id }: Writing = {},
  ): APIMessage {
    const message = this.world.addMessage(channel, {
      ...(id && { id }),
      author: user,
      content,
      attachments: this.#attach(files),
      mention_roles: content.match(/(?<=<@&)\d+/g) ?? [],
      mentions: content.includes(BOT_ID) || replyTo?.author.id === BOT_ID ? [{ id: BOT_ID }] : [],
      ...(replyTo && { type: 19, referenced_message: replyTo }),
    });
    this.deliver(message);
    return message;
  }

  deliver(message: APIMessage): void {
    this.gateway.dispatch('MESSAGE_CREATE', this.asSeen(message));
  }

  editMessage(id: string, content: string): void {
    this.gateway.dispatch(
      'MESSAGE_UPDATE',
      this.asSeen(Object.assign(this.world.messages.get(id)!, { content })),
    );
  }

  deleteMessage(id: string): void {
    const { channel_id } = this.world.messages.get(id)!;
    this.world.messages.delete(id);
    this.gateway.dispatch('MESSAGE_DELETE', {
      id,
      channel_id,
      guild_id: this.world.channels.get(channel_id)?.guild_id,
    });
  }

  /** A thread, which is announced before its first message exists. Without a body, it has none. */
  post(
    name: string,
    body?: string,
    options: Writing & { archived?: boolean; type?: ChannelType } = {},
  ): string {
    const {
      channel = FORUM,
      user = AUTHOR,
      archived = false,
      type = ChannelType.PublicThread,
      id = this.world.nextId(),
    } = options;
    const archive_timestamp = new Date(1e12 + 1000 * this.world.channels.size).toISOString();
    const thread_metadata = { archived, locked: false, archive_timestamp, auto_archive_duration: 60 };
    const thread = {
      id,
      type,
      name,
      guild_id: GUILD,
      parent_id: channel,
      owner_id: user.id,
      thread_metadata,
    };
    this.world.channels.set(id, thread);
    this.gateway.dispatch('THREAD_CREATE', { ...thread, newly_created: true });
    if (body !== undefined) this.write(body, { ...options, channel: id, id });
    return id;
  }

  changeThread(id: string, change: Partial<Channel>): Channel {
    const channel = Object.assign(this.world.channels.get(id)!, change);
    this.gateway.dispatch(channel.thread_metadata ? 'THREAD_UPDATE' : 'CHANNEL_UPDATE', channel);
    return channel;
  }

  deleteChannel(id: string): void {
    const channel = this.world.channels.get(id)!;
    for (const gone of [channel, ...this.world.threadsOf(id)]) this.world.channels.delete(gone.id);
    this.gateway.dispatch(channel.thread_metadata ? 'THREAD_DELETE' : 'CHANNEL_DELETE', channel);
  }

  removeBot(): void {
    this.world.isInGuild = false;
    this.gateway.dispatch('GUILD_DELETE', { id: GUILD });
  }

  /** The bot's messages that answer this one, or this thread's first. */
  repliesTo(message: APIMessage | string): APIMessage[] {
    const id = typeof message === 'string' ? message : message.id;
    return [...this.world.messages.values()].filter(({ nonce }) => nonce === id);
  }

  /** `name` may have a subcommand after a space. A file is given as `{ files }`. */
  command(name: string, values: Record<string, unknown> = {}, where: Where = {}): Interaction {
    const resolved: Record<string, Record<string, object>> = { attachments: {}, channels: {}, users: {} };
    const options = Object.entries(values).map(([option, value]) => {
      const resolve = (type: number, kind: string, item: { id: string }) => {
        resolved[kind]![item.id] = item;
        return { name: option, type, value: item.id };
      };
      if (option === 'file')
        return resolve(11, 'attachments', this.#attach(value as Record<string, string>)[0]!);
      if (option === 'channel') return resolve(7, 'channels', this.world.channels.get(value as string)!);
      if (option === 'member') return resolve(6, 'users', value as User);
      return { name: option, type: { string: 3, number: 4, boolean: 5 }[typeof value as string], value };
    });
    const [command, subcommand] = name.split(' ');
    const nested = subcommand ? [{ name: subcommand, type: 1, options }] : options;
    return this.#interact(2, { id: '1', type: 1, name: command, options: nested, resolved }, where);
  }

  /** The target of a context menu always has its content. */
  useMenu(name: string, target: APIMessage, where: Where = {}): Interaction {
    return this.#interact(
      2,
      { id: '1', type: 3, name, target_id: target.id, resolved: { messages: { [target.id]: target } } },
      where,
    );
  }

  submit({ modal, channelId }: Interaction, value: string): Interaction {
    const component = { type: 4, id: 2, custom_id: modal!.components[0]!.component.custom_id, value };
    return this.#interact(
      5,
      { custom_id: modal!.custom_id, components: [{ type: 18, id: 1, component }] },
      { channel: channelId },
    );
  }

  /** Presses the button, or picks the menu's option, with this label. */
  press(message: APIMessage, label: string, user = AUTHOR): Interaction {
    type Control = {
      type: number;
      custom_id: string;
      label?: string;
      options?: { label: string; value: string }[];
    };
    const controls = (message.components as { components: Control[] }[]).flatMap((row) => row.components);
    const optionOf = ({ options }: Control) => options?.find((option) => option.label === label);
    const control = controls.find((each) => each.label === label || optionOf(each));
    if (!control) throw new Error(`The message has no control "${label}".`);
    const data = {
      component_type: control.type,
      custom_id: control.custom_id,
      values: [optionOf(control)?.value],
    };
    return this.#interact(3, data, { channel: message.channel_id, user }, message);
  }

  #interact(
    type: number,
    data: object,
    { channel: channelId = CHAT, user = AUTHOR }: Where,
    message?: APIMessage,
  ): Interaction {
    const interaction = { id: this.world.nextId(), channelId, sentAt: performance.now() };
    const token = `fake-interaction-token-${interaction.id}`;
    this.interactions.set(token, interaction);
    const channel = this.world.channels.get(channelId)!;
    const who = channel.guild_id
      ? { guild_id: GUILD, member: { user, roles: [], permissions: user.permissions } }
      : { user };
    const required = {
      application_id: BOT_ID,
      entitlements: [],
      authorizing_integration_owners: {},
      app_permissions: '0',
    };
    this.gateway.dispatch('INTERACTION_CREATE', {
      id: interaction.id,
      token,
      type,
      data,
      channel,
      message,
      ...who,
      ...required,
    });
    return interaction;
  }

  #attach(files: Record<string, string | Buffer>) {
    return Object.entries(files).map(([filename, content]) => {
      const id = this.world.nextId();
      this.#files.set(id, Buffer.from(content));
      const url = `${new URL(this.apiUrl).origin}/files/${id}?ex=1&is=1&hm=signature`;
      return {
        id,
        filename,
        size: Buffer.byteLength(content),
        url,
        ...(filename.endsWith('.png') && { content_type: 'image/png' }),
      };
    });
  }
}
