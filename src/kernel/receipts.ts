import type { Part, Receipt } from '../api/entries.ts';
import type { ModelRequest } from '../api/model.ts';

export const receiptsOf = (parts: readonly Part[]): Receipt[] => parts.flatMap((part) => part.receipts ?? []);

/** The receipts of all that a request holds. */
export const receiptsIn = ({ system, messages }: ModelRequest): Receipt[] =>
  receiptsOf([...system, ...messages.flatMap((message) => (message.type === 'assistant' ? [] : message.content))]);

/** The first line of some content, counted from 0, that the receipts do not cover. Nothing if they cover it all. */
export function firstUnseenLine(receipts: readonly Receipt[], key: string, hash: string): number | undefined {
  const ranges = receipts
    .filter((receipt) => receipt.key === key && receipt.hash === hash)
    .map(({ range }) => range ?? { from: 0, to: Infinity, total: 0 })
    .sort((a, b) => a.from - b.from);
  let line = 0;
  for (const { from, to, total = Infinity } of ranges) {
    if (from > line) break;
    line = Math.max(line, to);
    if (line >= total) return undefined;
  }
  return line;
}
