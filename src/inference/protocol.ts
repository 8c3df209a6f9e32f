/** What the local queue and its worker process say to each other. */
import type { Progress } from '../model/hub.ts';
import type { ModelOptions } from '../titles/model.ts';
import type { TitleOptions } from '../titles/suggest.ts';
import type { Summaries, SummaryJob, TitleJob, Titles } from './queue.ts';

export type InferenceSettings = ModelOptions & TitleOptions & { summaryModel: string };
export type WorkerSettings = InferenceSettings & { cacheFolder: string };

export type Work =
  | { type: 'titles'; jobs: TitleJob[] }
  | { type: 'summaries'; job: SummaryJob }
  | { type: 'embed'; texts: string[] };

export interface Results {
  titles: Titles[];
  summaries: Summaries[];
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
