import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { type InferenceQueue, PRIORITIES } from '../inference/queue.ts';

/** What the bot has done, for Prometheus. No label holds a post's text, or names a person or a place. */
export class Metrics {
  readonly registry = new Registry();
  readonly replies = this.#counter(
    'replies',
    'Replies that were sent, edited, removed or given up on.',
    'platform',
    'outcome',
  );
  readonly silences = this.#counter('silences', 'Posts that drew no reply.', 'platform', 'reason');
  readonly applied = this.#counter('titles_applied', 'Suggested titles that people applied.', 'platform');
  readonly dismissed = this.#counter(
    'replies_dismissed',
    'Replies that people dismissed, or were found to have deleted.',
    'platform',
  );
  readonly latency = new Histogram({
    name: 'titlesmith_reply_seconds',
    help: 'From taking a post to its reply.',
    labelNames: ['platform'],
    buckets: [0.5, 1, 2, 5, 10, 30, 60, 300, 3600],
    registers: [this.registry],
  });

  constructor(inference: InferenceQueue) {
    new Gauge({
      name: 'titlesmith_queue_depth',
      help: 'Inference jobs that wait or run.',
      labelNames: ['priority'],
      registers: [this.registry],
      collect() {
        for (const priority of PRIORITIES) this.set({ priority }, inference.open?.[priority] ?? 0);
      },
    });
  }

  #counter<Label extends string>(name: string, help: string, ...labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `titlesmith_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
