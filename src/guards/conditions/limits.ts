/** `perEvent` is shared by all scripts, and leaves time to answer before the harness gives up on the hook at 60 s. */
export const SCRIPT_SECONDS = { byDefault: 10, perEvent: 45 } as const;

/** Of each of a script's two streams. The rest is read and dropped. */
export const SCRIPT_OUTPUT_BYTES = 64 * 1024;

export const NOTE_CHARACTERS = 4000;
