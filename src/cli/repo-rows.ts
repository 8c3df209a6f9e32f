import { existsSync } from 'node:fs';
import type { TokenCredentials } from '../../adapters/github/client.ts';
import { type IssueRow, isRepoName, issueHistory } from '../../adapters/github/history.ts';

/** The issues of `name` if it is an owner/repo, and nothing if it is, or looks like, a file. */
export function repoRows(name: string): AsyncIterable<IssueRow> | undefined {
  if (existsSync(name) || !isRepoName(name) || /\.(?:jsonl?|gz|xml)$/i.test(name)) return undefined;
  return issueHistory(name, tokenCredentials(), console.error);
}

export function tokenCredentials(): TokenCredentials {
  const { GITHUB_TOKEN, GITHUB_API_URL } = process.env;
  return { token: GITHUB_TOKEN || undefined, apiUrl: GITHUB_API_URL?.replace(/\/+$/, '') || undefined };
}
