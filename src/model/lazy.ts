/** Makes its value on the first call. A failure is not kept, since a download may work next time. */
export function lazy<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value> | undefined;
  return () =>
    (value ??= make().catch((error) => {
      value = undefined;
      throw error;
    }));
}
