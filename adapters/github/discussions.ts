/** Reads a repository's discussions over GraphQL, into the shapes that webhooks give them. */
import type { Client } from './client.ts';
import { type Comment, repoParameters, type Topic } from './posts.ts';

const QUERY = `query Discussions($owner: String!, $repo: String!, $after: String, $direction: OrderDirection!, $withComments: Boolean!) {
  repository(owner: $owner, name: $repo) {
    discussions(first: 50, after: $after, orderBy: { field: UPDATED_AT, direction: $direction }) {
      nodes {
        id number title body url closed answerChosenAt createdAt updatedAt authorAssociation
        author { ...Who }
        labels(first: 20) { nodes { name } }
        comments(last: 10) @include(if: $withComments) { nodes { ...Said replies(last: 5) { nodes { ...Said } } } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
}
fragment Who on Actor { __typename login ... on User { databaseId } ... on Bot { databaseId } }
fragment Said on DiscussionComment { databaseId body createdAt author { ...Who } }`;

type Who = { __typename: string; login: string; databaseId?: number } | null;
type Said = { databaseId: number; body: string; createdAt: string; author: Who };

interface Node {
  id: string;
  number: number;
  title: string;
  body: string;
  url: string;
  closed: boolean;
  answerChosenAt: string | null;
  createdAt: string;
  updatedAt: string;
  authorAssociation: string;
  author: Who;
  labels: { nodes: { name: string }[] } | null;
  comments?: { nodes: (Said & { replies: { nodes: Said[] } })[] };
}

type Answer = {
  repository: {
    discussions: { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
  };
};

export type Discussion = Topic & { comments: (Comment & { created_at: string })[] };

export interface PageRequest {
  after?: string | undefined;
  /** By the time of the last change. */
  direction: 'ASC' | 'DESC';
  withComments: boolean;
}

export async function discussionPage(client: Client, name: string, request: PageRequest) {
  const answer = await client.graphql<Answer>(QUERY, { ...repoParameters(name), ...request });
  const { nodes, pageInfo } = answer.repository.discussions;
  return { discussions: nodes.map(toDiscussion), ...pageInfo };
}

function toDiscussion({ id, number, title, body, url, closed, labels, comments, ...node }: Node): Discussion {
  const said = (comments?.nodes ?? []).flatMap((comment) => [comment, ...comment.replies.nodes]);
  return {
    node_id: id,
    number,
    title,
    body,
    html_url: url,
    state: closed ? 'closed' : 'open',
    category: true,
    answer_chosen_at: node.answerChosenAt,
    created_at: node.createdAt,
    updated_at: node.updatedAt,
    author_association: node.authorAssociation,
    user: toUser(node.author),
    labels: labels?.nodes,
    comments: said.map(({ databaseId, body, createdAt, author }) => ({
      id: databaseId,
      body,
      created_at: createdAt,
      user: toUser(author),
    })),
  };
}

const toUser = (who: Who) =>
  who?.databaseId ? { id: who.databaseId, login: who.login, type: who.__typename } : null;
