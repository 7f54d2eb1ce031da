import { assert, describe, has, lacks, read, write } from '../support/index.ts';
import { status } from '../support/model-server.ts';

const sent = async (koda, input) =>
  (await koda.send(input)).requests[0].messages
    .at(-1)
    .content.map(({ text }) => text)
    .join('\n');
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

describe('@path', (test) => {
  test('attaches files with their instructions, once, and that opens the gate', async ({ agent }) => {
    const koda = await agent({
      files: { 'a/KODA.md': 'RULE-A', 'a/f.txt': 'ONE', 'a/мой файл': 'TWO', 'a/b c': 'THREE' },
    });
    const text = await sent(koda, 'Compare @a/f.txt, (@"a/мой файл") and @a/b\\ c. Then @a/f.txt?');
    assert.deepEqual(text.match(/ONE|TWO|THREE|RULE-A/g), ['ONE', 'RULE-A', 'TWO', 'THREE']);
    has((await koda.act(write('a/f.txt', 'new')))[0], 'Overwrote');
  });

  test('a path may point at some lines', async ({ agent }) => {
    const koda = await agent({ files: { 'a.ts': 'ONE', 'b.ts': 'TWO', 'c.ts': 'THREE' } });
    has(await sent(koda, 'See @a.ts:12, @b.ts:3:4 and @c.ts#L1-L2.'), 'ONE', 'TWO', 'THREE');
  });

  test('leaves alone addresses, code, words that name nothing, and piped text', async ({ agent }) => {
    const koda = await agent({ files: { f: 'TEXT' } });
    const text = 'me@f `@f` @types/node @ @... @\0';
    assert.equal(await sent(koda, { text, attachments: [{ text: '@f' }] }), `${text}\n@f`);
  });

  test('a word that looks like a path but names nothing gets a notice', async ({ agent }) => {
    const koda = await agent();
    const text = 'See @typo/file.ts, @./gone and @"a b/c.md", not @types/node, @a/b@1.2.3 or @john.doe.';
    assert.equal(await sent(koda, text), text);
    assert.deepEqual(
      koda.notices,
      ['typo/file.ts', './gone', 'a b/c.md'].map((path) => `@${path} is not attached: there is no such file.`),
    );
  });

  test('attaches a folder: its listing and its files, but not ignored ones, and not without end', async ({ agent }) => {
    const many = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`many/${n}`, 'x']));
    const koda = await agent({
      files: {
        'd/a': 'ONE',
        'd/sub/b': 'TWO',
        'd/bin': Buffer.of(0),
        'd/x.log': 'IGNORED',
        '.gitignore': '*.log',
        ...many,
      },
    });
    const text = await sent(koda, 'see @d/');
    has(text, 'ONE', 'TWO', 'sub/');
    lacks(text, 'IGNORED');
    has(await sent(koda, '@many'), 'Only 50 files');
  });

  test('obeys the guards and the redactors, and says what it left out', async ({ agent }) => {
    const redactor = (koda) =>
      koda.hooks.afterReadFile((file) => ({ ...file, text: file.text.replace('hunter2', '***') }));
    const koda = await agent({
      plugins: { redactor },
      files: { '../out': 'SECRET', hidden: 'SECRET', '.kodaignore': 'hidden', notes: 'hunter2' },
    });
    lacks(await sent(koda, '@../out @hidden @notes'), 'SECRET', 'hunter2');
    assert.match(koda.notices.join('\n'), /@\.\.\/out is not attached.*outside.*\n@hidden is not attached.*kodaignore/);
  });
});

describe('images', (test) => {
  const urlsOf = ({ body }) =>
    body.messages.flatMap(({ role, content }) =>
      Array.isArray(content) ? content.slice(1).map((part) => [role, part.image_url.url]) : [],
    );

  test('go to the model from @path and from read_file, typed by their bytes', async ({ sandbox }) => {
    const box = await sandbox();
    box.write({ 'a.jpg': PNG, 'b.png': PNG, 'text.png': 'words' });
    const { last } = await box.koda(['-p', 'see @a.jpg'], [[read('b.png'), read('text.png')]]);
    assert.deepEqual(urlsOf(last), Array(2).fill(['user', `data:image/png;base64,${PNG.toString('base64')}`]));
    assert.deepEqual(last.results, ['[The image b.png]', 'words']);
  });

  test('stay after an error that only names a model with "vision" in its name, or a limit on images', async ({
    sandbox,
  }) => {
    const box = await sandbox();
    box.write({ 'a.png': PNG });
    for (const [failure, code] of [
      [status(401, 'This key may not send images'), 41],
      [status(429, 'Too many images a minute'), 0],
      [status(503, 'GPT-Vision is overloaded'), 0],
      [status(404, 'No such model'), 1],
    ]) {
      const run = await box.koda(['--model', 'gpt-vision', '-p', 'see @a.png'], [failure], { code });
      assert.equal(urlsOf(run.last).length, 1);
      lacks(run.stderr, 'does not take images');
    }
  });

  test('are left out, with a notice, once the server refuses them', async ({ sandbox }) => {
    const box = await sandbox();
    box.write({ 'a.png': PNG });
    const run = await box.koda(['-p', 'see @a.png'], [status(500, 'image input is not supported'), read('a.png')]);
    assert.deepEqual(
      run.requests.map((request) => urlsOf(request).length),
      [1, 0, 0],
    );
    has(run.stderr, 'does not take images');
  });
});
