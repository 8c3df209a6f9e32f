import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { freePort } from './free-port.ts';

/** A real redis-server of its own on loopback, which saves nothing. */
export class RedisServer {
  #port = 0;
  #process: ChildProcess | undefined;

  get url(): string {
    return `redis://127.0.0.1:${this.#port}`;
  }

  /** On the same port as before, if it has run. */
  async start(): Promise<this> {
    this.#port ||= await freePort();
    const server = spawn(
      'redis-server',
      ['--bind', '127.0.0.1', '--port', String(this.#port), '--save', ''],
      { cwd: tmpdir() },
    );
    this.#process = server;
    await new Promise((resolve, reject) => {
      server.stdout.on('data', (chunk) => String(chunk).includes('Ready to accept') && resolve(undefined));
      server.on('error', reject).on('exit', () => reject(new Error('redis-server ended.')));
    });
    return this;
  }

  async kill(): Promise<void> {
    if (this.#process?.kill('SIGKILL')) await once(this.#process, 'exit');
  }
}
