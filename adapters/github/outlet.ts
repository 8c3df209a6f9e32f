import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { type Outlet, RateLimitedError, RefusedError } from '../../src/bot/outlet.ts';
import type { Post, Reply } from '../../src/post/post.ts';
import { MARKER, renderComment } from './render.ts';

const REQUEST_TIMEOUT_MS = 15_000;
/** GitHub's advice when a rate limit names no time. */
const DEFAULT_PAUSE_MS = 60_000;
/** The issue is gone, locked or out of the App's reach. */
const FINAL_STATUSES = [403, 404, 410, 422];

const Client = Octokit.plugin(paginateRest);

export interface AppCredentials {
  appId: number;
  privateKey: string;
  apiUrl?: string | undefined;
}

/** Comments on issues as the App. */
export function githubOutlet({ appId, privateKey, apiUrl }: AppCredentials): Outlet {
  // A client keeps its installation's token until that expires.
  const clients = new Map<string, InstanceType<typeof Client>>();

  function open({ address }: Post) {
    const { installation, owner, repo, number } = address;
    const client =
      clients.get(installation!) ??
      new Client({
        ...(apiUrl && { baseUrl: apiUrl }),
        userAgent: 'titlesmith',
        authStrategy: createAppAuth,
        auth: { appId, privateKey, installationId: Number(installation) },
        request: { fetch: fetchInTime },
      });
    clients.set(installation!, client);
    return { client, issue: { owner: owner!, repo: repo!, issue_number: Number(number) } };
  }

  async function send(post: Post, reply: Reply): Promise<string> {
    const { client, issue } = open(post);
    const route = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments';
    const { data } = await client.request(route, { ...issue, body: renderComment(reply) });
    return String(data.id);
  }

  async function findReply(post: Post): Promise<string | undefined> {
    const { client, issue } = open(post);
    const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
    const comments = await client.paginate(route, { ...issue, per_page: 100 });
    // Anyone can type the marker, so the author counts too.
    const own = comments.find(
      ({ body, user, performed_via_github_app: app }) =>
        body?.startsWith(MARKER) && user?.type === 'Bot' && (app?.id ?? appId) === appId,
    );
    return own && String(own.id);
  }

  return {
    send: (post, reply) => send(post, reply).catch(rethrow),
    findReply: (post) => findReply(post).catch(rethrow),
  };
}

const fetchInTime: typeof fetch = (url, options) =>
  fetch(url, { ...options, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });

interface Failure extends Error {
  status?: number;
  response?: { headers: Record<string, string | undefined> };
}

function rethrow(error: Failure): never {
  const { status = 0, message, response } = error;
  const headers = response?.headers ?? {};
  if (status === 403 || status === 429) {
    if (headers['retry-after']) throw new RateLimitedError(Number(headers['retry-after']) * 1000);
    if (headers['x-ratelimit-remaining'] === '0') {
      throw new RateLimitedError(Math.max(0, Number(headers['x-ratelimit-reset']) * 1000 - Date.now()));
    }
    if (status === 429 || /rate limit/i.test(message)) throw new RateLimitedError(DEFAULT_PAUSE_MS);
  }
  throw FINAL_STATUSES.includes(status) ? new RefusedError(`GitHub answered ${status}: ${message}`) : error;
}
