import {
  type APIMessage,
  ChannelType,
  GatewayDispatchEvents,
  GatewayOpcodes,
  RESTJSONErrorCodes,
  type RESTPostAPIChannelMessageJSONBody,
} from 'discord-api-types/v10';
import { type FastifyReply, fastify } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';

export const DISCORD_TOKEN = 'fake-discord-token';
export const BOT_ID = '900000000000000001';
const GUILD_ID = '900000000000000002';
const CHANNEL_ID = '900000000000000003';

const BOT = { id: BOT_ID, username: 'titlesmith', discriminator: '0', bot: true };
const PERSON = { id: '900000000000000004', username: 'ada', discriminator: '0', bot: false };
const GUILD = {
  id: GUILD_ID,
  name: 'Help',
  roles: [],
  members: [],
  channels: [{ id: CHANNEL_ID, type: ChannelType.GuildText, name: 'help' }],
};

type Created = RESTPostAPIChannelMessageJSONBody;

/** Discord's gateway and REST API on loopback, with one server that has one channel. */
export class FakeDiscord {
  apiUrl = '';
  /** What the client asked for when it identified. */
  intents = 0;
  /** The requests that made a message. */
  readonly created: Created[] = [];
  /** Replace it to answer a request with an error instead. */
  refuse: (body: Created) => { status: number; code: number } | undefined = () => undefined;
  /** Discord forgets nonces after some minutes. */
  readonly nonces = new Map<unknown, APIMessage>();

  readonly #server = fastify({ forceCloseConnections: true });
  readonly #gateway = new WebSocketServer({ server: this.#server.server });
  readonly #messages: APIMessage[] = [];
  #sequence = 0;
  #lastId = 1_000_000_000_000_000_000n;

  async start(): Promise<this> {
    const server = this.#server;
    server.addHook('onRequest', async ({ headers }, reply) => {
      if (headers.authorization !== `Bot ${DISCORD_TOKEN}`) return fail(reply, 401, 0);
    });
    server.get('/api/v10/gateway/bot', async () => ({
      url: this.#gatewayUrl(),
      shards: 1,
      session_start_limit: { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 1 },
    }));
    const messages = `/api/v10/channels/${CHANNEL_ID}/messages`;
    server.get<{ Querystring: { after: string; limit: string } }>(messages, async ({ query }) =>
      this.#messages
        .filter(({ id }) => BigInt(id) > BigInt(query.after))
        .slice(0, Number(query.limit))
        .reverse(),
    );
    server.post<{ Body: Created }>(messages, async ({ body }, reply) => this.#create(body, reply));
    this.#gateway.on('connection', (socket) => this.#greet(socket));
    this.apiUrl = `${await server.listen({ host: '127.0.0.1', port: 0 })}/api`;
    return this;
  }

  /** Someone writes in the channel. As without the privileged intent, only a mention's text is sent. */
  write(content: string, { fromBot = false, pingsByReply = false } = {}): APIMessage {
    const isMention = pingsByReply || content.includes(BOT_ID);
    const message = this.#add({
      author: { ...PERSON, bot: fromBot },
      content: isMention ? content : '',
      mentions: isMention ? [BOT] : [],
    });
    this.deliver(message);
    return message;
  }

  deliver(message: APIMessage): void {
    for (const socket of this.#gateway.clients)
      this.#dispatch(socket, GatewayDispatchEvents.MessageCreate, message);
  }

  repliesTo({ id }: APIMessage): Created[] {
    return this.created.filter(({ nonce }) => nonce === id);
  }

  async close(): Promise<void> {
    for (const socket of this.#gateway.clients) socket.terminate();
    await this.#server.close();
  }

  #create(body: Created, reply: FastifyReply) {
    const { content = '', nonce = '', enforce_nonce, message_reference } = body;
    const refusal = this.refuse(body);
    if (refusal) return fail(reply, refusal.status, refusal.code);
    if (content.length === 0 || content.length > 2000 || String(nonce).length > 25) {
      return fail(reply, 400, RESTJSONErrorCodes.InvalidFormBodyOrContentType);
    }
    if (enforce_nonce && this.nonces.has(nonce)) return this.nonces.get(nonce);
    const message = this.#add({ author: BOT, content, message_reference });
    this.nonces.set(nonce, message);
    this.created.push(body);
    this.deliver(message);
    return message;
  }

  #add(fields: object): APIMessage {
    const place = { channel_id: CHANNEL_ID, guild_id: GUILD_ID };
    const message = {
      id: String(++this.#lastId),
      type: 0,
      timestamp: new Date().toISOString(),
      ...place,
      ...fields,
    };
    this.#messages.push(message as unknown as APIMessage);
    return this.#messages.at(-1)!;
  }

  #greet(socket: WebSocket): void {
    socket.send(JSON.stringify({ op: GatewayOpcodes.Hello, d: { heartbeat_interval: 41_250 } }));
    socket.on('message', (data) => {
      const { op, d } = JSON.parse(String(data));
      if (op === GatewayOpcodes.Heartbeat) socket.send(JSON.stringify({ op: GatewayOpcodes.HeartbeatAck }));
      if (op !== GatewayOpcodes.Identify) return;
      this.intents = d.intents;
      this.#dispatch(socket, GatewayDispatchEvents.Ready, {
        user: BOT,
        guilds: [{ id: GUILD_ID, unavailable: true }],
        application: { id: BOT_ID, flags: 0 },
        session_id: 'session',
        resume_gateway_url: this.#gatewayUrl(),
      });
      this.#dispatch(socket, GatewayDispatchEvents.GuildCreate, GUILD);
    });
  }

  #dispatch(socket: WebSocket, t: GatewayDispatchEvents, d: object): void {
    socket.send(JSON.stringify({ op: GatewayOpcodes.Dispatch, s: ++this.#sequence, t, d }));
  }

  #gatewayUrl(): string {
    return `ws://${new URL(this.apiUrl).host}`;
  }
}

function fail(reply: FastifyReply, status: number, code: number) {
  return reply.code(status).send({ code, message: 'Refused' });
}
