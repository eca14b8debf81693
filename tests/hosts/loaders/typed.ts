// Compiled, as CommonJS and as an ES module, against the installed package's types.
import type { Database } from "better-sqlite3";
import { getLoadablePath, load } from "sqlite-enroll";

declare const db: Database;
load(db);
getLoadablePath() satisfies string;
// @ts-expect-error: a file name is not a connection
load("school.db");
