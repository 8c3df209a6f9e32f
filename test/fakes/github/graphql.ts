import { validate } from '@octokit/graphql-schema';
import type { FakeGitHub } from './github.ts';
import type { Comment, Topic, User } from './world.ts';

const NOT_FOUND = { errors: [{ type: 'NOT_FOUND', message: 'Could not resolve to a node' }] };

const actor = (user: User | null) =>
  user && { __typename: user.type, login: user.login.replace('[bot]', ''), databaseId: user.id };
const said = ({ id, body, created_at, user }: Comment) => ({
  id: `DC_${id}`,
  databaseId: id,
  body,
  createdAt: created_at,
  author: actor(user),
  replies: { nodes: [] },
});
/** A place in the order of last changes, which stays valid when a discussion moves. */
const cursorOf = (topic: Topic) => `${topic.updated_at} ${topic.node_id}`;

/** Checks each query against GitHub's own schema, and answers it by its name. */
export function answerGraphql(
  github: FakeGitHub,
  { query, variables }: { query: string; variables: Record<string, string> },
  writer: User,
) {
  const errors = validate(query);
  if (errors.length > 0) return { errors };
  const { id = '', body, title, after } = variables;
  const repository =
    github.find(`${variables.owner}/${variables.repo}`) ??
    github.repositories.find((each) => id.startsWith(`D_${each.id}_`));
  const topic = repository?.topics.get(Number(variables.number ?? id.split('_')[2]));
  const comment = id.startsWith('DC_') ? github.findComment(Number(id.slice(3))) : undefined;

  switch (/^\w+ (\w+)/.exec(query)![1]) {
    case 'Discussions': {
      const all = [...repository!.topics.values()].filter(
        (each) => each.category && cursorOf(each) > (after ?? ''),
      );
      all.sort((a, b) => (cursorOf(a) < cursorOf(b) === (variables.direction === 'ASC') ? -1 : 1));
      const page = all.slice(0, 50);
      const nodes = page.map(({ node_id, number, title, body, html_url, labels, ...each }) => ({
        ...{ id: node_id, number, title, body: body ?? '', url: html_url, closed: each.state === 'closed' },
        ...{
          createdAt: each.created_at,
          updatedAt: each.updated_at,
          answerChosenAt: each.answer_chosen_at ?? null,
        },
        ...{
          author: actor(each.user),
          authorAssociation: each.author_association,
          labels: { nodes: labels },
        },
        ...(variables.withComments && {
          comments: { nodes: repository!.commentsOn(number).slice(-10).map(said) },
        }),
      }));
      const pageInfo = {
        hasNextPage: all.length > 50,
        endCursor: page.length > 0 ? cursorOf(page.at(-1)!) : null,
      };
      return { data: { repository: { discussions: { nodes, pageInfo } } } };
    }
    case 'Edit':
      return comment ? { data: { updateDiscussionComment: Object.assign(comment, { body }) } } : NOT_FOUND;
    case 'Remove':
      if (comment) github.deleteComment(comment.id);
      return comment ? { data: {} } : NOT_FOUND;
  }
  if (!topic) return NOT_FOUND;
  switch (/^\w+ (\w+)/.exec(query)![1]) {
    case 'Discussion':
      return { data: { repository: { discussion: { title: topic.title, url: topic.html_url } } } };
    case 'Comments':
      return {
        data: {
          node: {
            comments: {
              nodes: repository!.commentsOn(topic.number).map(said),
              pageInfo: { hasNextPage: false },
            },
          },
        },
      };
    case 'Add':
      return {
        data: {
          addDiscussionComment: {
            comment: said(github.addComment(repository!, topic.number, body!, writer)),
          },
        },
      };
    default:
      void github.change(topic.number, { title: title! }, 'edited', repository);
      return { data: {} };
  }
}
