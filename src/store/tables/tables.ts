/** The tables of one area in format 1. */
export interface Tables {
  create: string;
  /** Statements that drop what is old, given `@now` in milliseconds. They never drop an open item. */
  prune: readonly string[];
}
