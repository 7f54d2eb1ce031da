import { exec } from 'node:child_process';
import type { Context, Koda } from 'kodacli';
import type { Hook } from './settings.ts';

/** What a hook has said. It cannot allow a call: an extension only tightens koda's policy. */
export interface Ruling {
  block?: string;
  ask?: string;
  context?: string;
}

function parsed(stdout: string) {
  try {
    return stdout.trim().startsWith('{') ? JSON.parse(stdout) : undefined;
  } catch {
    return undefined; // plain text may start with a brace too
  }
}

function rulingOf({ moment }: Hook, stdout: string, { ui }: Context): Ruling {
  const json = parsed(stdout);
  if (!json) return { context: ['start', 'prompt'].includes(moment) ? stdout.trim() : '' };
  const { hookSpecificOutput: own = {}, ...output } = json;
  const decision = own.permissionDecision ?? output.decision;
  const reason = own.permissionDecisionReason ?? output.reason ?? output.stopReason ?? 'A hook says so.';
  if (output.systemMessage) ui.notify(output.systemMessage);
  if (decision === 'deny' || decision === 'block' || (output.continue === false && moment !== 'stop'))
    return { block: reason };
  if (own.updatedInput || own.tool_input) return { ask: 'A hook wanted other arguments, which koda does not apply.' };
  return { ask: decision === 'ask' ? reason : undefined, context: own.additionalContext };
}

/** The event goes in on stdin, as JSON. Exit code 2 blocks, and any other failure only warns. */
export async function runHook(koda: Koda, hook: Hook, fields: object, ctx: Context): Promise<Ruling> {
  const { cwd, projectRoot } = koda.paths;
  const inherited = (await koda.services.find('secrets'))?.childEnv() ?? koda.env;
  const env = { ...inherited, CLAUDE_PROJECT_DIR: projectRoot, GEMINI_PROJECT_DIR: projectRoot };
  const [code, stdout, stderr] = await new Promise<[unknown, string, string]>((resolve) => {
    const options = { cwd, env, signal: ctx.signal, timeout: hook.timeoutMs };
    const { stdin } = exec(hook.command, options, (error, out, err) => resolve([error ? error.code : 0, out, err]));
    stdin?.on('error', () => {}); // a hook need not read it
    stdin?.end(JSON.stringify({ session_id: ctx.conversation.id, cwd, hook_event_name: hook.event, ...fields }));
  });
  if (code === 0) return rulingOf(hook, stdout, ctx);
  if (code === 2) return { block: stderr.trim() || 'A hook says no.' };
  ctx.ui.notify(`The ${hook.event} hook \`${hook.command}\` failed. ${stderr.trim()}`);
  return {};
}
