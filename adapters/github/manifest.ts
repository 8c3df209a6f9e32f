/** Creates the App through GitHub's manifest flow: a page on this machine sends the browser there, and gets it back. */
import { randomUUID } from 'node:crypto';
import { escapeUTF8 } from 'entities';
import { fastify } from 'fastify';
import { messageOf } from '../../src/bot/log.ts';
import { plainClient } from './client.ts';
import { COMMENT_EVENTS, TOPIC_EVENTS } from './events.ts';

/** Contents are for the settings file, and pull requests for commands there. */
export const PERMISSIONS = {
  issues: 'write',
  discussions: 'write',
  pull_requests: 'write',
  contents: 'read',
  metadata: 'read',
};
export const EVENTS = [...TOPIC_EVENTS, ...COMMENT_EVENTS, 'repository'];

export interface AppRequest {
  apiUrl?: string | undefined;
  organization?: string | undefined;
  /** Without one, the App gets no events. */
  webhookUrl?: string | undefined;
  port: number;
}

export interface CreatedApp {
  appId: number;
  privateKey: string;
  webhookSecret: string | undefined;
  installUrl: string;
}

/** `announce` gets the address to open. */
export async function createApp(request: AppRequest, announce: (url: string) => void): Promise<CreatedApp> {
  const site =
    !request.apiUrl || request.apiUrl === 'https://api.github.com'
      ? 'https://github.com'
      : request.apiUrl.replace(/\/api\/v3$/, '');
  const owner = request.organization ? `/organizations/${encodeURIComponent(request.organization)}` : '';
  // Unguessable, so that no other page can slip in an App of its own.
  const state = randomUUID();
  const server = fastify();
  let origin = '';

  server.get(`/${state}`, (_, reply) => {
    const manifest = JSON.stringify(manifestFor(request.webhookUrl, site, `${origin}/created`));
    return reply
      .type('text/html; charset=utf-8')
      .send(`<!doctype html><html lang="en"><title>Titlesmith</title>
<form method="post" action="${escapeUTF8(`${site}${owner}/settings/apps/new?state=${state}`)}">
<input type="hidden" name="manifest" value="${escapeUTF8(manifest)}">
<button>Create the App on GitHub</button></form><script>document.forms[0].submit()</script>`);
  });
  const created = new Promise<CreatedApp>((resolve, reject) => {
    server.get<{ Querystring: { code?: string; state?: string } }>('/created', async ({ query }, reply) => {
      if (query.state !== state || !query.code)
        return reply.code(400).send('This is not the App that was being set up.');
      try {
        const { data } = await plainClient({ apiUrl: request.apiUrl }).request(
          'POST /app-manifests/{code}/conversions',
          { code: query.code },
        );
        const webhookSecret = (request.webhookUrl && data.webhook_secret) || undefined;
        resolve({
          appId: Number(data.id),
          privateKey: data.pem,
          webhookSecret,
          installUrl: `${data.html_url}/installations/new`,
        });
        return 'The App is created. Go back to the terminal for the last step.';
      } catch (error) {
        reject(new Error(`GitHub did not hand over the App's keys: ${messageOf(error)}`));
        return reply.code(502).send('That failed; the terminal says why.');
      }
    });
  });
  origin = await server.listen({ host: '127.0.0.1', port: request.port });
  announce(`${origin}/${state}`);
  return created.finally(() => void server.close());
}

function manifestFor(webhookUrl: string | undefined, site: string, redirectUrl: string) {
  return {
    // A name must be new on all of GitHub. It can be changed on the next page, and is what people mention.
    name: `titlesmith-${randomUUID().slice(0, 4)}`,
    description: 'Suggests titles for posts, and links related ones.',
    url: site,
    redirect_url: redirectUrl,
    public: false,
    default_permissions: PERMISSIONS,
    ...(webhookUrl && {
      hook_attributes: { url: webhookUrl },
      default_events: EVENTS,
    }),
  };
}
