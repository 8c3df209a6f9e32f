import { InvalidArgumentError } from 'commander';

export function between(min: number, max: number, kind: 'whole number' | 'number' = 'whole number') {
  return (text: string): number => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (value >= min && value <= max && (kind === 'number' || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${kind} from ${min} to ${max}.`);
  };
}

export const parseSeed = between(0, 2 ** 32 - 1);

export function oneOf<Name extends string>(names: readonly Name[]) {
  return (text: string): Name => {
    if (names.includes(text as Name)) return text as Name;
    throw new InvalidArgumentError(`The choices are ${names.join(', ')}.`);
  };
}

/** For values with commas between them. */
export function listOf<Value>(parse: (text: string) => Value) {
  return (text: string): Value[] => text.split(',').map((each) => parse(each.trim()));
}

/** Takes a site's address as well as its host. */
export function parseHost(text: string): string {
  const host = /^(?:https?:\/\/)?([\w-]+(?:\.[\w-]+)+)\/?$/i.exec(text)?.[1];
  if (!host) throw new InvalidArgumentError('It must be a host, such as stackoverflow.com.');
  return host.toLowerCase();
}
