const MB = 1024 * 1024;

export const LIMITS = {
  payloadBytes: 32 * MB,
  shellBytes: MB,
  shellNesting: 16,
  messageCharacters: 8000,
  /** Harnesses cut a hook's text at 10,000 characters. */
  eventCharacters: 9000,
} as const;
