/** Bad usage or unreadable input. Its message is one line that says what to do; the CLI exits with 2. */
export class InputError extends Error {
  override name = 'InputError';
}
