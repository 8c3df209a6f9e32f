import { isIPv4 } from 'node:net';

/** Takes an address to listen on, or the name in a Host header. */
export function isLoopback(host: string): boolean {
  return (
    ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'))
  );
}
