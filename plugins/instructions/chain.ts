import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Koda, Services } from 'kodacli';
import { type Content, createReader } from './file.ts';
import type { say } from './strings.ts';

const MAX_IMPORT_DEPTH: number = 5;
/** Otherwise a cloned repository could put `@.env` into the prompt. */
const IMPORTABLE: RegExp = /\.(md|txt)$/i;

interface Found {
  /** Under its own name, even if it is a link. */
  path: string;
  /** The directory that it applies to. Absent for the user's and the extensions' files, which apply everywhere. */
  scope?: string;
  atStart: boolean;
  importedBy?: string;
}

/** A file that counts. */
export interface Link extends Found {
  real: string;
  content: Content;
  /** False for a root's file that does not load whole, and whose rest the model may not read. */
  isRequired: boolean;
}

/** A file that does not count, and why. */
export interface Skipped extends Found {
  why: keyof typeof say.why;
  by?: string;
}

/** Outermost directory first, and each import after its importer. */
export type Trail = (Link | Skipped)[];

export interface Finder {
  workspace: Services['workspace'];
  /** The files that load at start. */
  atStart(): Promise<Trail>;
  /** The files for a path: those of every directory from the top of the workspace down to it. */
  forPath(path: string, options?: { personal: boolean }): Promise<Trail>;
}

interface Sources {
  koda: Koda;
  workspace: Services['workspace'];
  textFiles: Services['textFiles'];
  names: string[];
  respectGitIgnore: boolean;
  /** The global file and the extensions' context files. */
  personalFiles: string[];
}

export const chainOf = (trail: Trail): Link[] => trail.filter((item) => 'content' in item);

const isDirectory = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function createFinder({ koda, workspace, textFiles, names, respectGitIgnore, personalFiles }: Sources): Finder {
  const { cwd, projectRoot, home } = koda.paths;
  const read = createReader(textFiles);
  const tops = (): string[] => [projectRoot, ...workspace.roots.slice(1)];
  const isInProject = (real: string): boolean => tops().some((top) => workspace.stepsInto(top, real));

  function downTo(directory: string, top: string): string[] {
    const steps = workspace.stepsInto(top, directory);
    return steps ? [top, ...steps.map((_, index) => join(top, ...steps.slice(0, index + 1)))] : [];
  }
  const startDirectories = (): string[] => [...downTo(cwd, projectRoot), ...workspace.roots.slice(1)];

  async function isOffLimits(...paths: string[]): Promise<boolean> {
    const excludes = await (await koda.services.find('permissions'))?.readExclusions();
    return paths.some((path) => excludes?.(path));
  }

  async function walk(personal: string[], directories: string[]): Promise<Trail> {
    const trail: Trail = [];
    const atStart = startDirectories();
    let filters: [string, (path: string) => boolean][] | undefined;

    async function excludedBy(...paths: string[]): Promise<string | undefined> {
      if (await isOffLimits(...paths)) return 'excludeTools';
      filters ??= await Promise.all(
        ['.kodaignore', ...(respectGitIgnore ? ['.gitignore'] : [])].map(
          async (name) => [name, await workspace.ignoreFilter(name)] as [string, (path: string) => boolean],
        ),
      );
      return filters.find(([, excludes]) => paths.some((path) => excludes(path)))?.[0];
    }

    const skip = (found: Found, why: Skipped['why'], by?: string): boolean => !trail.push({ ...found, why, by });

    /** Adds a file and its imports. Tells whether it holds its directory's place. */
    async function add(found: Found, mayImport: (real: string) => boolean, depth = 0): Promise<boolean> {
      const real = workspace.real(found.path);
      const content = await read(real);
      const twin = chainOf(trail).find((link) => link.real === real);
      if (!content) return skip(found, 'unreadable');
      if (content.isDisabled || content.isEmpty || twin) {
        return !skip(found, content.isDisabled ? 'disabled' : content.isEmpty ? 'empty' : 'repeated', twin?.path);
      }
      const isRequired = content.isWhole || !(await isOffLimits(found.path, real));
      trail.push({ ...found, real, content, isRequired });
      for (const word of content.mentions)
        await addImport({ ...found, importedBy: found.path }, word, real, mayImport, depth + 1);
      return true;
    }

    async function addImport(
      from: Found,
      word: string,
      importer: string,
      mayImport: (real: string) => boolean,
      depth: number,
    ): Promise<unknown> {
      const places = word.startsWith('~/')
        ? [join(home, word.slice(2))]
        : [importer, from.path].map((file) => resolve(dirname(file), word));
      // On Windows, merely to look at a stranger's share would sign in to their server as the user.
      const path = places
        .filter((place) => !place.startsWith('\\\\') || mayImport(place))
        .find((place) => existsSync(place) && !isDirectory(place));
      if (!path) return;
      const found = { ...from, path };
      const real = workspace.real(path);
      if (![path, real].every((name) => IMPORTABLE.test(name))) return skip(found, 'notProse');
      if (depth > MAX_IMPORT_DEPTH) return skip(found, 'deep');
      if (!mayImport(real)) return skip(found, 'outside');
      const excluder = await excludedBy(path, real);
      if (excluder) return skip(found, 'ignored', excluder);
      return add(found, mayImport, depth);
    }

    async function addDirectory(scope: string): Promise<void> {
      let holder: string | undefined;
      for (const path of names.map((name) => join(scope, name))) {
        if (!hasEntry(path)) continue;
        const found = { path, scope, atStart: atStart.includes(scope) };
        if (!existsSync(path)) {
          skip(found, 'dangling');
          continue;
        }
        const real = workspace.real(path);
        const isRoot = scope === projectRoot || workspace.roots.includes(scope);
        const excluder = isRoot ? undefined : await excludedBy(path, real);
        if (holder) skip(found, 'shadowed', holder);
        else if (excluder) skip(found, 'ignored', excluder);
        else if (!koda.settings.trusted && !isInProject(real)) skip(found, 'untrusted');
        else if (await add(found, isInProject)) holder = path;
      }
    }

    for (const path of personal.filter((file) => existsSync(file))) {
      // These are the user's own, so they may import from beside themselves too.
      const folders = [dirname(path), dirname(workspace.real(path))].map((folder) => workspace.real(folder));
      await add(
        { path, atStart: true },
        (real) => isInProject(real) || folders.some((folder) => workspace.stepsInto(folder, real)),
      );
    }
    for (const directory of new Set(directories)) await addDirectory(directory);
    return trail;
  }

  return {
    workspace,
    atStart: () => walk(personalFiles, startDirectories()),
    forPath(path, options) {
      const real = workspace.real(path);
      // Through a link, a file is in two places, and the rules of both apply.
      const ends = isDirectory(real) ? [real, path] : [dirname(real), workspace.real(dirname(path)), dirname(path)];
      const directories = [...new Set(ends)]
        .flatMap((end) => tops().flatMap((top) => downTo(end, top)))
        .filter(isDirectory);
      return walk(
        options?.personal ? personalFiles : [],
        directories.sort((a, b) => a.length - b.length),
      );
    },
  };
}

/** True for a dangling link too. */
function hasEntry(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}
