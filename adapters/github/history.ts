import { InputError } from '../../src/post/content.ts';
import { type Client, type Failure, patientClient, type TokenCredentials } from './client.ts';
import { repoParameters } from './posts.ts';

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

/** Issues and pull requests, oldest first. */
export function issuePages(client: Client, name: string) {
  const query = { ...repoParameters(name), state: 'all', direction: 'asc', per_page: 100 } as const;
  return client.paginate.iterator('GET /repos/{owner}/{repo}/issues', query);
}

/** Every issue that a person opened in `name`, oldest first. */
export async function* issueHistory(
  name: string,
  credentials: TokenCredentials,
  say: (text: string) => void,
): AsyncGenerator<IssueRow> {
  const hasToken = Boolean(credentials.token);
  const octokit = patientClient(credentials, announceWait(hasToken, say));
  say(`Fetching the issues of ${name}`);
  let pages = 0;
  try {
    for await (const { data } of issuePages(octokit, name)) {
      if (++pages % 10 === 0) say(`Fetching the issues of ${name}: at #${data[0]?.number}`);
      for (const { number, title, body, html_url: url, created_at: created, state, ...issue } of data) {
        if (issue.pull_request || issue.user?.type === 'Bot') continue;
        yield { repo: name, number, title, body: body ?? '', url, created, state };
      }
    }
  } catch (error) {
    throw new InputError(`Cannot read the issues of ${name}: ${causeOf(error as Failure, hasToken)}.`);
  }
}

export function announceWait(hasToken: boolean, say: (text: string) => void): (seconds: number) => true {
  return (seconds) => {
    say(
      `Waiting ${Math.ceil(seconds / 60)} min for GitHub's rate limit${hasToken ? '' : '; GITHUB_TOKEN raises it'}`,
    );
    return true;
  };
}

export function causeOf({ status, message }: Failure, hasToken: boolean): string {
  if (status === 401) return 'GitHub refused GITHUB_TOKEN';
  if (status === 404) {
    return `there is no such file or repository${hasToken ? '' : ' (a private one needs GITHUB_TOKEN)'}`;
  }
  return message.replace(/\.$/, '');
}
