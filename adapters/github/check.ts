import type { GitHubSettings } from './app.ts';
import { type Failure, plainClient } from './client.ts';
import { EVENTS, PERMISSIONS } from './manifest.ts';

/** For `doctor`: says what is well, or throws what is wrong and how to mend it. */
export async function checkApp(settings: GitHubSettings): Promise<string> {
  const client = plainClient(settings);
  const { data: app } = await client.request('GET /app').catch((error: Failure) => {
    throw new Error(
      error.status === 401
        ? "GitHub refused the App; check GITHUB_APP_ID, the private key and this machine's clock."
        : `Cannot read the App (${error.message}); check GITHUB_APP_ID and GITHUB_API_URL.`,
    );
  });
  const installations = await client.paginate('GET /app/installations', { per_page: 100 });
  if (installations.length === 0)
    throw new Error(`The App is installed nowhere; install it at ${app!.html_url}/installations/new`);
  for (const { id, permissions, events } of installations) {
    const granted: Record<string, string | undefined> = permissions;
    const gaps = [
      ...Object.entries(PERMISSIONS).flatMap(([name, level]) =>
        [level, 'write'].includes(granted[name]!) ? [] : `${name} (${level})`,
      ),
      ...(settings.webhookSecret ? EVENTS : []).flatMap((name) =>
        events.includes(name) ? [] : `the event ${name}`,
      ),
    ];
    if (gaps.length > 0)
      throw new Error(
        `Installation ${id} lacks ${gaps.join(', ')}; add that in the App's settings, and accept it in the installation's.`,
      );
  }
  return `the key and permissions of @${app!.slug} are right`;
}
