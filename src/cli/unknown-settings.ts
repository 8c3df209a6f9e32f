import { Command } from 'commander';
import { closest } from 'fastest-levenshtein';
import { withModelOptions } from './model-options.ts';
import { SERVICE_VARIABLES } from './service-settings.ts';

export const KNOWN_SETTINGS = [
  ...SERVICE_VARIABLES,
  ...withModelOptions(new Command()).options.map(({ envVar }) => envVar!),
  ...[
    'TITLESMITH_SUMMARY_MODEL',
    'TITLESMITH_DATA',
    'TITLESMITH_CACHE',
    'TITLESMITH_KEY',
    'TITLESMITH_KEY_FILE',
  ],
];

/** A sentence for each variable that looks like ours and is not. Other programs set GITHUB_ ones too. */
export function unknownSettings(environment: NodeJS.ProcessEnv): string[] {
  return Object.keys(environment)
    .filter(
      (name) =>
        /^(?:TITLESMITH|DISCORD|STACKEXCHANGE|WEBHOOK)_/i.test(name) && !KNOWN_SETTINGS.includes(name),
    )
    .map((name) => `${name} is no setting; the nearest is ${closest(name.toUpperCase(), KNOWN_SETTINGS)}`);
}
