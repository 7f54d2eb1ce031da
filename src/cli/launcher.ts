#!/usr/bin/env node
// The `koda` executable. It runs the bundle's chunks from the bytecode that the build made of them, which saves a
// fifth of the start-up time. Under another version of Node, V8 rejects that and compiles the source as usual.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

type Chunk = (module: { exports: unknown }, require: (name: string) => unknown, folder: string) => void;

const run = (file: string, source: string): unknown =>
  new Script(source, { filename: file, cachedData: readFileSync(`${file}.bytecode`) }).runInThisContext();

// The chunks that every run needs come as one script.
const pack = join(__dirname, 'start.pack');
const packed = run(pack, readFileSync(pack, 'utf8')) as Record<string, Chunk>;
const chunks = new Map(Object.entries(packed).map(([name, chunk]) => [join(__dirname, name), chunk]));
const loaded = new Map<string, { exports: unknown }>();

function load(file: string): unknown {
  const known = loaded.get(file);
  if (known) return known.exports;
  if (!chunks.has(file) && !existsSync(`${file}.bytecode`)) return require(file);

  const module = { exports: {} };
  loaded.set(file, module);
  const folder = dirname(file);
  const chunk =
    chunks.get(file) ?? run(file, `(function (module, require, __dirname) {${readFileSync(file, 'utf8')}\n})`);
  // A lazy import is asked for again at every call of the function that holds it.
  const imported = new Map<string, unknown>();
  function importOnce(name: string): unknown {
    if (!imported.has(name)) imported.set(name, name.startsWith('.') ? load(join(folder, name)) : require(name));
    return imported.get(name);
  }
  (chunk as Chunk)(module, importOnce, folder);
  return module.exports;
}

load(join(__dirname, 'main.cjs'));
