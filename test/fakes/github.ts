import { createHmac, generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { fastify } from 'fastify';

export const APP_ID = 4242;
export const WEBHOOK_SECRET = 'fake-webhook-secret';
export const INSTALLATION = { id: 77 };
export const REPOSITORY = { id: 501, full_name: 'Acme/Widgets' };

export const TOKEN = 'ghs_fake';
const PAGE = 2;

const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
/** In PKCS #1, as GitHub hands them out. */
export const PRIVATE_KEY = keys.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();

interface Comment {
  id: number;
  body: string;
  user: { type: 'Bot' | 'User' };
  performed_via_github_app: { id: number } | null;
}

interface Fault {
  status: number;
  headers?: Record<string, string>;
  /** Whether the comment is made all the same. */
  saves?: boolean;
}

type Params = { owner: string; repo: string; number: string };

/** The part of GitHub's REST API that the bot uses, on loopback. It checks the App's signature and token. */
export class FakeGitHub {
  apiUrl = '';
  /** REPOSITORY's history, oldest first. */
  readonly issues: object[] = [];
  /** The next requests to comment fail in these ways. */
  readonly faults: Fault[] = [];
  /** Runs after a comment is made, before the request is answered. */
  afterComment: () => Promise<void> = async () => {};

  readonly #server = fastify({ forceCloseConnections: true });
  readonly #comments = new Map<string, Comment[]>();
  #lastId = 0;

  async start(): Promise<this> {
    const server = this.#server;
    server.post(`/app/installations/${INSTALLATION.id}/access_tokens`, async ({ headers }, reply) => {
      if (!isAppToken(headers.authorization)) return reply.code(401).send({ message: 'Bad credentials' });
      const expires_at = new Date(Date.now() + 3_600_000).toISOString();
      return reply.code(201).send({ token: TOKEN, expires_at, permissions: { issues: 'write' } });
    });
    server.addHook('onRequest', async ({ url, headers }, reply) => {
      const isAllowed = url.startsWith('/app/') || headers.authorization === `token ${TOKEN}`;
      if (!isAllowed) return reply.code(401).send({ message: 'Bad credentials' });
    });

    server.get<{ Querystring: { page?: string } }>(
      `/repos/${REPOSITORY.full_name}/issues`,
      async ({ query, url }, reply) => {
        const page = Number(query.page ?? 1);
        if (100 * page < this.issues.length)
          reply.header('link', `<${this.apiUrl}${url.split('?')[0]}?page=${page + 1}>; rel="next"`);
        return this.issues.slice(100 * (page - 1), 100 * page);
      },
    );

    const route = '/repos/:owner/:repo/issues/:number/comments';
    server.get<{ Params: Params; Querystring: { after?: string } }>(
      route,
      async ({ params, query, url }, reply) => {
        const comments = this.#of(`${params.owner}/${params.repo}`, Number(params.number));
        const end = Number(query.after ?? 0) + PAGE;
        if (end < comments.length)
          reply.header('link', `<${this.apiUrl}${url.split('?')[0]}?after=${end}>; rel="next"`);
        return comments.slice(end - PAGE, end);
      },
    );
    server.post<{ Params: Params; Body: { body: string } }>(route, async ({ params, body }, reply) => {
      const fault = this.faults.shift();
      const comment: Comment = {
        id: ++this.#lastId,
        body: body.body,
        user: { type: 'Bot' },
        performed_via_github_app: { id: APP_ID },
      };
      if (!fault || fault.saves)
        this.#of(`${params.owner}/${params.repo}`, Number(params.number)).push(comment);
      if (fault)
        return reply
          .code(fault.status)
          .headers(fault.headers ?? {})
          .send({ message: 'Refused' });
      await this.afterComment();
      return reply.code(201).send(comment);
    });
    this.apiUrl = await server.listen({ host: '127.0.0.1', port: 0 });
    return this;
  }

  /** The text of the App's comments on an issue. */
  botComments(number: number, repo = REPOSITORY.full_name): string[] {
    return this.#of(repo, number)
      .filter(({ user }) => user.type === 'Bot')
      .map(({ body }) => body);
  }

  addPersonsComment(number: number, body: string): void {
    const comment: Comment = {
      id: ++this.#lastId,
      body,
      user: { type: 'User' },
      performed_via_github_app: null,
    };
    this.#of(REPOSITORY.full_name, number).push(comment);
  }

  close(): Promise<void> {
    return this.#server.close();
  }

  #of(repo: string, number: number): Comment[] {
    const key = `${repo}#${number}`;
    if (!this.#comments.has(key)) this.#comments.set(key, []);
    return this.#comments.get(key)!;
  }
}

function isAppToken(authorization = ''): boolean {
  const [header, claims = '', signature = ''] = authorization.replace(/^bearer /i, '').split('.');
  return (
    verify(
      'sha256',
      Buffer.from(`${header}.${claims}`),
      keys.publicKey,
      Buffer.from(signature, 'base64url'),
    ) && Number(JSON.parse(Buffer.from(claims, 'base64url').toString()).iss) === APP_ID
  );
}

let clock = Date.parse('2026-01-01T00:00:00Z');

/** An "issues" payload, each one a second later than the last. */
export function issueEvent(
  action: string,
  issue: { number: number; title: string; body?: string | null; [field: string]: unknown },
  repository = REPOSITORY,
) {
  clock += 1000;
  const now = new Date(clock).toISOString();
  const defaults = {
    html_url: `https://github.com/${repository.full_name}/issues/${issue.number}`,
    body: null,
    state: 'open',
    user: { id: 9, login: 'ada', type: 'User' },
    created_at: now,
    updated_at: now,
  };
  return { action, issue: { ...defaults, ...issue }, repository, installation: INSTALLATION };
}

/** Delivers a webhook as GitHub does, and returns the status. A string is sent as it is. */
export async function deliver(url: string, event: string, payload: object | string, secret = WEBHOOK_SECRET) {
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const headers = {
    'content-type': 'application/json',
    'x-github-event': event,
    'x-github-delivery': randomUUID(),
    'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
  };
  const response = await fetch(url, { method: 'POST', headers, body });
  await response.arrayBuffer();
  return response.status;
}
