import type { Answer } from './protocol.ts';

const COPIED_MS = 1500;

export const byId = <Element extends HTMLElement>(id: string) => document.getElementById(id) as Element;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function showAnswer({
  titles = [],
  links = [],
  summaries = [],
  notice = '',
  previews,
}: Partial<Answer>): void {
  Object.assign(byId('notice'), { textContent: notice, hidden: !notice });
  fill(
    'titles',
    titles.map((title) => copyable(title)),
  );
  fill(
    'summaries',
    summaries.map(({ name, summary }) => copyable(summary, make('code', {}, name), make('br', {}))),
  );
  const related = links.map(({ title, url, state }) =>
    make(
      'li',
      {},
      make('a', { href: url, target: '_blank', rel: 'noreferrer' }, title),
      state ? ` (${state})` : '',
    ),
  );
  fill('links', related.length > 0 || titles.length === 0 ? related : [make('li', {}, 'None was found.')]);
  for (const platform of ['github', 'discord'] as const)
    fill(platform, [...make('template', { innerHTML: previews?.[platform] ?? '' }).content.childNodes]);
  byId('answer').hidden = false;
}

/** A part that has nothing to show goes, with its heading. */
function fill(id: string, items: Node[]): void {
  byId(id).replaceChildren(...items);
  byId(id).parentElement!.hidden = items.length === 0;
}

function copyable(text: string, ...label: Node[]): HTMLElement {
  const shown = make('span', {}, text);
  const button = make('button', { type: 'button', ariaLabel: `Copy: ${text}` }, 'Copy');
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = 'Copied';
      setTimeout(() => (button.textContent = 'Copy'), COPIED_MS);
    } catch {
      // Over plain HTTP from another machine, a page has no clipboard.
      getSelection()?.selectAllChildren(shown);
    }
  });
  return make('li', {}, make('div', {}, make('span', {}, ...label, shown), button));
}
