import type { Policy } from '../../src/bot/policy.ts';
import type { Post } from '../../src/post/post.ts';
import type { SettingsFile } from './repo-settings.ts';

export function policyFor({ address }: Post, { settings, problem }: SettingsFile): Policy {
  const isIn = (list: string[] = [], name = '') =>
    list.some((each) => each.toLowerCase().replace(/^@/, '') === name.toLowerCase());
  const labels: string[] = JSON.parse(address.labels ?? '[]');
  const silence =
    // The faulty line may be the one that was meant to keep the bot quiet.
    problem ||
    (labels.some((label) => isIn(settings.skipLabels, label)) && 'it has a label to skip') ||
    (isIn(settings.skipAuthors, address.login) && 'its author is one to skip');
  return {
    mode: settings.mode,
    titleCount: settings.titles,
    linkCount: settings.links,
    cutOff: settings.cutOff,
    linked: settings.linkedRepositories,
    isDryRun: settings.dryRun,
    silence: silence || undefined,
    warning: problem && `${problem} Until it is mended, I only answer when asked.`,
    withoutUnaskedTitles: Boolean(address.member),
    home: address.place ? { placeId: address.place, key: address.number! } : undefined,
    searchesPublic: false,
    searchesOutside: false,
  };
}
