import { createHmac, randomUUID } from 'node:crypto';
import { fastify } from 'fastify';
import { addRoutes } from './rest.ts';
import {
  AUTHOR,
  type Comment,
  REPO,
  Repository,
  type Topic,
  timestamp,
  type User,
  WEBHOOK_SECRET,
} from './world.ts';

export interface Delivery {
  id: bigint;
  guid: string;
  event: string;
  payload: object;
  status: string;
  delivered_at: string;
}

let lastInstallation = 76;

/** GitHub on loopback, with one App, and what people do there. */
export class FakeGitHub {
  apiUrl = '';
  /** Where events go. Without it, they fail. */
  webhookUrl: string | undefined;
  /** Another for each fake, since Octokit shares its requests for a token across a whole process. */
  readonly installation = { id: ++lastInstallation };
  permissions = {
    issues: 'write',
    discussions: 'write',
    pull_requests: 'write',
    contents: 'read',
    metadata: 'read',
  };
  isInstalled = true;
  suspendedAt: string | null = null;
  /** What the App was made from. */
  manifest: { hook_attributes?: { url: string }; redirect_url: string } | undefined;
  readonly repo = new Repository(501, REPO);
  readonly repositories = [this.repo];
  /** The tokens that have not expired, each with its installation's id. */
  readonly tokens = new Map<string, number>();
  readonly requests: string[] = [];
  readonly deliveries: Delivery[] = [];
  /** The next requests to comment on an issue fail in these ways. With `saves`, the comment is made all the same. */
  readonly faults: { status: number; headers?: Record<string, string>; saves?: boolean }[] = [];
  beforeRequest: (route: string) => Promise<void> = async () => {};
  /** Runs after a comment is made, before the request is answered. */
  afterComment: () => Promise<void> = async () => {};

  readonly prefix: string;
  readonly #server;
  #lastId = 0;
  #lastComment = 0;

  /** Any host but github.com is an Enterprise Server. */
  constructor(readonly host = 'github.com') {
    this.prefix = host === 'github.com' ? '' : '/api/v3';
    // Enterprise Server has GraphQL beside /api/v3, not under it.
    const rewriteUrl = ({ url = '' }) =>
      this.prefix ? url.replace('/v3/graphql', '/none').replace('/api/graphql', '/api/v3/graphql') : url;
    this.#server = fastify({ forceCloseConnections: true, rewriteUrl });
  }

  async start(): Promise<this> {
    this.#server.register(async (api) => addRoutes(api, this), { prefix: this.prefix });
    this.#server.addContentTypeParser(
      ['application/x-www-form-urlencoded', 'text/plain'],
      { parseAs: 'string' },
      (_, body, done) => done(null, body),
    );
    this.#server.post<{ Body: string; Querystring: { state: string } }>(
      '/settings/apps/new',
      async ({ body, query }, reply) => {
        this.manifest = JSON.parse(new URLSearchParams(body).get('manifest')!);
        this.webhookUrl = this.manifest!.hook_attributes?.url;
        await this.send('ping', { zen: 'Ready.' });
        return reply.redirect(`${this.manifest!.redirect_url}?code=fake-code&state=${query.state}`);
      },
    );
    this.apiUrl = (await this.#server.listen({ host: '127.0.0.1', port: 0 })) + this.prefix;
    return this;
  }

  close(): Promise<void> {
    return this.#server.close();
  }

  addRepository(name: string, fields: Partial<Repository> = {}): Repository {
    this.repositories.push(Object.assign(new Repository(501 + this.repositories.length, name), fields));
    return this.repositories.at(-1)!;
  }

  installationOf(repository: Repository): number {
    return repository.installation ?? this.installation.id;
  }

  find(name: string): Repository | undefined {
    return this.repositories.find(({ full_name }) => full_name.toLowerCase() === name.toLowerCase());
  }

  /** Adds to the history, with no event. */
  add(fields: Partial<Topic> & { title: string }, repository = this.repo): Topic {
    const number = fields.number ?? ++this.#lastId;
    const topic = {
      ...{ number, node_id: `D_${repository.id}_${number}`, body: null, state: 'open', labels: [] },
      ...{ user: AUTHOR, author_association: 'NONE', created_at: timestamp(), updated_at: timestamp() },
      html_url: `https://${this.host}/${repository.full_name}/${fields.category ? 'discussions' : 'issues'}/${number}`,
      ...fields,
    };
    repository.topics.set(number, topic);
    return topic;
  }

  /** Resolves to its number once its event has been answered. */
  async open(fields: Partial<Topic> & { title: string }, repository = this.repo, more = {}): Promise<number> {
    const topic = this.add(fields, repository);
    await this.#tell(topic, topic.category ? 'created' : 'opened', repository, more);
    return topic.number;
  }

  async change(
    number: number,
    fields: Partial<Topic>,
    action = 'edited',
    repository = this.repo,
  ): Promise<void> {
    const topic = this.#touch(Object.assign(repository.topics.get(number)!, fields));
    if (['deleted', 'transferred'].includes(action)) repository.topics.delete(number);
    await this.#tell(topic, action, repository);
  }

  async comment(number: number, body: string, user = AUTHOR, repository = this.repo): Promise<void> {
    const comment = this.addComment(repository, number, body, user);
    await this.#tell(repository.topics.get(number)!, 'created', repository, { comment });
  }

  addComment(repository: Repository, number: number, body: string, user: User): Comment {
    const times = { created_at: timestamp(), updated_at: timestamp() };
    const comment = {
      id: 1000 + ++this.#lastComment,
      body,
      user,
      issue_url: `${this.apiUrl}/issues/${number}`,
      ...times,
    };
    repository.commentsOn(number).push(comment);
    this.#touch(repository.topics.get(number)!);
    return comment;
  }

  findComment(id: number): Comment | undefined {
    return this.repositories
      .flatMap(({ comments }) => [...comments.values()].flat())
      .find((each) => each.id === id);
  }

  deleteComment(id: number): void {
    for (const { comments } of this.repositories)
      for (const [number, list] of comments)
        comments.set(
          number,
          list.filter((each) => each.id !== id),
        );
  }

  /** The text of bots' comments. */
  botComments(number: number, repository = this.repo): string[] {
    return repository.commentsOn(number).flatMap(({ user, body }) => (user.type === 'Bot' ? body : []));
  }

  /** Delivers an event as GitHub does: once, noting how it went. */
  async send(event: string, fields: object, guid: string = randomUUID()): Promise<void> {
    const payload = JSON.parse(JSON.stringify({ installation: this.installation, ...fields }));
    const status = this.webhookUrl && (await deliver(this.webhookUrl, event, payload).catch(() => 0));
    // Past 2^53, as real ones are.
    const id = 2n ** 61n + BigInt(this.deliveries.length + 1);
    this.deliveries.push({
      id,
      guid,
      event,
      payload,
      status: status === 202 ? 'OK' : 'failed',
      delivered_at: timestamp(),
    });
  }

  #touch(topic: Topic): Topic {
    return Object.assign(topic, {
      updated_at: timestamp(Math.max(Date.now(), Date.parse(topic.updated_at) + 1000)),
    });
  }

  #tell(topic: Topic, action: string, repository: Repository, more = {}): Promise<void> {
    const kind = topic.category ? 'discussion' : 'issue';
    const event = 'comment' in more ? `${kind}_comment` : { issue: 'issues', discussion: 'discussion' }[kind];
    return this.send(event, {
      action,
      [kind]: topic,
      repository,
      installation: { id: this.installationOf(repository) },
      ...more,
    });
  }
}

/** Returns the status. A string is sent as it is. */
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
