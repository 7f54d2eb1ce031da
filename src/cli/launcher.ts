#!/usr/bin/env node
// The `koda` executable. It runs the bundle's chunks from the bytecode that the build made of them, which saves a
// fifth of the start-up time. Under another version of Node, V8 rejects that and compiles the source as usual.
import { existsSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { Script } from 'node:vm';

type Chunk = (module: { exports: unknown }, require: (name: string) => unknown, folder: string) => void;

const run = (file: string, source: string): unknown =>
  new Script(source, { filename: file, cachedData: readFileSync(`${file}.bytecode`) }).runInThisContext();

// The chunks that every run needs come as one script, by their names.
const pack = `${__dirname}${sep}start.pack`;
const packed = run(pack, readFileSync(pack, 'utf8')) as Record<string, Chunk>;
const folder = `${__dirname}${sep}chunks`;

/** Node compiles a chunk that has no bytecode. It still runs with our `require`, or its imports would be loaded twice. */
function readChunk(file: string): Chunk {
  if (!existsSync(`${file}.bytecode`)) return require(`${file}.wrapped.cjs`);
  return run(file, `(function (module, require, __dirname) {${readFileSync(file, 'utf8')}\n})`) as Chunk;
}

/** By what was imported. A lazy import is asked for again at every call of the function that holds it. */
const imported = new Map<string, { exports: unknown }>();

/** All chunks are in one folder, so a name is enough. A hundred calls of `path.join` would wake V8's optimiser, for 3 MiB. */
function load(specifier: string): unknown {
  const isChunk = specifier.startsWith('.');
  const name = isChunk ? specifier.slice(specifier.lastIndexOf('/') + 1) : specifier;
  const known = imported.get(name);
  if (known) return known.exports;

  const module: { exports: unknown } = { exports: {} };
  if (isChunk) (packed[name] ?? readChunk(folder + sep + name))(module, load, folder);
  else module.exports = require(name);
  imported.set(name, module);
  return module.exports;
}

load('./main.cjs');
