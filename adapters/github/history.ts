import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { InputError } from '../../src/post/content.ts';

export interface Access {
  token?: string | undefined;
  apiUrl?: string | undefined;
}

export interface IssueRow {
  repo: string;
  number: number;
  title: string;
  body: string;
  url: string;
  created: string;
  state: string;
}

export const isRepoName = (name: string) => /^\w[\w-]*\/[\w.-]+$/.test(name);

/** Every issue that a person opened in `name`, oldest first. */
export async function* issueHistory(name: string, { token, apiUrl }: Access): AsyncGenerator<IssueRow> {
  const [owner, repo] = name.split('/') as [string, string];
  const octokit = new (Octokit.plugin(paginateRest))({ auth: token, ...(apiUrl && { baseUrl: apiUrl }) });
  const query = { owner, repo, state: 'all', direction: 'asc', per_page: 100 } as const;
  try {
    for await (const { data } of octokit.paginate.iterator('GET /repos/{owner}/{repo}/issues', query)) {
      for (const { number, title, body, html_url: url, created_at: created, state, ...issue } of data) {
        if (issue.pull_request || issue.user?.type === 'Bot') continue;
        yield { repo: name, number, title, body: body ?? '', url, created, state };
      }
    }
  } catch (error) {
    throw new InputError(`Cannot read the issues of ${name}: ${causeOf(error as Failure, Boolean(token))}.`);
  }
}

type Failure = Error & { status?: number };

function causeOf({ status, message }: Failure, hasToken: boolean): string {
  if (status === 401) return 'GitHub refused GITHUB_TOKEN';
  if (status === 404) {
    return `there is no such file or repository${hasToken ? '' : ' (a private one needs GITHUB_TOKEN)'}`;
  }
  if (!/rate limit/i.test(message)) return message.replace(/\.$/, '');
  return `GitHub's rate limit is used up; ${hasToken ? 'try again in an hour' : 'set GITHUB_TOKEN for a higher one'}`;
}
