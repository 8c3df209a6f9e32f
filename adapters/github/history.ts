import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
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
export async function* issueHistory(
  name: string,
  { token, apiUrl }: Access,
  say: (text: string) => void,
): AsyncGenerator<IssueRow> {
  const [owner, repo] = name.split('/') as [string, string];
  function wait(seconds: number): true {
    const advice = token ? '' : '; GITHUB_TOKEN raises it';
    say(`Waiting ${Math.ceil(seconds / 60)} min for GitHub's rate limit${advice}`);
    return true;
  }
  const octokit = new (Octokit.plugin(paginateRest, retry, throttling))({
    auth: token,
    ...(apiUrl && { baseUrl: apiUrl }),
    throttle: { onRateLimit: wait, onSecondaryRateLimit: wait },
  });
  say(`Fetching the issues of ${name}`);
  let pages = 0;
  const query = { owner, repo, state: 'all', direction: 'asc', per_page: 100 } as const;
  try {
    for await (const { data } of octokit.paginate.iterator('GET /repos/{owner}/{repo}/issues', query)) {
      if (++pages % 10 === 0) say(`Fetching the issues of ${name}: at #${data[0]?.number}`);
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
  return message.replace(/\.$/, '');
}
