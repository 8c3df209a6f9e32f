/** Who can read what, worked out from roles and overwrites alone: the list of members is privileged. */
import { type NonThreadGuildBasedChannel, OverwriteType, PermissionFlagsBits } from 'discord.js';

const { Administrator, ReadMessageHistory, ViewChannel } = PermissionFlagsBits;
const READ = ViewChannel | ReadMessageHistory;

export interface Overwrite {
  id: string;
  isMember: boolean;
  allow: bigint;
  deny: bigint;
}

export interface Roles {
  everyone: string;
  permissions: Map<string, bigint>;
}

export interface Member {
  id: string | undefined;
  roles: string[];
}

export function isReadableWherever(
  source: NonThreadGuildBasedChannel,
  target: NonThreadGuildBasedChannel,
): boolean {
  if (source.id === target.id) return true;
  const isAdult = (channel: NonThreadGuildBasedChannel) => 'nsfw' in channel && channel.nsfw;
  if (isAdult(target) && !isAdult(source)) return false;
  const { id, roles } = source.guild;
  const permissions = new Map(roles.cache.map((role) => [role.id, role.permissions.bitfield]));
  return coversReaders({ everyone: id, permissions }, overwritesOf(source), overwritesOf(target));
}

/**
 * Whether every possible member who sees `source` can read `target`. If some member could not, then neither could one
 * with just two of their roles: one that opens the source and one that closes the target.
 */
export function coversReaders(roles: Roles, source: Overwrite[], target: Overwrite[]): boolean {
  const members = [
    undefined,
    ...[...source, ...target].filter(({ isMember }) => isMember).map(({ id }) => id),
  ];
  const closing = target.filter(({ isMember, deny }) => !isMember && deny & READ).map(({ id }) => id);
  const opening = [...roles.permissions]
    .filter(([id, bits]) => bits & ViewChannel || source.some((overwrite) => overwrite.id === id))
    .map(([id]) => id);
  return members.every((id) =>
    [roles.everyone, ...opening].every((opens) =>
      [roles.everyone, ...closing].every((closes) => {
        const member = { id, roles: [opens, closes] };
        const sees = permissionsOf(roles, source, member) & ViewChannel;
        return !sees || (permissionsOf(roles, target, member) & READ) === READ;
      }),
    ),
  );
}

/** In Discord's order: the roles, then the overwrites for everyone, for the roles together, and for the member. */
export function permissionsOf(
  { everyone, permissions }: Roles,
  overwrites: Overwrite[],
  member: Member,
): bigint {
  const base = [everyone, ...member.roles].reduce((all, id) => all | (permissions.get(id) ?? 0n), 0n);
  if (base & Administrator) return READ;
  const layers = [[everyone], member.roles.filter((id) => id !== everyone), [member.id]];
  return layers.reduce((bits, ids) => {
    const applied = overwrites.filter(({ id }) => ids.includes(id));
    const denied = applied.reduce((all, { deny }) => all & ~deny, bits);
    return applied.reduce((all, { allow }) => all | allow, denied);
  }, base);
}

function overwritesOf(channel: NonThreadGuildBasedChannel): Overwrite[] {
  return channel.permissionOverwrites.cache.map(({ id, type, allow, deny }) => ({
    id,
    isMember: type === OverwriteType.Member,
    allow: allow.bitfield,
    deny: deny.bitfield,
  }));
}

/** Whether the bot itself can. */
export function canRead(channel: NonThreadGuildBasedChannel): boolean {
  return channel.permissionsFor(channel.client.user)?.has(READ) ?? false;
}
