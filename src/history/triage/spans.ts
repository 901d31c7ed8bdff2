const isWordCharacter = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 48 && code <= 57) || (code >= 65 && code <= 90) || code === 95;

/** Calls `visit` with the end and the hash of each run of word characters, and of others. Hashes spare making a string of each. */
function forEachRun(text: string, visit: (hash: number, end: number) => void): void {
  let hash = 0;
  let inWord = isWordCharacter(text.charCodeAt(0));
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (isWordCharacter(code) !== inWord) {
      visit(hash >>> 16, at);
      hash = 0;
      inWord = !inWord;
    }
    hash = Math.imul(hash + code, 0x9e3779b1);
  }
  visit(hash >>> 16, text.length);
}

/**
 * Byte lengths over `text`, alternating between the runs that all the others have and those that they do not.
 * A collision of hashes only leaves a word without its highlight.
 */
export function spansOf(text: string, others: readonly string[]): number[] {
  const textsWith = new Uint8Array(1 << 16);
  others.forEach((other, nth) => {
    forEachRun(other, (hash) => {
      if (textsWith[hash] === nth) textsWith[hash] = nth + 1;
    });
  });
  const starts = [0];
  let previous = 0;
  forEachRun(text, (hash, end) => {
    if ((textsWith[hash] === others.length) !== (starts.length % 2 === 1)) starts.push(previous);
    previous = end;
  });
  const isAscii = Buffer.byteLength(text) === text.length;
  return starts.map((start, at) => {
    const end = starts[at + 1] ?? text.length;
    return isAscii ? end - start : Buffer.byteLength(text.slice(start, end));
  });
}
