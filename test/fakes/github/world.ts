import { generateKeyPairSync } from 'node:crypto';

export const APP_ID = 4242;
export const SLUG = 'titlesmith-test';
export const WEBHOOK_SECRET = 'fake-webhook-secret';
export const REPO = 'Acme/Widgets';
/** A person's or a workflow's. */
export const TOKEN = 'ghp_fake';

export const KEYS = generateKeyPairSync('rsa', { modulusLength: 2048 });
/** In PKCS #1, as GitHub hands them out. */
export const PRIVATE_KEY = KEYS.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();

export type User = { id: number; login: string; type: 'User' | 'Bot' };
const person = (id: number, login: string): User => ({ id, login, type: 'User' });
export const [AUTHOR, BYSTANDER, TRIAGER, WRITER] = [
  person(9, 'author'),
  person(10, 'bystander'),
  person(11, 'triager'),
  person(12, 'writer'),
];
export const botUser = (name: string): User => ({ id: 1, login: `${name}[bot]`, type: 'Bot' });

export interface Comment {
  id: number;
  body: string;
  user: User;
  issue_url: string;
  created_at: string;
  updated_at: string;
}

/** An issue, a pull request or, with a category, a discussion. */
export interface Topic {
  number: number;
  node_id: string;
  title: string;
  body: string | null;
  html_url: string;
  state: string;
  user: User | null;
  author_association: string;
  labels: { name: string }[];
  created_at: string;
  updated_at: string;
  pull_request?: object;
  category?: object;
  answer_chosen_at?: string;
  events?: { event: string }[];
}

export class Repository {
  private = false;
  has_discussions = true;
  isInstalled = true;
  /** Its installation's id, if that is not the fake's first. */
  installation: number | undefined;
  /** The text of .github/titlesmith.yml. */
  settings: string | undefined;
  readonly topics = new Map<number, Topic>();
  readonly comments = new Map<number, Comment[]>();

  constructor(
    readonly id: number,
    public full_name: string,
  ) {}

  toJSON() {
    const { id, full_name, has_discussions } = this;
    return { id, full_name, has_discussions, private: this.private };
  }

  commentsOn(number: number): Comment[] {
    if (!this.comments.has(number)) this.comments.set(number, []);
    return this.comments.get(number)!;
  }
}

/** GitHub's times are whole seconds. */
export const timestamp = (ms = Date.now()) => new Date(ms).toISOString().replace(/\.\d+/, '');
