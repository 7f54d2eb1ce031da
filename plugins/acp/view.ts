import type { PlanEntry, ToolCallContent, ToolKind } from '@agentclientprotocol/sdk';
import {
  type Change,
  type Effect,
  type Entry,
  type Koda,
  type KodaEvent,
  type Outcome,
  subjectOf,
  type ToolCall,
} from 'kodacli';
import { fenced, type Peer } from './peer.ts';
import { say } from './strings.ts';

const MAX_SUBJECT: number = 180;
/** Each update replaces the one before, so live output goes out at this pace, and only its end. */
const LIVE = { everyMs: 200, length: 4000 };
const KINDS: Record<Effect['kind'], ToolKind> = {
  read: 'read',
  list: 'search',
  write: 'edit',
  command: 'execute',
  network: 'fetch',
  unknown: 'other',
};

/** A conversation's events, as the updates that an editor draws. */
export interface View {
  show(event: KodaEvent): void;
  /** Makes a call known to the editor, which must happen before it is asked about it. */
  introduce(call: ToolCall): { toolCallId: string; title: string; kind: ToolKind };
  replay(entries: readonly Entry[]): void;
  /** The turn is over, so whatever still looks busy has failed. */
  settle(): void;
}

export const textContent = (text: string): ToolCallContent => ({ type: 'content', content: { type: 'text', text } });

export const diffContent = ({ path, before, after }: Change): ToolCallContent => ({
  type: 'diff',
  path,
  oldText: before ?? null,
  newText: after,
});

function contentOf({
  changes = [],
  content,
  isError,
}: Pick<Outcome, 'changes' | 'content' | 'isError'>): ToolCallContent[] {
  if (changes.length && !isError) return changes.map(diffContent);
  return [
    textContent(fenced(content[0]?.text ?? '')),
    ...content.flatMap(({ image }): ToolCallContent[] =>
      image ? [{ type: 'content', content: { type: 'image', ...image } }] : [],
    ),
  ];
}

function planOf({ todos }: ToolCall['args']): PlanEntry[] {
  return (todos as { description: string; status: PlanEntry['status'] | 'cancelled' }[]).flatMap(
    ({ description, status }) => (status === 'cancelled' ? [] : [{ content: description, status, priority: 'medium' }]),
  );
}

export function createView(koda: Koda, peer: Peer): View {
  /** The calls that the editor knows of and that have not ended, with their live output. */
  const open = new Map<string, { output: string; timer?: NodeJS.Timeout }>();

  function introduce({ id: toolCallId, name, args, effects }: ToolCall): ReturnType<View['introduce']> {
    const title = `${name} ${subjectOf({ args }, MAX_SUBJECT)}`.trimEnd();
    const known = { toolCallId, title, kind: KINDS[effects[0]?.kind ?? 'unknown'] };
    if (open.has(toolCallId)) return known;
    open.set(toolCallId, { output: '' });
    const locations = effects.flatMap((effect) =>
      effect.kind === 'read' || effect.kind === 'write' ? [{ path: effect.path }] : [],
    );
    peer.update({ sessionUpdate: 'tool_call', ...known, name, status: 'pending', locations, rawInput: args });
    return known;
  }

  function stream(toolCallId: string, text: string): void {
    const live = open.get(toolCallId);
    if (!live) return;
    live.output = (live.output + text).slice(-LIVE.length);
    live.timer ??= setTimeout(() => {
      live.timer = undefined;
      const content = [textContent(fenced(live.output.toWellFormed()))];
      peer.update({ sessionUpdate: 'tool_call_update', toolCallId, content });
    }, LIVE.everyMs);
  }

  function end(toolCallId: string, hasFailed: boolean, content?: ToolCallContent[]): void {
    clearTimeout(open.get(toolCallId)?.timer);
    open.delete(toolCallId);
    peer.update({ sessionUpdate: 'tool_call_update', toolCallId, status: hasFailed ? 'failed' : 'completed', content });
  }

  function settle(): void {
    for (const id of [...open.keys()]) end(id, true);
  }

  return {
    introduce,
    settle,
    show(event) {
      if (event.type === 'delta' && event.kind === 'text') peer.stream(event.text);
      else if (event.type === 'delta')
        peer.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: event.text } });
      else if (event.type === 'restart') peer.say(koda.t(say.restart));
      else if (event.type === 'tool_output') stream(event.call.id, event.text);
      else if (event.type === 'tool_start')
        peer.update({
          sessionUpdate: 'tool_call_update',
          toolCallId: introduce(event.call).toolCallId,
          status: 'in_progress',
        });
      else if (event.type === 'tool_end') {
        const { call, outcome } = event;
        end(introduce(call).toolCallId, outcome.isError, contentOf(outcome));
        if (call.name === 'write_todos' && !outcome.isError)
          peer.update({ sessionUpdate: 'plan', entries: planOf(call.args) });
      }
    },
    replay(entries) {
      for (const entry of entries) {
        if (entry.type === 'user' && !entry.content[0]?.source)
          peer.update({
            sessionUpdate: 'user_message_chunk',
            content: { type: 'text', text: entry.content[0]?.text ?? '' },
          });
        if (entry.type === 'result') end(entry.callId, entry.isError, contentOf(entry));
        if (entry.type !== 'assistant') continue;
        if (entry.text) peer.stream(entry.text);
        for (const call of entry.calls) introduce({ ...call, effects: [] });
      }
      settle();
    },
  };
}
