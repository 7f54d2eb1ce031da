import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Paths, Scope } from '../api/settings.ts';
import { systemSettingsFile } from './paths.ts';
import type { Table } from './values.ts';

/** One scope's settings file. */
export interface Layer {
  scope: Scope;
  /** The file that counts, or the one that saving would create. */
  file: string;
  data: Table;
  trusted: boolean;
  /** The file is code in a folder that is not trusted, so it was not run. */
  skipped: boolean;
}

/** Reads the scopes, weakest first. What an embedding program has `given` beats all but the system's file. */
export async function loadLayers(
  paths: Paths,
  env: NodeJS.ProcessEnv,
  trusted: boolean,
  given?: object,
): Promise<Layer[]> {
  const layers = [await loadLayer('user', join(paths.userDir, 'settings.json'), true)];
  if (paths.workspaceDir) layers.push(await loadLayer('workspace', join(paths.workspaceDir, 'settings.json'), trusted));
  if (given) layers.push({ scope: 'user', file: 'createAgent', data: given as Table, trusted: true, skipped: false });
  return [...layers, await loadLayer('system', systemSettingsFile(env), true)];
}

async function loadLayer(scope: Scope, json: string, trusted: boolean): Promise<Layer> {
  const others = basename(json) === 'settings.json' ? ['settings.yaml', 'settings.js'] : [];
  const file = [json, ...others.map((name) => join(dirname(json), name))].find((path) => existsSync(path));
  const skipped = !trusted && Boolean(file?.endsWith('.js'));
  const data = file && !skipped ? await (await import('./read.ts')).readTable(file) : {};
  return { scope, file: file ?? json, data, trusted, skipped };
}
