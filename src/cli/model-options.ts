import { Command, Option } from 'commander';
import { RANKINGS } from '../decoding/rankings.ts';
import {
  locateModel,
  RUNTIME,
  SUMMARY_DECODING,
  SUMMARY_MODELS,
  TITLE_DECODING,
  TITLE_MODELS,
} from '../inference/defaults.ts';
import type { InferenceSettings } from '../inference/protocol.ts';
import { DEVICES } from '../model/devices.ts';
import { PRECISIONS } from '../model/variant.ts';
import { MAX_SAMPLES } from '../titles/limits.ts';
import type { ModelOptions } from '../titles/model.ts';
import type { TitleOptions } from '../titles/suggest.ts';
import { between } from './flag-values.ts';

export type ModelSettings = ModelOptions & TitleOptions;

function shipped(flags: string, description: string, names: string[]): Option {
  return new Option(flags, description).argParser(locateModel).default(locateModel(names[0]!), names[0]);
}

export function shippedModelOption(flags: string, description: string): Option {
  return shipped(flags, description, TITLE_MODELS);
}

export function modelOption(): Option {
  return shippedModelOption('--model <name>', 'best, fast, a folder or a hub name').env('TITLESMITH_MODEL');
}

function summaryModelOption(): Option {
  return shipped('--model <name>', 't5, topnn or a folder', SUMMARY_MODELS).env('TITLESMITH_SUMMARY_MODEL');
}

function runtimeOptions(): Option[] {
  return [
    new Option('--device <name>', 'where the model runs')
      .choices(['auto', ...Object.keys(DEVICES)])
      .default(RUNTIME.device),
    new Option('--precision <name>', 'arithmetic on the CPU').choices(PRECISIONS).default(RUNTIME.precision),
    new Option('--threads <n>', 'CPU threads').argParser(between(1, 256)).default(RUNTIME.threads),
  ].map(withVariable);
}

function decodingOptions({ samples, topP, temperature, ranking }: TitleOptions): Option[] {
  return [
    new Option('--samples <n>', 'texts drawn before ranking')
      .argParser(between(1, MAX_SAMPLES))
      .default(samples),
    new Option('--top-p <p>', 'probability mass that each token is drawn from')
      .argParser(between(0.001, 1, 'number'))
      .default(topP),
    new Option('--temperature <t>', 'below 1, likely tokens are drawn more often')
      .argParser(between(0.05, 2, 'number'))
      .default(temperature),
    new Option('--ranking <name>', 'how the samples are ranked')
      .choices(Object.keys(RANKINGS))
      .default(ranking),
  ];
}

const withVariable = (option: Option) =>
  option.env(`TITLESMITH_${option.name().toUpperCase().replace('-', '_')}`);
const withOptions = (command: Command, options: Option[]) =>
  options.reduce((so, option) => so.addOption(option), command);

/** Adds the flags of ModelSettings, each of which can also be set in the environment. */
export function withModelOptions(command: Command): Command {
  return withOptions(command, [
    modelOption(),
    ...runtimeOptions(),
    ...decodingOptions(TITLE_DECODING).map(withVariable),
  ]);
}

/** The same flags for summaries. The variables for decoding are about titles, and do not apply. */
export function withSummaryOptions(command: Command): Command {
  return withOptions(command, [
    summaryModelOption(),
    ...runtimeOptions(),
    ...decodingOptions(SUMMARY_DECODING),
  ]);
}

/** For commands that have no such flags. */
export function modelSettingsFromEnv(): InferenceSettings {
  const read = (command: Command) => command.parse([], { from: 'user' }).opts<ModelSettings>();
  return {
    ...read(withModelOptions(new Command())),
    summaryModel: read(withSummaryOptions(new Command())).model,
  };
}
