import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { RANKINGS } from '../decoding/rankings.ts';
import { DEVICES } from '../model/devices.ts';
import { MODELS_FOLDER } from '../model/shipped.ts';
import { PRECISIONS } from '../model/variant.ts';
import { MAX_SAMPLES } from '../titles/limits.ts';
import type { ModelOptions } from '../titles/model.ts';
import type { TitleOptions } from '../titles/suggest.ts';
import { between } from './flag-values.ts';

export type ModelSettings = ModelOptions & TitleOptions;

const SHIPPED_MODELS = ['best', 'fast'];
const DEFAULT_MODEL = 'best';
/** A step's matrices are too small to keep more cores busy. */
const MAX_DEFAULT_THREADS = 8;

export function shippedModelOption(flags: string, description: string): Option {
  const locate = (name: string) => (SHIPPED_MODELS.includes(name) ? join(MODELS_FOLDER, name) : name);
  return new Option(flags, description).argParser(locate).default(locate(DEFAULT_MODEL), DEFAULT_MODEL);
}

export function modelOption(): Option {
  return shippedModelOption('--model <name>', 'best, fast, a folder or a hub name').env('TITLESMITH_MODEL');
}

/** Adds the flags of ModelSettings, each of which can also be set in the environment. */
export function withModelOptions(command: Command): Command {
  const options = [
    new Option('--device <name>', 'where the model runs')
      .choices(['auto', ...Object.keys(DEVICES)])
      .default('auto'),
    new Option('--precision <name>', 'arithmetic on the CPU').choices(PRECISIONS).default('int8'),
    new Option('--threads <n>', 'CPU threads')
      .argParser(between(1, 256))
      .default(Math.min(availableParallelism(), MAX_DEFAULT_THREADS)),
    new Option('--samples <n>', 'titles drawn before ranking')
      .argParser(between(1, MAX_SAMPLES))
      .default(200),
    new Option('--top-p <p>', 'probability mass that each token is drawn from')
      .argParser(between(0.001, 1, 'number'))
      .default(0.8),
    new Option('--temperature <t>', 'below 1, likely tokens are drawn more often')
      .argParser(between(0.05, 2, 'number'))
      .default(0.7),
    new Option('--ranking <name>', 'how the samples are ranked')
      .choices(Object.keys(RANKINGS))
      .default('coverage'),
  ];
  command.addOption(modelOption());
  for (const option of options)
    command.addOption(option.env(`TITLESMITH_${option.name().toUpperCase().replace('-', '_')}`));
  return command;
}

/** For commands that have no such flags. */
export function modelSettingsFromEnv(): ModelSettings {
  return withModelOptions(new Command()).parse([], { from: 'user' }).opts();
}
