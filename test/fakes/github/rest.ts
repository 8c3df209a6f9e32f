import { randomUUID, verify } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { FakeGitHub } from './github.ts';
import { answerGraphql } from './graphql.ts';
import {
  APP_ID,
  botUser,
  KEYS,
  PRIVATE_KEY,
  SLUG,
  TOKEN,
  TRIAGER,
  timestamp,
  WEBHOOK_SECRET,
  WRITER,
} from './world.ts';

type Route = {
  Params: Record<string, string>;
  Querystring: Record<string, string>;
  Body: Record<string, string>;
};
type Request = FastifyRequest<Route>;

export function refuse(status: number, message = 'Refused'): never {
  throw Object.assign(new Error(message), { statusCode: status });
}

export function addRoutes(api: FastifyInstance, github: FakeGitHub): void {
  const repositoryOf = ({ params }: Request) => github.find(`${params.owner}/${params.repo}`) ?? refuse(404);
  const issueOf = (request: Request) => {
    const topic = repositoryOf(request).topics.get(Number(request.params.number));
    return topic && !topic.category ? topic : refuse(410);
  };
  const writerOf = ({ headers }: Request) =>
    botUser(headers.authorization === `token ${TOKEN}` ? 'github-actions' : SLUG);
  const commentOf = (request: Request) => github.findComment(Number(request.params.id)) ?? refuse(404);

  /** Only the cursor in the Link header leads on; counting pages ends in 422, as it can on GitHub. */
  function paged<Item>(items: Item[], { query, url }: Request, reply: FastifyReply, most = 100): Item[] {
    if (query.page) refuse(422);
    const from = Number(query.after ?? 0);
    const to = from + Math.min(Number(query.per_page ?? 30), most);
    const next = new URL(url, github.apiUrl);
    next.searchParams.set('after', String(to));
    if (to < items.length) reply.header('link', `<${next}>; rel="next"`);
    return items.slice(from, to);
  }
  function selected<Item extends { created_at: string; updated_at: string }>(
    items: Item[],
    { query }: Request,
  ): Item[] {
    const field = query.sort === 'updated' ? 'updated_at' : 'created_at';
    const since = query.since ? timestamp(Date.parse(query.since)) : '';
    const ordered = items
      .filter((item) => item.updated_at >= since)
      .sort((a, b) => (a[field] < b[field] ? -1 : Number(a[field] > b[field])));
    return query.direction === 'asc' ? ordered : ordered.reverse();
  }

  api.addHook<Route>('preHandler', async (request, reply) => {
    const { method, headers, routeOptions } = request;
    const path = routeOptions.url?.replace(github.prefix, '') ?? '';
    github.requests.push(`${method} ${request.url.replace(github.prefix, '')}`);
    const token = headers.authorization?.replace(/^\w+ /, '') ?? '';
    const isAllowed = /^\/app(?:\/|$)/.test(path)
      ? isAppToken(token)
      : token === TOKEN || github.tokens.has(token);
    if (!isAllowed && !path.startsWith('/app-manifests')) refuse(401, 'Bad credentials');
    if ((request.body?.body?.length ?? 0) > 65_536 || (request.body?.title?.length ?? 0) > 256) refuse(422);
    await github.beforeRequest(`${method} ${path}`);
    const fault =
      `${method} ${path}`.match(/^POST .*comments$/) && !github.faults[0]?.saves && github.faults.shift();
    if (fault)
      return reply
        .code(fault.status)
        .headers(fault.headers ?? {})
        .send({ message: 'Refused' });
  });

  api.get('/app', async () => ({ id: APP_ID, slug: SLUG }));
  api.get('/app/installations', async () => {
    const ids = new Set(
      github.isInstalled ? github.repositories.map((each) => github.installationOf(each)) : [],
    );
    return [...ids].map((id) => ({
      id,
      permissions: github.permissions,
      events: [],
      suspended_at: github.suspendedAt,
    }));
  });
  api.post<Route>('/app/installations/:id/access_tokens', async ({ params }, reply) => {
    const token = `ghs_${randomUUID()}`.padEnd(60, 'x');
    github.tokens.set(token, Number(params.id));
    return reply
      .code(201)
      .send({ token, expires_at: timestamp(Date.now() + 3_600_000), permissions: { issues: 'write' } });
  });
  api.get<Route>('/installation/repositories', async (request, reply) => {
    const installation = github.tokens.get(request.headers.authorization!.replace('token ', ''));
    const all = github.repositories.filter(
      (each) => each.isInstalled && github.installationOf(each) === installation,
    );
    return { total_count: all.length, repositories: paged(all, request, reply) };
  });
  api.get<Route>('/app/hook/deliveries', async (request, reply) => {
    const page = paged(github.deliveries.toReversed(), request, reply);
    const items = page.map(
      ({ id, guid, status, delivered_at }) =>
        `{"id":${id},${JSON.stringify({ guid, status, delivered_at }).slice(1)}`,
    );
    return reply.type('application/json').send(`[${items.join()}]`);
  });
  api.post<Route>('/app/hook/deliveries/:id/attempts', async ({ params }, reply) => {
    const { event, payload, guid } =
      github.deliveries.find(({ id }) => String(id) === params.id) ?? refuse(404);
    await github.send(event, payload, guid);
    return reply.code(202).send({});
  });
  api.post<Route>('/app-manifests/:code/conversions', async ({ params }, reply) => {
    if (params.code !== 'fake-code') refuse(404);
    const webhook_secret = github.manifest?.hook_attributes ? WEBHOOK_SECRET : null;
    return reply
      .code(201)
      .send({ id: APP_ID, pem: PRIVATE_KEY, webhook_secret, html_url: `https://github.com/apps/${SLUG}` });
  });

  const repo = '/repos/:owner/:repo';
  api.get<Route>(repo, async (request) => repositoryOf(request));
  api.get<Route>(`${repo}/contents/.github/titlesmith.yml`, async (request) => {
    const bytes = Buffer.from(repositoryOf(request).settings ?? refuse(404));
    return { content: bytes.toString('base64'), size: bytes.length };
  });
  api.get<Route>(`${repo}/collaborators/:login/permission`, async ({ params }) => {
    const role = { [TRIAGER.login]: 'triage', [WRITER.login]: 'maintain' }[params.login!] ?? 'read';
    return { permission: role === 'maintain' ? 'write' : 'read', role_name: role };
  });
  api.get<Route>(`${repo}/issues`, async (request, reply) => {
    const all = [...repositoryOf(request).topics.values()].filter(
      ({ category, state }) => !category && (request.query.state === 'all' || state === 'open'),
    );
    return paged(selected(all, request), request, reply);
  });
  api.get<Route>(`${repo}/issues/comments`, async (request, reply) => {
    const { comments, topics } = repositoryOf(request);
    const all = [...comments].flatMap(([number, list]) => (topics.get(number)?.category ? [] : list));
    return paged(selected(all, request), request, reply);
  });
  api.get<Route>(`${repo}/issues/:number`, async (request) => issueOf(request));
  api.get<Route>(`${repo}/issues/:number/events`, async (request) => issueOf(request).events ?? []);
  api.patch<Route>(`${repo}/issues/:number`, async (request) => {
    void github.change(
      issueOf(request).number,
      { title: request.body.title! },
      'edited',
      repositoryOf(request),
    );
    return issueOf(request);
  });
  api.get<Route>(`${repo}/issues/:number/comments`, async (request, reply) =>
    paged(repositoryOf(request).commentsOn(issueOf(request).number), request, reply, 2),
  );
  api.post<Route>(`${repo}/issues/:number/comments`, async (request, reply) => {
    const comment = github.addComment(
      repositoryOf(request),
      issueOf(request).number,
      request.body.body!,
      writerOf(request),
    );
    await github.afterComment();
    return github.faults[0]?.saves ? refuse(github.faults.shift()!.status) : reply.code(201).send(comment);
  });
  api.patch<Route>(`${repo}/issues/comments/:id`, async (request) =>
    Object.assign(commentOf(request), { body: request.body.body }),
  );
  api.delete<Route>(`${repo}/issues/comments/:id`, async (request, reply) => {
    github.deleteComment(commentOf(request).id);
    return reply.code(204).send();
  });
  api.post<Route>('/graphql', async (request) =>
    answerGraphql(github, request.body as never, writerOf(request)),
  );
}

function isAppToken(token: string): boolean {
  const [header, claims = '', signature = ''] = token.split('.');
  return (
    verify(
      'sha256',
      Buffer.from(`${header}.${claims}`),
      KEYS.publicKey,
      Buffer.from(signature, 'base64url'),
    ) && Number(JSON.parse(Buffer.from(claims, 'base64url').toString()).iss) === APP_ID
  );
}
