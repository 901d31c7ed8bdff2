import type { Source } from './source.ts';

export function memorySource(name: string, files: Record<string, string | Uint8Array>): Source {
  const contents = new Map(Object.entries(files));
  return {
    name,
    paths: [...contents.keys()].sort(),
    async *read(path: string): AsyncIterable<Uint8Array> {
      const content = contents.get(path);
      if (content === undefined) throw new Error(`${path} is not in ${name}`);
      yield typeof content === 'string' ? Buffer.from(content) : content;
    },
    size: (path: string): number | undefined => {
      const content = contents.get(path);
      return content === undefined ? undefined : Buffer.byteLength(content);
    },
    warnings: [],
    close: async (): Promise<void> => {},
  };
}
