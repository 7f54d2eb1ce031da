import type { Awaitable } from '../api/koda.ts';
import type { Ui } from '../api/ui.ts';
import { Fault, KodaError } from './errors.ts';
import { say } from './strings.ts';

export const interrupted = (): KodaError => new KodaError('interrupted', say.interrupted);

const questions = new WeakMap<Ui, { open: number; closedAt: number }>();

/** A `Ui` whose questions hold back the deadlines of its conversation: a person may take any time to answer. */
export function patient(inner: Ui): Ui {
  const state = { open: 0, closedAt: 0 };
  const held =
    <Question extends unknown[], Answer>(ask: (...question: Question) => Promise<Answer>) =>
    async (...question: Question): Promise<Answer> => {
      state.open++;
      try {
        return await ask(...question);
      } finally {
        Object.assign(state, { open: state.open - 1, closedAt: Date.now() });
      }
    };
  const ui = { ...inner, ask: held(inner.ask), pick: held(inner.pick), edit: held(inner.edit) };
  questions.set(ui, state);
  return ui;
}

/**
 * Waits for a plugin's work, but not past `ms`, and not past `graceMs` after an interrupt.
 * The work itself cannot be stopped from here: it is left behind.
 */
export function within<T>(
  work: Awaitable<T>,
  ms: number,
  { signal, ui }: { signal?: AbortSignal; ui?: Ui } = {},
  graceMs = 0,
): Awaitable<T> {
  if (!(work instanceof Promise)) return work;
  return new Promise((resolve, reject) => {
    const timers: NodeJS.Timeout[] = [];
    const after = (delay: number, act: () => void): void =>
      void (Number.isFinite(delay) && timers.push(setTimeout(act, delay)));
    let isSettled = false;
    const settle = (outcome: () => void): void => {
      isSettled = true;
      timers.forEach(clearTimeout);
      signal?.removeEventListener('abort', onAbort);
      outcome();
    };
    const onAbort = (): void => after(graceMs, () => settle(() => reject(interrupted())));
    const onDeadline = (): void => {
      const { open = 0, closedAt = 0 } = (ui && questions.get(ui)) ?? {};
      if (open || Date.now() - closedAt < ms) after(ms, onDeadline);
      else settle(() => reject(new Fault(say.timedOut(ms))));
    };
    // Most work is done within this tick, and needs no timer.
    process.nextTick(() => {
      if (isSettled) return;
      after(ms, onDeadline);
      if (signal?.aborted) onAbort();
      else signal?.addEventListener('abort', onAbort);
    });
    work.then(
      (value) => settle(() => resolve(value)),
      (error) => settle(() => reject(error)),
    );
  });
}
