import type { Server } from 'node:http';
import { GatewayCloseCodes, GatewayIntentBits, GatewayOpcodes } from 'discord-api-types/v10';
import { type WebSocket, WebSocketServer } from 'ws';
import { BOT, BOT_ID, GUILD, type World } from './world.ts';

/** One shard gets the server's events, as on Discord. A session that resumes is sent what it has not acknowledged. */
export class FakeGateway {
  url = '';
  /** What the client asked for when it identified. */
  intents = 0;
  readonly shards: number[][] = [];
  resumes = 0;
  readonly #server: WebSocketServer;
  #socket: WebSocket | undefined;
  #sent: string[] = [];

  constructor(server: Server, world: World, hasIntent: () => boolean) {
    this.#server = new WebSocketServer({ server });
    this.#server.on('connection', (socket) => {
      const send = (op: GatewayOpcodes, d?: object) => socket.send(JSON.stringify({ op, d }));
      send(GatewayOpcodes.Hello, { heartbeat_interval: 41_250 });
      socket.on('message', (data) => {
        const { op, d } = JSON.parse(String(data));
        if (op === GatewayOpcodes.Heartbeat) send(GatewayOpcodes.HeartbeatAck);
        if (op === GatewayOpcodes.Resume) this.#resume(socket, d.seq);
        if (op !== GatewayOpcodes.Identify) return;
        if (d.intents & GatewayIntentBits.MessageContent && !hasIntent())
          socket.close(GatewayCloseCodes.DisallowedIntents);
        else this.#identify(socket, d, world);
      });
    });
  }

  dispatch(t: string, d: object): void {
    this.#sent.push(JSON.stringify({ op: GatewayOpcodes.Dispatch, s: this.#sent.length + 1, t, d }));
    this.#socket?.send(this.#sent.at(-1)!);
  }

  /** Breaks the connection in a way that can be resumed. */
  drop(): void {
    this.#socket?.close(GatewayCloseCodes.UnknownError);
    this.#socket = undefined;
  }

  close(): void {
    for (const socket of this.#server.clients) socket.terminate();
  }

  #identify(
    socket: WebSocket,
    { intents, shard }: { intents: number; shard: [number, number] },
    world: World,
  ): void {
    this.intents = intents;
    this.shards.push(shard);
    const isMain = Number((BigInt(GUILD) >> 22n) % BigInt(shard[1])) === shard[0];
    const guilds = isMain && world.isInGuild ? [{ id: GUILD, unavailable: true }] : [];
    const ready = {
      user: BOT,
      guilds,
      application: { id: BOT_ID, flags: 0 },
      session_id: 'session',
      resume_gateway_url: this.url,
    };
    if (!isMain) {
      socket.send(JSON.stringify({ op: GatewayOpcodes.Dispatch, s: 1, t: 'READY', d: ready }));
      return;
    }
    [this.#socket, this.#sent] = [socket, []];
    this.dispatch('READY', ready);
    if (world.isInGuild) this.dispatch('GUILD_CREATE', world.guild());
  }

  /** One event too many, as a resumed session may get. */
  #resume(socket: WebSocket, sequence: number): void {
    this.resumes++;
    this.#socket = socket;
    for (const event of this.#sent.slice(sequence - 1)) socket.send(event);
    this.dispatch('RESUMED', {});
  }
}
