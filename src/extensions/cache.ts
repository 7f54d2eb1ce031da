import fs from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { writePrivateFile } from '../helpers/replace-file.ts';
import type { Compiled } from './compile.ts';

const VERSION: string = `1 ${manifest.version} ${process.version}`;

/** An extension's module, and the file that holds it, if the cache could be written. */
export interface Module {
  code: string;
  file: string;
}

/** The compiler is loaded only if the content of one of the extension's files has changed. */
export async function moduleOf(entry: string, userDir: string): Promise<Module> {
  const base = join(userDir, 'cache', 'extensions', entry.replace(':', ''));
  const file = `${base}.mjs`;
  try {
    const { version, code, inputs, packages }: Compiled & { version: string } = JSON.parse(
      fs.readFileSync(`${base}.json`, 'utf8'),
    );
    const isSame = ([path, text]: [string, string]): boolean => fs.readFileSync(path, 'utf8') === text;
    if (version === VERSION && Object.entries(inputs).every(isSame) && packages.every(fs.existsSync))
      return { code, file };
  } catch {
    // No cache, a damaged one, or a file that has gone: all mean compiling.
  }

  const compiled = await (await import('./compile.ts')).compile(entry);
  try {
    writePrivateFile(file, compiled.code);
    writePrivateFile(`${base}.json`, JSON.stringify({ version: VERSION, ...compiled }));
  } catch {
    // A home that cannot be written costs only time.
  }
  return { code: compiled.code, file };
}
