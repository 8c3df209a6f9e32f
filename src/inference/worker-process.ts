import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Progress } from '../model/hub.ts';
import type { Results, Work, WorkerInfo, WorkerMessage, WorkerSettings } from './protocol.ts';

/** A start that reports no progress for this long hangs. */
const START_STALL_MS = 15 * 60_000;

/** What the local queue needs of a worker. */
export interface Worker {
  /** Settles when the models are loaded. */
  readonly started: Promise<WorkerInfo>;
  /** Settles when the worker is gone, for whatever reason. */
  readonly ended: Promise<void>;
  /** One at a time, and only once started. `onAlive` is called while it downloads a model for the work. */
  run<W extends Work>(work: W, onAlive?: () => void): Promise<Results[W['type']]>;
  stop(): void;
}

/** A process and not a thread: the runtime blocks whatever calls it, and cannot survive a thread ended in mid-run. */
export class WorkerProcess implements Worker {
  readonly started: Promise<WorkerInfo>;
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  #pending: { resolve(result: unknown): void; reject(error: Error): void } | undefined;
  #onAlive: (() => void) | undefined;

  constructor(settings: WorkerSettings, onProgress?: (progress: Progress) => void) {
    this.#child = fork(fileURLToPath(new URL('./worker.js', import.meta.url)), [JSON.stringify(settings)], {
      // Small young generations, and large blocks handed back to the system, save a tenth of its memory.
      execArgv: ['--max-semi-space-size=2'],
      env: { MALLOC_MMAP_THRESHOLD_: String(2 ** 20), ...process.env },
      serialization: 'advanced',
      stdio: ['ignore', process.stderr, process.stderr, 'ipc'],
    });
    const stalled = setTimeout(() => this.stop(), START_STALL_MS);
    this.#onAlive = () => stalled.refresh();
    this.#child.on('message', (message: WorkerMessage) => {
      if (message.type === 'progress') {
        this.#onAlive?.();
        onProgress?.(message.progress);
      } else if (message.type === 'done') this.#pending?.resolve(message.result);
      else this.#pending?.reject(new Error(message.message));
    });
    this.#child.on('error', (error) => this.#pending?.reject(error));
    this.ended = new Promise((resolve) => {
      this.#child.on('close', (code, signal) => {
        this.#pending?.reject(new Error(`The inference worker stopped (${signal ?? `exit code ${code}`}).`));
        resolve();
      });
    });
    this.started = this.#answer();
    const clear = () => clearTimeout(stalled);
    this.started.then(clear, clear);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  run<W extends Work>(work: W, onAlive?: () => void): Promise<Results[W['type']]> {
    this.#onAlive = onAlive;
    const answer = this.#answer<Results[W['type']]>();
    this.#child.send(work);
    return answer;
  }

  stop(): void {
    this.#child.kill('SIGKILL');
  }

  #answer<Result>(): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject };
    });
  }
}
