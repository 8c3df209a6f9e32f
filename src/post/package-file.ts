import { fileURLToPath } from 'node:url';

/** The path of a file that ships with the package, found the same way from src/ and from dist/. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(path, import.meta.resolve('titlesmith/package.json')));
}
