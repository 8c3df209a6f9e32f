import { describeApplication, registerCommands } from '../../adapters/discord/application.ts';
import { ask } from './ask.ts';
import { addToEnvFile } from './env-file.ts';

export async function setupDiscord(): Promise<void> {
  const { DISCORD_TOKEN, DISCORD_API_URL } = process.env;
  const question =
    'Create an application at https://discord.com/developers/applications, and paste the token from its Bot page: ';
  const token = DISCORD_TOKEN || (await ask(question, { isSecret: true }));
  if (!token) throw new Error('Paste the token, or set DISCORD_TOKEN.');
  const login = { token, apiUrl: DISCORD_API_URL?.replace(/\/+$/, '') };
  const { id, name, inviteUrl, isPublic, readsContent } = await describeApplication(login);
  if (!DISCORD_TOKEN) addToEnvFile({ DISCORD_TOKEN: token });
  await registerCommands(login, id);

  const lines = [
    `The commands of ${name} are registered${DISCORD_TOKEN ? '' : ', and its token is saved in .env'}.`,
    !readsContent &&
      'For forums, also switch on "Message Content Intent" on the Bot page. All else works without it.',
    isPublic &&
      'Anyone can invite it. To prevent that, switch off "Public Bot" there, or set TITLESMITH_ALLOWED.',
    `Invite it with this link, and run "npm start":\n${inviteUrl}`,
  ];
  console.log(lines.filter(Boolean).join('\n'));
}
