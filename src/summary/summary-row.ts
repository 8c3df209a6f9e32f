import { z } from 'zod';

/** A row of `summarize --batch`: one method, and perhaps the source of its class. */
export const methodRow = z.object({ code: z.string(), class: z.string().nullish() });
export type MethodRow = z.infer<typeof methodRow>;

/** With the summary that its author wrote. */
export const summaryRow = methodRow.extend({ summary: z.string() }).loose();
export type SummaryRow = z.infer<typeof summaryRow>;
