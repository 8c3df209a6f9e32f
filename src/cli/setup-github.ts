import { setTimeout as sleep } from 'node:timers/promises';
import { plainClient } from '../../adapters/github/client.ts';
import { redeliverMissed } from '../../adapters/github/deliveries.ts';
import { type CreatedApp, createApp } from '../../adapters/github/manifest.ts';
import { webhookServer } from '../../adapters/github/webhooks.ts';
import { ask } from './ask.ts';
import { addToEnvFile } from './env-file.ts';
import { listen } from './listen.ts';
import { tokenCredentials } from './repo-rows.ts';
import { type Address, readWebhookAddress } from './service-settings.ts';

const CHECKS = 5;
const CHECK_MS = 3000;

export interface SetupOptions {
  org?: string;
  webhookUrl?: string;
  poll?: boolean;
  port: number;
}

export async function setupGitHub(options: SetupOptions): Promise<void> {
  if (process.env.GITHUB_APP_ID)
    throw new Error('GITHUB_APP_ID is set already. For a new App, first take the GITHUB_ lines out of .env.');
  const address = readWebhookAddress(process.env);
  const question = `The public HTTPS address that leads to ${address.host}:${address.port} (if you have none, press Enter and it will poll): `;
  const webhookUrl = options.poll ? undefined : (options.webhookUrl ?? (await ask(question))) || undefined;
  if (webhookUrl && !(/^https?:\/\//.test(webhookUrl) && URL.canParse(webhookUrl)))
    throw new Error('The address must be a URL, such as https://bot.example.com.');
  // Before the App exists: GitHub hands its keys over only once.
  addToEnvFile({});

  const { apiUrl } = tokenCredentials();
  const request = { apiUrl, organization: options.org, webhookUrl, port: options.port };
  const app = await createApp(request, (url) =>
    console.log(`Open this in a browser on this machine:\n${url}`),
  );
  addToEnvFile({
    GITHUB_APP_ID: String(app.appId),
    GITHUB_PRIVATE_KEY: app.privateKey.trim().replace(/\r?\n/g, '\\n'),
    ...(app.webhookSecret && { GITHUB_WEBHOOK_SECRET: app.webhookSecret }),
  });
  console.log("The App's secrets are saved in .env.");
  console.log(
    app.webhookSecret
      ? await checkDelivery(app, apiUrl, address)
      : 'It has no webhook, so it will poll GitHub every minute.',
  );
  console.log(`Run "npm start", and install the App on your repositories:\n${app.installUrl}`);
}

/** GitHub's first ping came before its secret was known here, so it is asked to send that again. */
async function checkDelivery(app: CreatedApp, apiUrl: string | undefined, address: Address): Promise<string> {
  let hasArrived = false;
  const quiet = () => {};
  const take = async () => {
    hasArrived = true;
  };
  let cause = `check that it leads to ${address.host}:${address.port}`;
  try {
    const server = webhookServer(app.webhookSecret!, take, { info: quiet, warn: quiet, error: quiet });
    const listener = await listen(server, address, 'WEBHOOK_PORT');
    for (let i = 0; i < CHECKS && !hasArrived; i++) {
      await redeliverMissed(plainClient({ ...app, apiUrl }), 0, 0).catch(quiet);
      if (!hasArrived) await sleep(CHECK_MS);
    }
    await listener.close();
  } catch (error) {
    cause = (error as Error).message.replace(/\.$/, '');
  }
  if (hasArrived) return 'A test event arrived at the webhook address.';
  return `No test event arrived at the webhook address: ${cause}. To poll instead, take GITHUB_WEBHOOK_SECRET out of .env.`;
}
