import { existsSync } from 'node:fs';
import { type IssueRow, isRepoName, issueHistory } from '../../adapters/github/history.ts';

/** The issues of `name` if it is an owner/repo, and nothing if it is, or looks like, a file. */
export function repoRows(name: string): AsyncIterable<IssueRow> | undefined {
  if (existsSync(name) || !isRepoName(name) || /\.(?:jsonl?|gz|xml)$/i.test(name)) return undefined;
  const { GITHUB_TOKEN, GITHUB_API_URL } = process.env;
  return issueHistory(
    name,
    { token: GITHUB_TOKEN, apiUrl: GITHUB_API_URL?.replace(/\/+$/, '') },
    console.error,
  );
}
