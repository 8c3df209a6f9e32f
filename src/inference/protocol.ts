/** What the local queue and its worker process say to each other. */
import type { Progress } from '../model/hub.ts';
import type { ModelOptions } from '../titles/model.ts';
import type { TitleOptions } from '../titles/suggest.ts';
import type { TitleJob, Titles } from './queue.ts';

export type WorkerSettings = ModelOptions & TitleOptions & { cacheFolder: string };

export type Work = { type: 'titles'; jobs: TitleJob[] } | { type: 'embed'; texts: string[] };

export interface Results {
  titles: Titles[];
  embed: Float32Array[];
}

export type Result = Results[keyof Results];

export interface WorkerInfo {
  device: string;
  /** How many title jobs it takes at once. */
  batch: number;
}

/** The first `done` carries WorkerInfo, and each later one the Results of the last Work. */
export type WorkerMessage =
  | { type: 'progress'; progress: Progress }
  | { type: 'done'; result: WorkerInfo | Result }
  | { type: 'failed'; message: string };
