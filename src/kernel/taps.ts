import { AsyncSeriesBailHook, AsyncSeriesHook, AsyncSeriesWaterfallHook, SyncHook } from 'tapable';
import type { Context } from '../api/conversation.ts';
import type { TapOptions, Taps } from '../api/hooks.ts';
import type { Registration } from '../api/koda.ts';
import type { Ui } from '../api/ui.ts';
import { interrupted, within } from './deadline.ts';
import { Fault, isFault, KodaError } from './errors.ts';
import { HOOKS, isGuard } from './hooks.ts';
import { interventionOf } from './intervention.ts';
import type { Owner } from './plugin.ts';
import { say } from './strings.ts';
import type { Text } from './text.ts';

export const DEADLINE_MS: number = 10_000;

type Name = keyof Taps;
type Answer<N extends Name> = Exclude<Awaited<ReturnType<Taps[N]>>, undefined | void>;

interface Tap extends TapOptions {
  owner: Owner;
  rank: number;
  run(value: unknown, ctx: unknown): unknown;
  /** Its plugin was set aside, and it stays only to refuse. */
  refuses?: boolean;
}

/** One run of a hook. */
interface Firing {
  ctx?: { signal?: AbortSignal; ui?: Ui };
  /** Every tap's answer so far, whether or not it ended the chain. */
  answers: object[];
  only?: Owner;
}

/** What becomes of a tap's failure. */
interface Faults {
  warn(text: Text): void;
  blame(plugin: Owner, cause: Text): void;
  switchOff(plugin: Owner, cause: Text): void;
}

type Chain = (value: unknown, firing: Firing) => unknown;

export interface HookBus {
  tap(name: Name, tap: Tap): Registration;
  /** Runs a series or a waterfall hook, and gives the last value. */
  pass<N extends Name, Value extends Parameters<Taps[N]>[0]>(
    name: N,
    value?: Value,
    ctx?: Parameters<Taps[N]>[1],
  ): Promise<Parameters<Taps[N]>[0]>;
  /** Runs one plugin's taps of a series hook. */
  passTo<N extends Name>(owner: Owner, name: N, value?: Parameters<Taps[N]>[0]): Promise<void>;
  /** Runs a bail hook, and gives the answer that ended it, if any, and all the answers. */
  poll<N extends Name>(name: N, ...args: Parameters<Taps[N]>): Promise<{ final?: Answer<N>; all: Answer<N>[] }>;
  emit(...args: Parameters<Taps['onEvent']>): void;
  hasPolicy(): boolean;
  /** A plugin's taps without which something would get through that they are there to stop. */
  guardsOf(owner: Owner): [Name, Tap][];
  /** Adds a tap that outlives its plugin, until `dropRefusals`. */
  addRefusal(name: Name, tap: Tap): void;
  dropRefusals(owner: Owner): void;
}

const ASYNC_KINDS = { series: AsyncSeriesHook, waterfall: AsyncSeriesWaterfallHook, bail: AsyncSeriesBailHook };
const STAGES = { pre: -1, normal: 0, post: 1 };

const sessionFor = (owner: Owner, ctx: Context): Context =>
  owner.source.isBuiltIn ? ctx : { ...owner.scope(ctx), signal: AbortSignal.any([ctx.signal, owner.signal]) };

/** A chain that is running may hold the taps of a plugin that has gone meanwhile. */
const isDue = ({ owner, refuses }: Tap, name: Name, { only = owner }: Firing): boolean =>
  only === owner && (owner.state === 'on' || refuses === true || name === 'onStop');

/**
 * The one wrapper around tapable. A raw hook would let any tap end a bail chain by accident, with `null`
 * or a promise, and so switch off every guard behind it. Here each tap has an owner, a deadline and a
 * failure policy, and only a well-formed answer counts.
 */
export function createHookBus({ warn, blame, switchOff }: Faults): HookBus {
  const taps = new Map<Name, Tap[]>();
  const chains = new Map<Name, Chain>();

  function fail(name: Name, tap: Tap, thrown: unknown): undefined {
    const { fails } = HOOKS[name];
    // A critical tap that throws a KodaError means it: that is how a plugin stops a run.
    if (tap.critical && thrown instanceof KodaError && thrown.code !== 'failed') throw thrown;
    const cause = KodaError.from(thrown).text;
    const report = say.tapFailed(tap.owner.name, name, cause);
    // Going on without a plugin would take its critical taps away too.
    const isVital = fails === 'plugin' && [...taps.values()].flat().some((t) => t.owner === tap.owner && t.critical);
    const isFatal = tap.critical || isVital || fails === 'operation';
    if (!isFatal && fails === 'plugin') return void switchOff(tap.owner, cause);
    if (!isFatal) warn(report);
    if (isFault(thrown)) blame(tap.owner, say.failedIn(name, cause));
    if (isFatal) throw new KodaError('failed', report);
  }

  async function invoke(name: Name, tap: Tap, value: unknown, { ctx, answers }: Firing): Promise<unknown> {
    const { kind, takes, merges, timeout = DEADLINE_MS } = HOOKS[name];
    const { owner } = tap;
    const began = process.uptime();
    try {
      const work = tap.run(name === 'onSession' ? sessionFor(owner, value as Context) : value, owner.scope(ctx));
      const answer = await within(work, tap.timeout ?? timeout, name === 'onSession' ? (value as Context) : ctx);
      if (!answer || !takes) return undefined;
      const taken = typeof answer === 'object' && takes(answer as Record<string, unknown>);
      if (kind === 'waterfall' && !taken) throw new Fault(say.badAnswer);
      if (name === 'beforeToolCall' && !('ask' in Object(answer) || 'deny' in Object(answer)))
        warn(say.noVerdict(owner.name));
      if (typeof answer !== 'object') return undefined;
      answers.push(answer);
      const next = merges ? { ...(value as object), ...answer } : answer;
      const event = interventionOf(owner.name, name, value, next, ctx);
      if (event) fire('onEvent', event, { ctx, answers: [] });
      return taken ? next : undefined;
    } catch (error) {
      if (ctx?.signal?.aborted) throw interrupted();
      return fail(name, tap, error);
    } finally {
      if (name !== 'onApproval') owner.hookMs += (process.uptime() - began) * 1000; // that one is a person's time
    }
  }

  function observe(tap: Tap, value: unknown, { ctx }: Firing): void {
    const began = process.uptime();
    try {
      const work = tap.run(value, tap.owner.scope(ctx));
      if (work instanceof Promise) work.catch((error) => fail('onEvent', { ...tap, critical: false }, error));
    } catch (error) {
      fail('onEvent', tap, error);
    }
    tap.owner.hookMs += (process.uptime() - began) * 1000;
  }

  // tapable cannot untap, so a chain is compiled afresh whenever its taps change.
  function compile(name: Name): Chain {
    const { kind } = HOOKS[name];
    const list = (taps.get(name) ?? []).toSorted((a, b) => a.rank - b.rank);
    if (!list.length) return () => undefined;
    const label = (tap: Tap) => ({ name: tap.owner.name, stage: STAGES[tap.stage ?? 'normal'] });
    if (kind === 'sync') {
      const hook = new SyncHook<[unknown, Firing]>(['value', 'firing']);
      for (const tap of list) hook.tap(label(tap), (value, firing) => observe(tap, value, firing));
      return (value, firing) => hook.call(value, firing);
    }
    const hook = new (ASYNC_KINDS[kind] as typeof AsyncSeriesBailHook)<[unknown, Firing], unknown>(['value', 'firing']);
    for (const tap of name === 'onStop' ? list.toReversed() : list) {
      hook.tapPromise(label(tap), async (value, firing) =>
        isDue(tap, name, firing) ? invoke(name, tap, value, firing) : undefined,
      );
    }
    return (value, firing) => hook.promise(value, firing);
  }

  function fire(name: Name, value: unknown, firing: Firing): unknown {
    const chain = chains.get(name) ?? compile(name);
    chains.set(name, chain);
    return chain(value, firing);
  }

  function update(name: Name, change: (list: Tap[]) => Tap[]): void {
    taps.set(name, change(taps.get(name) ?? []));
    chains.delete(name);
  }

  return {
    tap(name, tap) {
      update(name, (list) => [...list, tap]);
      return tap.owner.own(() => update(name, (list) => list.filter((other) => other !== tap)), { kind: 'hook', name });
    },
    pass: async (name, value, ctx) => ((await fire(name, value, { ctx, answers: [] } as Firing)) ?? value) as never,
    passTo: async (only, name, value) => void (await fire(name, value, { answers: [], only })),
    async poll(name, ...[value, ctx]) {
      const firing = { ctx, answers: [] } as Firing;
      return { final: await fire(name, value, firing), all: firing.answers } as never;
    },
    emit: (event, ctx) => void fire('onEvent', event, { ctx, answers: [] } as Firing),
    hasPolicy: () => (taps.get('beforeToolCall') ?? []).some((tap) => tap.policy),
    guardsOf: (owner) =>
      [...taps].flatMap(([name, list]) =>
        list.flatMap((tap): [Name, Tap][] => (tap.owner === owner && isGuard(name, tap) ? [[name, tap]] : [])),
      ),
    addRefusal: (name, tap) => update(name, (list) => [...list, { ...tap, refuses: true }]),
    dropRefusals(owner) {
      for (const name of taps.keys()) update(name, (list) => list.filter((tap) => tap.owner !== owner));
    },
  };
}
