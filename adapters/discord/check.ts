import { PermissionsBitField, type RESTAPIPartialCurrentUserGuild, Routes } from 'discord.js';
import { describeApplication, type Login, restFor } from './application.ts';
import { COMMANDS } from './commands.ts';
import { missing, PERMISSIONS } from './status.ts';

/** For `doctor`: says what is well, or throws what is wrong and how to mend it. */
export async function checkDiscord(login: Login): Promise<string> {
  const { id, inviteUrl, readsContent } = await describeApplication(login);
  const rest = restFor(login);
  const registered = (await rest.get(Routes.applicationCommands(id))) as { name: string }[];
  if (!COMMANDS.every(({ name }) => registered.some((command) => command.name === name)))
    throw new Error('Its commands are not registered; run "titlesmith setup discord".');
  const servers = (await rest.get(Routes.userGuilds())) as RESTAPIPartialCurrentUserGuild[];
  if (servers.length === 0) throw new Error(`It is in no server; invite it with ${inviteUrl}`);
  const gaps = servers.flatMap((server) =>
    missing(
      new PermissionsBitField(BigInt(server.permissions)),
      PERMISSIONS,
      `In server ${server.id} it lacks`,
    ),
  );
  if (gaps.length > 0) throw new Error(`${gaps.slice(0, 5).join(' ')} Invite it again with ${inviteUrl}`);
  const forums = readsContent
    ? 'forums can be switched on'
    : 'for forums, switch on "Message Content Intent" in the developer portal';
  return `the token, commands and permissions are right; ${forums}`;
}
