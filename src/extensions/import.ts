/**
 * Node's own `import()`, alone in a chunk. The launcher leaves a chunk that has one to Node, which would then load a second
 * copy of all that the chunk depends on.
 */
export const importUrl = (url: string): Promise<{ default?: { default?: unknown } }> => import(url);
