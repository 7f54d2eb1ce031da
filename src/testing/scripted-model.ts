import type { Plugin } from '../api/koda.ts';
import type { ModelRequest, ProviderContext } from '../api/model.ts';

/** A tool call in a script. */
export interface ScriptedCall {
  name: string;
  args: Record<string, unknown>;
}

/** One response: a string answers, and calls use tools. A function decides when its time comes, and may throw. */
export type Step =
  string | ScriptedCall | ScriptedCall[] | ((request: ModelRequest, ctx: ProviderContext) => Step | Promise<Step>);

/** A model that plays a script. */
export interface ScriptedModel {
  /** The responses still to come. When they run out, the model says "done". */
  script: Step[];
  /** Every request so far. */
  requests: ModelRequest[];
  /** Registers the model, which `--model scripted` then chooses. */
  plugin: Plugin;
}

/** A step that calls one tool. */
export const call = (name: string, args: Record<string, unknown> = {}): ScriptedCall => ({ name, args });

/** A scripted model for a koda that you start yourself. A harness has its own. */
export function scriptedModel(script: Step[] = []): ScriptedModel {
  const model: ScriptedModel = {
    script: [...script],
    requests: [],
    plugin: (koda) =>
      koda.providers.register({
        name: 'scripted',
        async respond(request, ctx) {
          model.requests.push(request);
          let step = model.script.shift() ?? 'done';
          while (typeof step === 'function') step = await step(request, ctx);
          if (typeof step === 'string') return { text: step };
          return {
            text: '',
            calls: [step].flat().map(({ name, args }) => ({ name, arguments: JSON.stringify(args) })),
          };
        },
      }),
  };
  return model;
}
