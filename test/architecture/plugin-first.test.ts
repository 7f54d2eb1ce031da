// The three checks that keep every feature a plugin.
import fs from 'node:fs';
import path from 'node:path';
import { builtIns } from '../../plugins/index.ts';
import { HOOKS } from '../../src/kernel/hooks.ts';
import { assert, describe, has } from '../support/index.ts';

const sources = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => path.posix.join(folder, file));
const importsOf = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/(?:\bfrom|\bimport\(?|\brequire\()\s*'([^'\s]+)'/g)].map(
    ([, name]) => name,
  );
const target = (file, name) => path.posix.join(path.posix.dirname(file), name);

describe('imports', (test) => {
  const { dependencies, devDependencies } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  // The local model's runtime is installed on first use.
  const packages = [...Object.keys({ ...dependencies, ...devDependencies }), 'node-llama-cpp'];

  test('a plugin imports only kodacli, Node, packages and its own folder', () => {
    const files = [...sources('plugins'), ...sources('extensions-examples')].filter(
      (file) => file !== 'plugins/index.ts',
    );
    const strays = files.flatMap((file) => {
      const folder = file.split('/').slice(0, 2).join('/');
      const isFine = (name) =>
        name.startsWith('.')
          ? target(file, name).startsWith(`${folder}/`)
          : name === 'kodacli' ||
            (name === 'kodacli/testing' && file.endsWith('.test.ts')) ||
            name.startsWith('node:') ||
            packages.some((known) => `${name}/`.startsWith(`${known}/`));
      return importsOf(file)
        .filter((name) => !isFine(name))
        .map((name) => `${file} imports ${name}`);
    });
    assert.deepEqual(strays, []);
  });

  test('in src/, only the entry points import the list, and nothing imports a plugin', () => {
    const found = sources('src').flatMap((file) =>
      importsOf(file)
        .filter((name) => target(file, name).startsWith('plugins/'))
        .map((name) => `${file} ${target(file, name)}`),
    );
    assert.deepEqual(
      found.sort(),
      ['cli/koda', 'embedding/agent', 'testing/index'].map((file) => `src/${file}.ts plugins/index.ts`),
    );
  });

  test('the list names every folder of plugins/', () => {
    assert.deepEqual(
      Object.keys(builtIns).sort(),
      fs
        .readdirSync('plugins')
        .filter((name) => name !== 'index.ts')
        .sort(),
    );
  });
});

describe('with one built-in disabled', (test) => {
  const FILES = ['read_file', 'list_directory', 'replace', 'write_file'];
  const SEARCH = ['glob', 'search_file_content'];
  const LOST_TOOLS = {
    files: FILES,
    'text-files': [...FILES, 'save_memory', 'run_subagent'],
    subagents: ['run_subagent'],
    memory: ['save_memory'],
    todos: ['write_todos'],
    'web-fetch': ['web_fetch'],
    search: SEARCH,
    workspace: [...FILES, ...SEARCH],
    programs: ['run_shell_command', 'background_command'],
    shell: ['run_shell_command', 'background_command'],
  };
  const NOTHING_CAN_ANSWER = ['headless', 'models', 'openai', 'model-server', 'http'];
  const toolsOf = (run) => run.last.body.tools.map((tool) => tool.function.name);

  for (const name of Object.keys(builtIns)) {
    test(`${name}: only what needs it switches off`, async ({ sandbox }) => {
      const box = await sandbox();
      const all = toolsOf(await box.koda([], [], { stdin: 'hi' }));
      box.write({ '~/.kodacli/settings.json': { extensions: { disabled: [name] } } });
      if (NOTHING_CAN_ANSWER.includes(name))
        return has((await box.koda([], [], { stdin: 'hi', code: 52 })).stderr, `are off: ${name}`);
      const run = await box.koda([], ['answer'], { stdin: 'hi' });
      assert.equal(run.stdout, 'answer\n');
      assert.deepEqual(
        toolsOf(run),
        all.filter((tool) => !LOST_TOOLS[name]?.includes(tool)),
      );
    });
  }
});

describe('hooks', (test) => {
  // test/kernel/hooks.test.ts shows that each one fires.
  test('each is used by a built-in or an example', () => {
    const code = [...sources('plugins'), ...sources('extensions-examples')]
      .map((file) => fs.readFileSync(file, 'utf8'))
      .join();
    assert.deepEqual(
      Object.keys(HOOKS).filter((name) => !code.includes(`hooks.${name}(`)),
      [],
    );
  });
});
