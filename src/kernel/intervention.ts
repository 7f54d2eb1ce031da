import { isDeepStrictEqual } from 'node:util';
import type { ApprovalRequest, Intervention, Taps } from '../api/hooks.ts';
import type { ToolCall, ToolContext, ToolResult } from '../api/tool.ts';

const textsOf = ({ text, attachments = [] }: ToolResult): string[] => [text, ...attachments.map((part) => part.text)];

/** The event for a tap's answer, if that made a difference to a tool call. */
export function interventionOf(
  plugin: string,
  hook: keyof Taps,
  value: unknown,
  answer: object,
  ctx: unknown,
): Intervention | undefined {
  const event = { type: 'intervention', plugin, hook, answer } as Intervention;
  switch (hook) {
    case 'prepareToolCall':
      return isDeepStrictEqual(value, answer) ? undefined : { ...event, tool: (value as ToolCall).name };
    case 'beforeToolCall':
      return { ...event, tool: (value as ToolCall).name };
    case 'onApproval':
      return { ...event, tool: (value as ApprovalRequest).call.name };
    case 'afterToolCall':
    case 'afterReadFile':
      if (isDeepStrictEqual(textsOf(value as ToolResult), textsOf(answer as ToolResult))) return undefined;
      return { ...event, answer: undefined, tool: (ctx as ToolContext).call.name };
  }
}
