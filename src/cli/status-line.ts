/** Progress on stderr: one changing line on a terminal, a line every few seconds elsewhere. */
export class StatusLine {
  #shownAt = 0;

  show(text: string, atOnce = false): void {
    const { isTTY } = process.stderr;
    if (!atOnce && Date.now() - this.#shownAt < (isTTY ? 100 : 3000)) return;
    this.#shownAt = Date.now();
    process.stderr.write(isTTY ? `\r\x1b[K${text}` : `${text}\n`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
