import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { eventually } from './eventually.ts';

const MAIN = join(
  createRequire(import.meta.url).resolve('titlesmith/package.json'),
  '../dist/src/cli/main.js',
);

/** Long enough for the first download of the models. */
export const START_TIMEOUT_MS = 600_000;

/** Settings of the developer's own bot, which a test must not pick up. */
const SERVICE_SETTING =
  /^(?:DISCORD_|REDIS_|GITHUB_|WEBHOOK_|STACKEXCHANGE_|TITLESMITH_(?:ALLOWED|USER_|SERVER_|LINKED_|KEY|HOST|API_TOKEN|MODE$|PUBLIC_))/;

/** The built program with the real models, keeping everything but its cache in `folder`, away from any .env. */
export class Titlesmith {
  /** What the last `serve` wrote to stderr. */
  log = '';
  readonly #options: { cwd: string; env: NodeJS.ProcessEnv };
  #server: ChildProcess | undefined;

  constructor(
    folder: string,
    private readonly settings: NodeJS.ProcessEnv = {},
  ) {
    const inherited = Object.entries(process.env).filter(([name]) => !SERVICE_SETTING.test(name));
    const own = {
      TITLESMITH_DATA: join(folder, 'data'),
      TITLESMITH_KEY_FILE: join(folder, 'key'),
      PORT: '0',
    };
    this.#options = { cwd: folder, env: { ...Object.fromEntries(inherited), ...own, ...settings } };
  }

  get pid(): number | undefined {
    return this.#server?.pid;
  }

  get apiUrl(): string {
    return /The API listens on (http:[/\d.:]+)/.exec(this.log)![1]!;
  }

  get webhookUrl(): string {
    return /webhooks are taken on (http:[/\d.:]+)/.exec(this.log)![1]!;
  }

  /** Rejects, with `code` and `stderr`, if the command fails. */
  run(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    return promisify(execFile)(process.execPath, [MAIN, ...args], this.#options);
  }

  /** The same data, with more settings. */
  with(settings: NodeJS.ProcessEnv): Titlesmith {
    return new Titlesmith(this.#options.cwd, { ...this.settings, ...settings });
  }

  /** In a process group of its own, which can be killed whole. */
  start(...args: string[]) {
    return spawn(process.execPath, [MAIN, ...args], { ...this.#options, detached: true });
  }

  /** Resolves when the health check passes and the log has the given line. */
  async serve(lastLine: string): Promise<void> {
    this.log = '';
    const server = spawn(process.execPath, [MAIN, 'serve'], {
      ...this.#options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.#server = server;
    server.stderr.on('data', (chunk) => {
      this.log += chunk;
    });
    await eventually(async () => {
      if (server.exitCode !== null) return;
      const isUp =
        this.log.includes(lastLine) && (await fetch(`${this.apiUrl}/healthz`, { method: 'HEAD' })).ok;
      if (!isUp) throw new Error(`serve is not ready:\n${this.log}`);
    }, START_TIMEOUT_MS);
    if (server.exitCode !== null) throw new Error(`serve ended:\n${this.log}`);
  }

  /** Returns the exit code, once the worker, which shares stderr, has gone too. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    const server = this.#server;
    if (!server || server.exitCode !== null || server.signalCode !== null) return null;
    server.kill(signal);
    return (await once(server, 'close'))[0];
  }

  async suggest(request: object): Promise<{ titles: { text: string }[]; similar: object[] }> {
    const response = await fetch(`${this.apiUrl}/v1/suggestions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(request),
    });
    if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
    return (await response.json()) as Awaited<ReturnType<Titlesmith['suggest']>>;
  }
}
