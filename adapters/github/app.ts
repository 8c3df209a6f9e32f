import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import PQueue from 'p-queue';
import type { Bot } from '../../src/bot/bot.ts';
import { type Log, messageOf } from '../../src/bot/log.ts';
import { type AppCredentials, type Failure, plainClient } from './client.ts';
import { redeliverMissed } from './deliveries.ts';
import { takeEvent } from './events.ts';
import { Installations } from './installations.ts';
import { githubOutlet } from './outlet.ts';
import { PLATFORM } from './posts.ts';
import { webhookServer } from './webhooks.ts';

const MINUTE_MS = 60_000;
const REDELIVER_EVERY_MS = 10 * MINUTE_MS;
const READ_EVERY_MS = 6 * 60 * MINUTE_MS;
const CHECKED_AT = 'github deliveries checked at';

export interface GitHubSettings extends AppCredentials {
  /** Without one, the App polls. */
  webhookSecret: string | undefined;
  /** Between two writes, and between two pages of a history. */
  pauseMs?: number;
  pollMs?: number;
}

export interface GitHubApp {
  /** Not yet listening; undefined when the App polls. */
  webhooks: FastifyInstance | undefined;
  /** Starts reading from GitHub, until the bot stops. Call it once the webhooks can arrive. */
  watch(): void;
}

export function startGitHub(bot: Bot, settings: GitHubSettings, log: Log): GitHubApp {
  const { webhookSecret, pauseMs = 1000, pollMs = MINUTE_MS } = settings;
  const app = plainClient(settings);
  const installations = new Installations(bot, log);
  let slug: string | undefined;
  const login = async () => (slug ??= (await app.request('GET /app')).data!.slug!);
  bot.connect(PLATFORM, githubOutlet(bot, { credentials: settings, login, pauseMs }));

  function report(error: Failure): undefined {
    const advice =
      error.status === 401
        ? 'GitHub refused GITHUB_APP_ID or its private key'
        : 'Could not read from GitHub; it will try again';
    if (!bot.stopped.aborted) log.warn({ error: messageOf(error) }, advice);
    return undefined;
  }

  /** `work` may return how long to wait instead. */
  async function repeat(work: () => Promise<unknown>, everyMs: number): Promise<void> {
    while (!bot.stopped.aborted) {
      const asked = await work().catch(report);
      await sleep(typeof asked === 'number' ? asked : everyMs, undefined, { signal: bot.stopped }).catch(
        () => {},
      );
    }
  }

  if (!webhookSecret) {
    // A repository costs three requests a round, of an installation's 5,000 an hour.
    const poll = async () =>
      pollMs *
      Math.max(
        1,
        (await installations.read({ credentials: settings, pauseMs, botName: await login() })) / 10,
      );
    return { webhooks: undefined, watch: () => void repeat(poll, pollMs) };
  }

  const readings = new PQueue({ concurrency: 1 });
  /** One reading that has yet to start will do for any number of events. */
  async function readAfresh(): Promise<void> {
    if (readings.size === 0)
      await readings.add(() => installations.read({ credentials: settings, pauseMs }).catch(report));
  }
  async function redeliver(): Promise<void> {
    await login();
    const now = Date.now();
    // The first start has missed nothing: what came before it is history.
    const count = await redeliverMissed(app, bot.notes.get<number>(CHECKED_AT) ?? now, pauseMs, bot.stopped);
    bot.notes.set(CHECKED_AT, now);
    if (count > 0) log.info({ count }, 'Asked GitHub for the events that were missed');
  }
  return {
    webhooks: webhookServer(
      webhookSecret,
      async (name, payload) => {
        if (await takeEvent(bot, name, payload, login, log)) void readAfresh();
      },
      log,
    ),
    watch() {
      void repeat(redeliver, REDELIVER_EVERY_MS);
      void repeat(readAfresh, READ_EVERY_MS);
    },
  };
}
