/** The menu and the buttons under a reply. All that they need is in the message or the store, so they outlive a restart. */
import {
  type APIActionRowComponent,
  type APIButtonComponent,
  type APIComponentInMessageActionRow,
  ButtonStyle,
  ComponentType,
} from 'discord.js';

export type Row = APIActionRowComponent<APIComponentInMessageActionRow>;

export const MAX_THREAD_NAME = 100;

export function titleMenu(titles: string[]): Row[] {
  const options = titles.map((title, i) => ({ label: title.slice(0, MAX_THREAD_NAME), value: String(i) }));
  if (options.length === 0) return [];
  const menu = {
    type: ComponentType.StringSelect,
    custom_id: 'apply',
    placeholder: 'Rename this thread to…',
    options,
  } as const;
  return [{ type: ComponentType.ActionRow, components: [menu] }];
}

export const moreButton = (postId: string) => button('More titles', `more:${postId}`);
export const dismissButton = (postId: string, userId: string) =>
  button('Dismiss', `dismiss:${postId}:${userId}`);
export const searchButton = () => button('Admins: also search Stack Overflow', 'offer');
export const confirmSearchButton = () => button('Search Stack Overflow', 'search');

export function buttonRow(...buttons: (APIButtonComponent | false | undefined)[]): Row[] {
  const components = buttons.flatMap((each) => each || []);
  return components.length > 0 ? [{ type: ComponentType.ActionRow, components }] : [];
}

function button(label: string, custom_id: string): APIButtonComponent {
  return { type: ComponentType.Button, style: ButtonStyle.Secondary, label, custom_id };
}
