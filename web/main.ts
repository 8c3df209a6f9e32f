import { byId, make, showAnswer } from './answer.ts';
import type { Answer, Example, Status } from './protocol.ts';

const POLL_MS = 500;

const post = byId<HTMLTextAreaElement>('post');
const token = byId<HTMLInputElement>('token');
const kind = byId<HTMLSelectElement>('kind');
const collection = byId<HTMLSelectElement>('collection');
/** The request whose answer is awaited. A newer one takes its place. */
let pending: AbortController | undefined;
let nextPoll: number | undefined;

async function call<Result>(route: string, request: RequestInit = {}): Promise<Result> {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${token.value.trim()}` };
  const response = await fetch(`page/${route}`, { ...request, headers }).catch(() => {
    throw new Error('The server does not answer. Is it still running?');
  });
  if (response.status === 401) {
    byId('token-field').hidden = false;
    throw new Error('Enter the value of TITLESMITH_API_TOKEN above.');
  }
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

async function ask(wants: string): Promise<void> {
  pending?.abort();
  const own = new AbortController();
  pending = own;
  byId('answer').ariaBusy = 'true';
  void showStatus();
  const body = JSON.stringify({
    body: post.value,
    wants,
    kind: kind.value,
    collection: collection.value || undefined,
  });
  const answer = await call<Answer>('answer', { method: 'POST', body, signal: own.signal }).catch(
    ({ message }) => ({ notice: message }),
  );
  if (pending !== own) return;
  pending = undefined;
  showAnswer(answer);
  byId('answer').ariaBusy = 'false';
  // Not while someone is writing their next post. On a phone, this also scrolls to it.
  if (post.value === JSON.parse(body).body) byId('answer').focus();
  void showStatus();
}

/** It goes on for as long as there is something to wait for. */
async function showStatus(): Promise<void> {
  const status = await call<Status>('status').catch((error: Error) => error);
  clearTimeout(nextPoll);
  const bar = byId<HTMLProgressElement>('progress');
  if (status instanceof Error) {
    bar.hidden = true;
    return say(status.message);
  }
  const { ready, progress, collections } = status;
  const listed = new Set([...collection.options].map(({ value }) => value));
  collection.append(...collections.filter((name) => !listed.has(name)).map((name) => new Option(name, name)));
  bar.hidden = ready && !pending;
  if (progress && progress.total > 1) bar.value = progress.done / progress.total;
  else bar.removeAttribute('value');
  if (bar.hidden) return say('');
  const size = progress && progress.total > 1e6 ? ` (${Math.round(progress.total / 1e6)} MB)` : '';
  say(
    progress
      ? `${progress.task}${size}. This is needed only once.`
      : ready
        ? 'Writing…'
        : 'Waiting for the model…',
  );
  nextPoll = setTimeout(showStatus, POLL_MS);
}

/** Only a change, since a screen reader speaks each one. */
function say(text: string): void {
  if (byId('status').textContent !== text) byId('status').textContent = text;
}

byId<HTMLFormElement>('form').addEventListener('submit', (event) => {
  event.preventDefault();
  void ask((event.submitter as HTMLButtonElement | null)?.value ?? 'titles');
});
post.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) post.form!.requestSubmit();
});
token.addEventListener('change', showStatus);

void showStatus();
for (const example of await call<Example[]>('examples')) {
  const button = make('button', { type: 'button' }, example.name);
  button.addEventListener('click', () => {
    post.value = example.body;
    kind.value = example.kind;
    void ask(example.wants);
  });
  byId('examples').append(button);
}
