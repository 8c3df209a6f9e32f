import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { RateLimitedError, RefusedError } from '../../src/bot/outlet.ts';

const REQUEST_TIMEOUT_MS = 15_000;
/** GitHub's advice when a rate limit names no time. */
const DEFAULT_PAUSE_MS = 60_000;
/** The issue is gone, locked or out of the App's reach. */
const FINAL_STATUSES = [403, 404, 410, 422];
const GRAPHQL_STATUSES: Record<string, number> = { RATE_LIMITED: 429, NOT_FOUND: 404, FORBIDDEN: 403 };

const Plain = Octokit.plugin(paginateRest);
const Patient = Plain.plugin(retry, throttling);

export type Client = InstanceType<typeof Plain>;

export interface AppCredentials {
  appId: number;
  privateKey: string;
  apiUrl?: string | undefined;
}

export interface TokenCredentials {
  token?: string | undefined;
  apiUrl?: string | undefined;
}

export type Credentials = AppCredentials | TokenCredentials;

type Headers = Record<string, string | undefined>;

export interface Failure extends Error {
  status?: number;
  response?: { headers?: Headers };
  headers?: Headers;
  errors?: { type?: string }[];
}

/** It tries each request once, since a second comment is worse than none. Without an installation, it is the App itself. */
export function plainClient(credentials: Credentials, installation?: string): Client {
  return new Plain(optionsFor(credentials, installation));
}

/** For reading. It retries, and waits out a rate limit if `mayWait` says so. */
export function patientClient(
  credentials: Credentials,
  mayWait: (seconds: number) => boolean,
  installation?: string,
): Client {
  // Clients of one id share their queues, and each installation has limits of its own.
  const throttle = { id: installation ?? 'own', onRateLimit: mayWait, onSecondaryRateLimit: mayWait };
  return new Patient({ ...optionsFor(credentials, installation), throttle });
}

function optionsFor(credentials: Credentials, installation: string | undefined) {
  const fetchInTime: typeof fetch = (url, options) =>
    fetch(url, { ...options, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  const { apiUrl } = credentials;
  const common = {
    ...(apiUrl && { baseUrl: apiUrl }),
    userAgent: 'titlesmith',
    request: { fetch: fetchInTime },
  };
  if (!('appId' in credentials)) return { ...common, auth: credentials.token };
  const { appId, privateKey } = credentials;
  const auth = { appId, privateKey, ...(installation && { installationId: Number(installation) }) };
  return { ...common, authStrategy: createAppAuth, auth };
}

/** GraphQL answers 200, with the cause in its body. */
const statusOf = ({ status, errors }: Failure) => status ?? GRAPHQL_STATUSES[errors?.[0]?.type ?? ''] ?? 0;

/** The error as the bot knows it: one to wait out, one to give up on, or one to try again. */
export function classify(error: Failure): Error {
  const { message } = error;
  const status = statusOf(error);
  const headers = error.response?.headers ?? error.headers ?? {};
  if (/submitted too quickly/i.test(message)) return new RateLimitedError(DEFAULT_PAUSE_MS);
  if (status === 403 || status === 429) {
    if (headers['retry-after']) return new RateLimitedError(Number(headers['retry-after']) * 1000);
    if (headers['x-ratelimit-remaining'] === '0')
      return new RateLimitedError(Math.max(0, Number(headers['x-ratelimit-reset']) * 1000 - Date.now()));
    if (status === 429 || /rate limit/i.test(message)) return new RateLimitedError(DEFAULT_PAUSE_MS);
  }
  return FINAL_STATUSES.includes(status) ? new RefusedError(`GitHub answered ${status}: ${message}`) : error;
}

/** For `catch`: undefined for what does not exist, or not for this client. */
export function noneIfGone(error: Failure): undefined {
  if ([404, 410].includes(statusOf(error))) return undefined;
  throw error;
}

/** The same, and also for what this client has no leave to read. */
export function noneIfRefused(error: Failure): undefined {
  if (classify(error) instanceof RefusedError) return undefined;
  throw error;
}
