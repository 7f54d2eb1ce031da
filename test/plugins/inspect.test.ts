import { assert, describe, has, lacks, read } from '../support/index.ts';

describe('looking at what the model gets', (test) => {
  test('/context counts tokens by source, and they add up', async ({ agent }) => {
    const files = {
      'KODA.md': 'x'.repeat(4000),
      'a/KODA.md': 'rule',
      'a/f': 'y\n'.repeat(4000),
      '.agents/skills/s/SKILL.md': '---\ndescription: d\n---',
    };
    const koda = await agent({ files });
    await koda.act(read('a/f'));
    await koda.send('/context');
    const [heading, ...rows] = koda.printed[0].replace(/(?<=\d) (?=\d)/g, '').split('\n');
    const tokens = Object.fromEntries(rows.map((row) => row.trim().split('  ').reverse()));
    has(
      Object.keys(tokens).join(),
      'system prompt',
      'skills',
      'instructions: a/KODA.md',
      'tools: files',
      'tools: shell',
    );
    assert.deepEqual(
      [Math.round(tokens['instructions: KODA.md'] / 100), Math.round(tokens.conversation / 100)],
      [10, 20],
    );
    has(heading, `${Object.values(tokens).reduce((sum, count) => sum + Number(count), 0)} tokens of 128000`);
  });

  test('/tools lists the tools that are offered, with their plugins, and needs no model', async ({ agent }) => {
    const koda = await agent({ settings: { excludeTools: ['glob'] }, env: { KODA_MODEL: undefined } });
    await koda.send('/tools');
    assert.match(koda.printed[0], /^read_file +Reads .*\(files\)$/m);
    lacks(koda.printed[0], 'glob');
  });

  test('/stats counts the time of the work, and not the days between its turns', async ({ agent }) => {
    const koda = await agent();
    const turn = (time) => [
      { type: 'user', content: [{ text: 'go' }], time },
      { type: 'assistant', model: 'm', text: 'done', calls: [], time: time + 45_000 },
    ];
    const entries = [...turn(0), ...turn(3 * 86_400_000)].map((entry, at) => ({
      ...entry,
      id: `${at + 1}`,
      parent: at ? `${at}` : null,
    }));
    koda.conversation.restore({ id: 'old', entries, head: '4' });
    await koda.send('/stats');
    assert.match(koda.printed[0], /^Time +1:30$/m);
  });
});
