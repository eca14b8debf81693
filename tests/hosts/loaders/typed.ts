// Compiled, as CommonJS and as an ES module, against the installed package's types.
import type { Database } from "better-sqlite3";
import { type Outcome, createClient, getLoadablePath, load } from "sqlite-enroll";

declare const db: Database;
load(db);
getLoadablePath() satisfies string;
// @ts-expect-error: a file name is not a connection
load("school.db");

const client = createClient(db);
const { outcome } = client.transaction(() => client.enrollAll(["CTDL", 42], "SV01"));
outcome satisfies Outcome;
// @ts-expect-error: no call answers this word
"ful" satisfies Outcome;
// @ts-expect-error: one class is not a list
client.enrollAll("CTDL", "SV01");
// @ts-expect-error: the transaction would end before the work does
client.transaction(async () => client.enroll("CTDL", "SV01"));
