/** GitHub's issues, discussions and comments as posts. Webhooks and the REST API give them in the same shapes. */
import type { ListedPost } from '../../src/bot/bot.ts';
import type { Place, Post } from '../../src/post/post.ts';
import { readCommand } from './read-command.ts';

export const PLATFORM = 'github';

type Id = number | bigint;
type User = { id: Id; login?: string; type?: string } | null | undefined;

export interface Repository {
  id: Id;
  full_name: string;
  private?: boolean | undefined;
  has_discussions?: boolean | undefined;
}

/** A repository, as seen through an installation of the App or else with a token. */
export interface Source {
  repository: Repository;
  installation?: string | undefined;
}

/** An issue, a pull request or a discussion. They share one series of numbers. */
export interface Topic {
  number: number;
  node_id?: string;
  title: string;
  body?: string | null | undefined;
  html_url: string;
  state?: string | undefined;
  user?: User;
  author_association?: string | undefined;
  labels?: (string | { name?: string | undefined } | null)[] | undefined;
  created_at: string;
  updated_at: string;
  pull_request?: unknown;
  /** Only a discussion has one. */
  category?: unknown;
  answer_chosen_at?: string | null;
}

export interface Comment {
  id: Id;
  body?: string | undefined;
  user?: User;
  created_at?: string;
}

const MEMBERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

export const storeId = (id: Id | string) => `${PLATFORM}:${id}`;
export const ownerOf = ({ full_name }: Pick<Repository, 'full_name'>) => full_name.split('/')[0]!;
export const repoParameters = (name: string) => ({ owner: name.split('/')[0]!, repo: name.split('/')[1]! });

export function toPlace({ repository, installation }: Source): Place {
  const tenant = installation ? storeId(installation) : '';
  return { id: storeId(repository.id), name: repository.full_name, tenant, isPrivate: repository.private };
}

export function toPost(source: Source, topic: Topic): ListedPost {
  const place = toPlace(source);
  const labels = (topic.labels ?? []).map((label) => (typeof label === 'string' ? label : label?.name));
  return {
    platform: PLATFORM,
    id: `${source.repository.id}/${topic.number}`,
    kind: topic.category ? 'question' : 'issue',
    asked: false,
    title: topic.title,
    body: topic.body ?? '',
    markup: 'markdown',
    authorId: topic.user ? storeId(topic.user.id) : null,
    tenant: place.tenant || undefined,
    sentAt: Date.parse(topic.created_at) || undefined,
    address: {
      installation: source.installation ?? '',
      ...repoParameters(source.repository.full_name),
      number: String(topic.number),
      url: topic.html_url,
      ...(Boolean(topic.category) && { discussion: topic.node_id! }),
      ...(MEMBERS.includes(topic.author_association ?? '') && { member: 'yes' }),
      login: topic.user?.login ?? '',
      labels: JSON.stringify(labels),
    },
    listing: {
      place,
      key: String(topic.number),
      url: new URL(topic.html_url).href,
      state: topic.answer_chosen_at ? 'answered' : topic.state === 'closed' ? 'closed' : 'open',
      createdAt: Date.parse(topic.created_at) || null,
      updatedAt: Date.parse(topic.updated_at) || Date.now(),
    },
  };
}

/** What a comment asks of the bot, if anything. With no snippet of its own, it is about the topic that it stands under. */
export function toRequest(source: Source, topic: Topic, comment: Comment, botName: string): Post | undefined {
  const command = comment.user && comment.user.type !== 'Bot' && readCommand(comment.body ?? '', botName);
  if (!command) return undefined;
  const { listing, ...about } = toPost(source, topic);
  const request: Post = {
    ...about,
    id: `${about.id}/${comment.id}`,
    asked: true,
    authorId: storeId(comment.user!.id),
    sentAt: Date.parse(comment.created_at ?? '') || undefined,
    wants: command.wants,
    address: {
      ...about.address,
      place: listing.place.id,
      comment: String(comment.id),
      login: comment.user!.login ?? '',
      ...(comment.user!.id === topic.user?.id && { author: 'yes' }),
    },
  };
  if (command.retitle !== undefined)
    return {
      ...request,
      body: '',
      isCommand: true,
      address: { ...request.address, retitle: command.retitle },
    };
  if (!command.snippet) return request;
  return { ...request, title: '', body: command.snippet, address: { ...request.address, snippet: 'yes' } };
}
