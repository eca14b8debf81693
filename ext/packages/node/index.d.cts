// The types of the package.
export * from "./client.cjs";
export * from "./outcomes.cjs";

/** A connection that can load an extension, such as better-sqlite3's or node:sqlite's. */
export interface Db {
  loadExtension(path: string): unknown;
  enableLoadExtension?(allow: boolean): unknown;
}

/** The full path of the extension's library. */
export function getLoadablePath(): string;

/** Loads the extension into `db`, and leaves extension loading switched off. */
export function load(db: Db): void;
