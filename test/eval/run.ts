// Gives each task to an agent with a real model, and prints the score. docs/evaluation.md has the method.
import { execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { TASKS } from './tasks.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '180' },
    // A shell command, which finds the request in $REQUEST and prints the answer.
    agent: { type: 'string', default: `node "${path.resolve('dist/koda.cjs')}" --yolo -p "$REQUEST"` },
    logs: { type: 'string', default: path.join(os.tmpdir(), 'koda-eval-logs') },
  },
});
const unknown = positionals.find((name) => !TASKS[name]);
if (unknown) throw new Error(`There is no task "${unknown}". The tasks are: ${Object.keys(TASKS).join(', ')}.`);

// Agents put the directory into their prompt, so one name for all runs lets the server reuse what it has evaluated.
const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'koda-eval-')));
const cwd = path.join(top, 'project');
process.on('exit', () => fs.rmSync(top, { recursive: true, force: true }));
fs.mkdirSync(values.logs, { recursive: true });

function prepare(files) {
  fs.rmSync(cwd, { recursive: true, force: true });
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), content);
  }
  const git = 'git -c user.name=eval -c user.email=eval@example.com -c core.autocrlf=false -c commit.gpgsign=false';
  execSync(`git init -q && ${git} add -A && ${git} commit -qm start`, { cwd });
}

async function attempt({ files, request, judge }, log) {
  prepare(files);
  const env = { ...process.env, REQUEST: request, ANSWER: `${log}.answer` };
  const stdio = ['ignore', fs.openSync(env.ANSWER, 'w'), fs.openSync(`${log}.log`, 'w')];
  const agent = spawn(values.agent, { cwd, env, stdio, shell: true, detached: true });
  const stop = () => process.kill(-agent.pid, 'SIGTERM');
  const timer = setTimeout(stop, values.seconds * 1000);
  const interrupt = () => stop() && process.exit(130);
  process.once('SIGINT', interrupt);
  const began = Date.now();
  await once(agent, 'exit');
  clearTimeout(timer);
  process.off('SIGINT', interrupt);
  const seconds = Math.round((Date.now() - began) / 1000);
  if (seconds >= values.seconds) return { seconds, outcome: 'late' };
  return {
    seconds,
    outcome: spawnSync(judge, { cwd, env, shell: true, timeout: 20_000 }).status === 0 ? 'ok' : 'wrong',
  };
}

const outcomes = [];
for (const name of positionals.length ? positionals : Object.keys(TASKS)) {
  const row = [];
  for (let run = 1; run <= values.runs; run++) {
    const { outcome, seconds } = await attempt(TASKS[name], path.join(values.logs, `${name}-${run}`));
    outcomes.push(outcome);
    row.push(`${outcome} (${seconds} s)`.padEnd(15));
  }
  console.log(name.padEnd(14), ...row);
}
console.log(
  `${outcomes.filter((outcome) => outcome === 'ok').length} of ${outcomes.length} solved. Logs: ${values.logs}`,
);
