import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Paths } from '../api/settings.ts';

const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

export function findPaths(launchDir: string, home: string): Paths {
  const cwd = real(launchDir);
  const upwards = [cwd];
  for (let dir = cwd; dirname(dir) !== dir; dir = dirname(dir)) upwards.push(dirname(dir));

  const projectRoot = upwards.find((dir) => existsSync(join(dir, '.git'))) ?? cwd;
  const userDir = join(real(home), '.kodacli');
  const candidates = upwards
    .slice(0, upwards.indexOf(projectRoot) + 1)
    .map((dir) => join(dir, '.kodacli'))
    .filter((dir) => real(dir) !== real(userDir));
  const workspaceDir = candidates.find((dir) => existsSync(dir)) ?? candidates.at(-1);
  // This file is two levels down, as source and in the bundle alike.
  const packageDir = join(import.meta.dirname, '..', '..');
  return Object.freeze({ cwd, projectRoot, home: real(home), userDir, workspaceDir, packageDir });
}

export function systemSettingsFile(env: NodeJS.ProcessEnv): string {
  if (env.KODA_CLI_SYSTEM_SETTINGS_PATH) return env.KODA_CLI_SYSTEM_SETTINGS_PATH;
  if (process.platform === 'win32') return join(env.ProgramData ?? 'C:\\ProgramData', 'kodacli', 'settings.json');
  if (process.platform === 'darwin') return '/Library/Application Support/kodacli/settings.json';
  return '/etc/kodacli/settings.json';
}
