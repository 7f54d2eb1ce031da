import fs from 'node:fs';
import { basename, join } from 'node:path';
import { type Context, type Koda, KodaError, type ListedModel, resolvePath } from 'kodacli';
import type { Hub, HubFile } from './hub.ts';
import { say } from './strings.ts';

/** Apache-2.0, trained to call tools, at home in Russian, and with no thinking to wait for. */
const DEFAULT_ID: string = 'hf:unsloth/Qwen3-4B-Instruct-2507-GGUF';
const ON_HUB: RegExp = /^hf:(\w[\w.-]*\/\w[\w.-]*)(?::(\w[\w.-]*))?$/;
/** Written last, with the name of the file to load. */
const MARK: string = 'ready';
const REPORT_PERCENT: number = 10;

/** Where a model is, and how to get it there if it is not. */
interface Weights {
  path: string;
  fetch?(ctx: Context): Promise<void>;
}

const storeOf = ({ paths }: Koda): string => join(paths.userDir, 'local', 'models');

export function downloadedModels(koda: Koda): ListedModel[] {
  const names = fs.existsSync(storeOf(koda)) ? fs.readdirSync(storeOf(koda)) : [];
  const ids = names.filter((name) => fs.existsSync(join(storeOf(koda), name, MARK))).map(decodeURIComponent);
  return ids.map((id) => ({ id: id === DEFAULT_ID ? 'local' : id }));
}

function onDisk({ paths }: Koda, id: string): Weights {
  const path = resolvePath(paths, id);
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) throw new KodaError('config', say.noSuchModel(path));
  const [magic, file] = [Buffer.alloc(4), fs.openSync(path, 'r')];
  fs.readSync(file, magic);
  fs.closeSync(file);
  if (magic.toString() !== 'GGUF') throw new KodaError('config', say.notGguf(path));
  return { path };
}

/** Asks the hub only about a model that is not here yet, and downloads nothing. */
export async function findWeights(koda: Koda, hub: Hub, given: string, { ui, signal }: Context): Promise<Weights> {
  const id = given === 'local' ? DEFAULT_ID : given;
  if (!id.startsWith('hf:')) return onDisk(koda, id);
  const [, repo, wanted] = ON_HUB.exec(id) ?? [];
  if (!repo) throw new KodaError('config', say.badRepo(id));
  const folder = join(storeOf(koda), encodeURIComponent(id));
  const ready = fs.existsSync(join(folder, MARK)) ? fs.readFileSync(join(folder, MARK), 'utf8') : '';
  if (ready && fs.existsSync(join(folder, ready))) return { path: join(folder, ready) };

  const files = await hub.choose(repo, wanted, signal);
  const first = basename(files[0]?.path ?? '');
  ui.notify(say.downloading(`${repo}/${first}`, sizeOf(files), folder));
  return {
    path: join(folder, first),
    async fetch(ctx) {
      await fetchFiles(hub, repo, files, folder, ctx).finally(() => ctx.ui.setStatus('download', undefined));
      fs.writeFileSync(join(folder, MARK), first);
    },
  };
}

const sizeOf = (files: readonly HubFile[]): number => files.reduce((sum, { size }) => sum + size, 0);

async function fetchFiles(hub: Hub, repo: string, files: HubFile[], folder: string, ctx: Context): Promise<void> {
  const { download } = await import('./download.ts');
  const { ui } = ctx;
  const total = sizeOf(files);
  const step = ui.interactive ? 1 : REPORT_PERCENT;
  let shown = 0;
  function report(bytes: number): void {
    const percent = Math.floor((100 * bytes) / total / step) * step;
    if (percent === shown) return;
    shown = percent;
    if (ui.interactive) ui.setStatus('download', { text: `↓ ${percent}%`, color: 'info' });
    else ui.notify(say.progress(percent, total));
  }

  fs.mkdirSync(folder, { recursive: true });
  for (const [at, file] of files.entries()) {
    const [target, before] = [join(folder, basename(file.path)), sizeOf(files.slice(0, at))];
    if (fs.existsSync(target)) continue;
    const open = (offset: number, signal: AbortSignal) => hub.open(repo, file, offset, signal);
    await download(file, target, open, (bytes) => report(before + bytes), ctx.signal);
  }
}
