/** Discord's limits on what a bot sends. */
import { z } from 'zod';

const text = (max: number) => z.string().min(1).max(max);
const button = z.strictObject({ type: z.literal(2), style: z.int(), label: text(80), custom_id: text(100) });
const menu = z.strictObject({
  type: z.literal(3),
  custom_id: text(100),
  placeholder: text(150),
  options: z
    .array(z.strictObject({ label: text(100), value: text(100) }))
    .min(1)
    .max(25),
});
const row = z.strictObject({
  type: z.literal(1),
  components: z.union([z.array(button).min(1).max(5), z.tuple([menu])]),
});

export const message = z.strictObject({
  content: text(2000),
  components: z.array(row).max(5).optional(),
  // Not one of Discord's limits, but of ours: without it, a message pings whomever it names.
  allowed_mentions: z.strictObject({ parse: z.tuple([]), replied_user: z.literal(false).optional() }),
  flags: z.int().optional(),
  tts: z.literal(false).optional(),
  nonce: text(25).optional(),
  enforce_nonce: z.boolean().optional(),
  message_reference: z.strictObject({ message_id: z.string(), fail_if_not_exists: z.boolean() }).optional(),
});

const input = z.object({ type: z.literal(4), custom_id: text(100), max_length: z.int().max(4000) });
export const modal = z.strictObject({
  custom_id: text(100),
  title: text(45),
  components: z
    .array(z.object({ type: z.literal(18), label: text(45), component: input }))
    .min(1)
    .max(5),
});

export const threadChange = z.strictObject({ name: text(100), archived: z.boolean().optional() });

const option: z.ZodType = z.object({
  name: z.string().regex(/^[a-z_-]{1,32}$/),
  description: text(100),
  options: z
    .array(z.lazy(() => option))
    .max(25)
    .optional(),
});
export const commands = z
  .array(z.union([option, z.strictObject({ name: text(32), type: z.literal(3) })]))
  .max(100);
