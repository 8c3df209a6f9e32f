export const example = (line: string) => `\nExample:\n  titlesmith ${line}`;
