// A method for each SQL function and table. It turns values into arguments, and decides nothing.
"use strict";

/** @import { Driver, Id, Ids, Value, Wishes } from "./client.d.cts" */

const { types } = require("node:util");

const SQLITE_BUSY = 5;
const SQLITE_LOCKED_SHAREDCACHE = 262;

class BusyError extends Error {
  name = "BusyError";
}

/**
 * better-sqlite3 names an error's code, and node:sqlite numbers it.
 * @param {any} error
 */
function isBusy(error) {
  const named = /^SQLITE_(BUSY|LOCKED_SHAREDCACHE)/.test(error?.code);
  return named || (error?.errcode & 0xff) === SQLITE_BUSY ||
    error?.errcode === SQLITE_LOCKED_SHAREDCACHE;
}

/** @type {<T>(work: () => T) => T} */
function withOneBusyError(work) {
  try {
    return work();
  } catch (error) {
    throw isBusy(error) ? new BusyError(String(error), { cause: error }) : error;
  }
}

/**
 * Other types are refused, or a missing id would become a student called "undefined".
 * @param {Id} id
 */
function text(id) {
  if (typeof id === "string" || typeof id === "bigint" || Number.isSafeInteger(id)) return `${id}`;
  throw new TypeError(`an id is a string, a safe integer or a bigint, not ${String(id)}`);
}

/** @param {Id | null | undefined} id */
const optionalText = (id) => (id === undefined || id === null ? id : text(id));

/** @type {(ids: readonly (Id | Ids)[]) => unknown[]} */
function texts(ids) {
  if (!Array.isArray(ids)) throw new TypeError(`expected an array, not ${String(ids)}`);
  return ids.map((item) => (Array.isArray(item) ? texts(item) : text(item)));
}

/** @param {readonly (Id | Ids)[]} ids */
const jsonList = (ids) => JSON.stringify(texts(ids));

/** @param {Wishes} list */
function jsonWishes(list) {
  if (!list || typeof list !== "object" || !("wishes" in list)) return jsonList(list);
  return JSON.stringify({ term: text(list.term), wishes: texts(list.wishes) });
}

/** @type {(db: Driver, work: () => any) => any} */
function transact(db, work) {
  const notAsync = "transaction() cannot wait for a promise; give it a function that is not async";
  if (types.isAsyncFunction(work)) throw new TypeError(notAsync);
  const isOpen = () => db.inTransaction ?? db.isTransaction;
  if (isOpen() === undefined) throw new TypeError("with node:sqlite, transaction() needs Node 22.16");
  const [begin, end, undo] = isOpen()
    ? ["SAVEPOINT enroll_client", "RELEASE enroll_client",
       "ROLLBACK TO enroll_client; RELEASE enroll_client"]
    : ["BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"];
  db.exec(begin);
  try {
    const result = work();
    if (typeof result?.then === "function") throw new TypeError(notAsync);
    db.exec(end);
    return result;
  } catch (error) {
    if (isOpen()) db.exec(undo); // some errors end it themselves
    throw error;
  }
}

/** @type {typeof import("./client.d.cts").createClient} */
function createClient(db) {
  /** @type {Map<string, ReturnType<Driver["prepare"]>>} */
  const statements = new Map();

  /** @type {(sql: string, values: Value[]) => any[]} */
  const rows = (sql, values) => withOneBusyError(() => {
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement.all(...values);
  });

  /**
   * Arguments left out at the end are left out of the call.
   * @type {(name: string, values: (Value | undefined)[], also?: string) => any}
   */
  function call(name, values, also = "") {
    while (values.length > 0 && values.at(-1) === undefined) values.pop();
    const sql = `SELECT ${name}(${values.map(() => "?").join(", ")}) AS answer${also}`;
    return rows(sql, values.map((each) => each ?? null))[0];
  }

  /** @type {(name: string, ...values: (Value | undefined)[]) => any} */
  const value = (name, ...values) => call(name, values).answer;

  /** @type {typeof value} */
  function answer(name, ...values) {
    const row = call(name, values, ", enroll_detail() AS detail");
    return { outcome: row.answer, detail: JSON.parse(row.detail) };
  }

  /**
   * The rows in which each column of `equal` has its value. undefined matches every row.
   * @type {(name: string, ids: Id[], equal: Record<string, Id | undefined>) => any[]}
   */
  function table(name, ids, equal) {
    const columns = Object.keys(equal).filter((column) => equal[column] !== undefined);
    const where = columns.map((column) => ` AND ${column} = ?`).join("");
    const wanted = columns.map((column) => /** @type {Id} */ (equal[column]));
    return rows(`SELECT * FROM ${name} WHERE 1${where}`, [...ids, ...wanted].map(text));
  }

  return {
    transaction: (work) => withOneBusyError(() => transact(db, work)),

    enroll: (lop, sv, id) => answer("enroll", text(lop), text(sv), optionalText(id)),
    unenroll: (lop, sv, id) => answer("unenroll", text(lop), text(sv), optionalText(id)),
    enrollWait: (lop, sv, id) => answer("enroll_wait", text(lop), text(sv), optionalText(id)),
    enrollHold: (lop, sv, seconds, id) =>
      answer("enroll_hold", text(lop), text(sv), seconds ?? null, optionalText(id)),
    enrollSwap: (from, to, sv, id) =>
      answer("enroll_swap", text(from), text(to), text(sv), optionalText(id)),
    enrollAll: (add, sv, id) => answer("enroll_all", jsonList(add), text(sv), optionalText(id)),
    enrollChange: (drop, add, sv, id) =>
      answer("enroll_change", jsonList(drop), jsonList(add), text(sv), optionalText(id)),
    enrollOverride: (drop, add, sv, rules, reason, id) => answer("enroll_override", jsonList(drop),
      jsonList(add), text(sv), jsonList(rules), reason ?? null, optionalText(id)),
    enrollCourses: (wishes, sv, id) =>
      answer("enroll_courses", jsonWishes(wishes), text(sv), optionalText(id)),

    enrollCan: (lop, sv) => answer("enroll_can", text(lop), text(sv)),
    enrollCanChange: (drop, add, sv) =>
      answer("enroll_can_change", jsonList(drop), jsonList(add), text(sv)),
    enrollPlan: (wishes, sv) => JSON.parse(value("enroll_plan", jsonWishes(wishes), text(sv))),
    enrollOptions: (sv, { lop, course } = {}) => table("enroll_options(?)", [sv], { lop, course })
      .map((row) => ({ ...row, reasons: JSON.parse(row.reasons) })),
    seats: ({ lop } = {}) => table("seats", [], { lop }),
    enrollDetail: () => JSON.parse(value("enroll_detail")),
    enrollMessage: (word, lang, mood) => value("enroll_message", word, lang, mood),

    enrollBatch: (sql, sqlFunction) => JSON.parse(value("enroll_batch", sql, sqlFunction)),
    enrollAllocate: (sql) => JSON.parse(value("enroll_allocate", sql)),
    enrollMerge: (from, to) => answer("enroll_merge", text(from), text(to)),
    enrollResults: () => table("enroll_results", [], {}),
    enrollCancel: (lop) => value("enroll_cancel", text(lop)),

    enrollInit: (names) => value("enroll_init", JSON.stringify(names)),
    enrollConfig: (key, setting) => value("enroll_config", key, setting),
    enrollActor: (name) => value("enroll_actor", optionalText(name)),
    enrollClock: (time) => value("enroll_clock", time),
    enrollSweep: () => value("enroll_sweep"),
    enrollCheck: () => value("enroll_check"),
    enrollRepair: () => value("enroll_repair"),
    enrollVersion: () => value("enroll_version"),

    enrollParse: (what, input) => value("enroll_parse", what, input),
    enrollProblem: (name, ...row) => value("enroll_problem", name, ...row),
    enrollTrim: (input) => value("enroll_trim", input),
  };
}

module.exports = { BusyError, createClient };
