import type { Registration } from '../api/koda.ts';
import type { Ui } from '../api/ui.ts';

const nothing = (): undefined => undefined;
const unregistered = (): Registration => ({ dispose: nothing });

/** A `Ui` with nobody in front of it. */
export const unattended = (output: Pick<Ui, 'print' | 'notify'>): Ui => ({
  interactive: false,
  aside: nothing,
  ask: async () => undefined,
  pick: async () => undefined,
  edit: async () => undefined,
  setStatus: nothing,
  setPanel: nothing,
  bindKey: unregistered,
  keys: () => [],
  renderTool: unregistered,
  copy: async () => false,
  submit: nothing,
  clear: nothing,
  newConversation: nothing,
  exit: nothing,
  ...output,
});
