import { type ChildProcess, execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cacheFolder } from '../../src/cli/folders.ts';
import { openStore } from '../../src/store/store.ts';
import { FakeDiscord } from './discord/discord.ts';
import { BOT_ID, DISCORD_TOKEN } from './discord/world.ts';
import { freePort } from './free-port.ts';
import { FakeGitHub } from './github/github.ts';
import { APP_ID, PRIVATE_KEY, WEBHOOK_SECRET } from './github/world.ts';
import { RedisServer } from './redis.ts';
import { Titlesmith } from './titlesmith.ts';

/** Each has a comment a second, so several are needed for a brisk flow. */
const INSTALLATIONS = 10;

export interface SentEvent {
  platform: 'discord' | 'github';
  /** In the ledger. */
  id: string;
  /** Whether its webhook was answered with 202. A gateway event has no answer. */
  wasAcknowledged(): boolean;
  replies(): number;
}

/** The built program on both fake platforms, with the small model, and with Redis and a worker if asked. */
export class Rig {
  readonly discord = new FakeDiscord();
  readonly github = new FakeGitHub();
  readonly redis: RedisServer | undefined;
  readonly #folder = mkdtempSync(join(tmpdir(), 'titlesmith-'));
  titlesmith!: Titlesmith;
  #worker: ChildProcess | undefined;

  constructor(usesRedis: boolean) {
    this.redis = usesRedis ? new RedisServer() : undefined;
  }

  async start(): Promise<this> {
    const { discord, github } = this;
    await Promise.all([discord.start(), github.start(), this.redis?.start()]);
    for (let i = 1; i < INSTALLATIONS; i++) github.addRepository(`Owner${i}/App`, { installation: 1000 + i });
    const port = await freePort();
    github.webhookUrl = `http://127.0.0.1:${port}`;
    this.titlesmith = new Titlesmith(this.#folder, {
      ...{
        DISCORD_TOKEN,
        DISCORD_API_URL: discord.apiUrl,
        REDIS_URL: this.redis?.url,
        WEBHOOK_PORT: String(port),
      },
      ...{ GITHUB_APP_ID: String(APP_ID), GITHUB_PRIVATE_KEY: PRIVATE_KEY, GITHUB_API_URL: github.apiUrl },
      ...{
        GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET,
        TITLESMITH_CACHE: cacheFolder(),
        TITLESMITH_MODE: 'always',
      },
      ...{ TITLESMITH_MODEL: 'fast', TITLESMITH_SAMPLES: '10', TITLESMITH_THREADS: '1' },
      ...{ TITLESMITH_USER_LIMIT: '9999', TITLESMITH_SERVER_LIMIT: '9999' },
    });
    if (this.redis) this.#startWorker();
    await this.titlesmith.serve('Logged in to Discord');
    return this;
  }

  /** Even ones are mentions, and odd ones new issues. */
  async send(i: number): Promise<SentEvent> {
    const { discord, github } = this;
    const body = `The pump on line ${i} stalls under heavy load, and its motor gets hot.`;
    if (i % 2 === 0) {
      const { id } = discord.write(`<@${BOT_ID}> ${body}`);
      return {
        platform: 'discord',
        id,
        wasAcknowledged: () => false,
        replies: () => discord.repliesTo(id).length,
      };
    }
    const repository = github.repositories[(i >> 1) % INSTALLATIONS]!;
    const number = await github.open({ title: 'Help', body }, repository);
    const isOwn = (payload: object) => (payload as { issue?: { number: number } }).issue?.number === number;
    return {
      platform: 'github',
      id: `${repository.id}/${number}`,
      wasAcknowledged: () =>
        github.deliveries.some(({ status, payload }) => status === 'OK' && isOwn(payload)),
      replies: () => github.botComments(number, repository).length,
    };
  }

  async killServe(): Promise<void> {
    await this.titlesmith.stop('SIGKILL');
    // So that only the ledger stands between a restart and a second reply.
    this.discord.nonces.clear();
    await this.titlesmith.serve('Logged in to Discord');
  }

  /** The process that runs the models. */
  get modelPid(): number {
    return Number(
      execFileSync('ps', ['-o', 'pid=', '--ppid', String(this.#worker?.pid ?? this.titlesmith.pid)]),
    );
  }

  get workerPid(): number | undefined {
    return this.#worker?.pid;
  }

  async killWorker(): Promise<void> {
    if (this.#worker) {
      process.kill(-this.#worker.pid!, 'SIGKILL');
      this.#startWorker();
    } else {
      process.kill(this.modelPid, 'SIGKILL');
    }
  }

  openStore() {
    return openStore({ path: join(this.#folder, 'data/store.db'), keyFile: join(this.#folder, 'key') });
  }

  async close(): Promise<void> {
    if (this.#worker) process.kill(-this.#worker.pid!, 'SIGKILL');
    await this.titlesmith.stop('SIGKILL');
    await Promise.all([this.discord.close(), this.github.close(), this.redis?.kill()]);
    rmSync(this.#folder, { recursive: true });
  }

  #startWorker(): void {
    this.#worker = this.titlesmith.start('worker');
    this.#worker.stderr!.resume();
  }
}
