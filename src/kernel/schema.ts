import type { Validator } from '@cfworker/json-schema';
import type { Schema } from '../api/schema.ts';

const validators = new WeakMap<Schema, Validator>();

/** The first way in which a value breaks its schema, with the keys that lead to the spot. */
export async function findFlaw(schema: Schema, value: unknown): Promise<{ at: string[]; cause: string } | undefined> {
  const { Validator } = await import('@cfworker/json-schema');
  // The validator writes notes into the schema that it is given.
  const validator = validators.get(schema) ?? new Validator(structuredClone(schema) as object, '2019-09');
  validators.set(schema, validator);
  const { errors } = validator.validate(value);
  // An error about a container only says that something inside it is wrong.
  const flaw = errors.find(({ keyword }) => !/^(properties|additionalProperties|items|\$ref)$/.test(keyword));
  if (!flaw) return undefined;
  const cause = flaw.keyword === 'false' ? 'This key is not allowed.' : flaw.error.replace('Instance', 'The value');
  return { at: flaw.instanceLocation.split('/').slice(1).map(decodeURIComponent), cause };
}
