import type { Services } from 'kodacli';
import { ignoreFlags } from './ignoring.ts';
import { runRipgrep } from './ripgrep.ts';

const MAX_FILES: number = 500_000;
const FLAGS: string[] = ['--no-config', '--no-messages', '--hidden', '--path-separator=/'];

export async function allFiles(workspace: Services['workspace'], interrupt?: AbortSignal): Promise<string[]> {
  const files: string[] = [];
  const full = new AbortController();
  const signal = interrupt ? AbortSignal.any([interrupt, full.signal]) : full.signal;
  for (const root of workspace.roots) {
    const shown = workspace.show(root);
    const prefix = shown === '.' ? '' : `${shown}/`;
    await runRipgrep([...FLAGS, ...ignoreFlags(root), '--glob=!.git', '--files'], root, signal, (file) => {
      if (files.push(prefix + file) === MAX_FILES) full.abort();
    });
  }
  return files;
}
