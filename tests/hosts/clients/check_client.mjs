// Checks the installed Node client: node check_client.mjs better-sqlite3|node:sqlite.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync } from "node:fs";
import { afterEach, beforeEach, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { BusyError, OUTCOMES, createClient, load } from "sqlite-enroll";

const driver = await import(process.argv[2]);
const open = (path) => driver.DatabaseSync
  ? new driver.DatabaseSync(path, { allowExtension: true })
  : new driver.default(path, { timeout: 0 });
const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const story = JSON.parse(read("story.json"));

let db, other, client;

beforeEach(() => {
  const path = `${mkdtempSync("client")}/school.db`;
  [db, other] = [open(path), open(path)];
  load(db);
  db.exec(`
    PRAGMA journal_mode = WAL;
    SELECT enroll_init();
    INSERT INTO seats(lop, capacity) VALUES ('A', 5);
    CREATE TABLE invoice(
      id INTEGER PRIMARY KEY, parent REFERENCES invoice DEFERRABLE INITIALLY DEFERRED);`);
  client = createClient(db);
});

afterEach(() => [db, other].forEach((each) => each.close()));

// Exactly these students have seats, and the client holds no lock.
function assertCommitted(...students) {
  other.exec("BEGIN IMMEDIATE; COMMIT");
  const rows = other.prepare("SELECT sinh_vien FROM dangky ORDER BY 1").all();
  assert.deepEqual(rows.map((row) => row.sinh_vien), students);
}

function names(connection) {
  const sql = "SELECT name FROM pragma_function_list UNION SELECT name FROM pragma_module_list";
  return connection.prepare(sql).all().map((row) => row.name);
}

test("has one method for each public function and table", () => {
  const known = new Set([...names(other), ...read("internal.txt").split("\n")]);
  const added = names(db).filter((name) => !known.has(name) && !name.startsWith("pragma_"));
  assert.deepEqual(new Set(Object.keys(client)), new Set([...added.map(camelCase), "transaction"]));
  assert.match(client.enrollVersion(), /^\d+\.\d+\.\d+$/);
});

test("has the words of the library", () => {
  assert.ok(OUTCOMES.includes("full"));
  for (const word of OUTCOMES) assert.ok(client.enrollMessage(word, "en"));
});

test("tells the story", () => {
  for (const [name, values, expected] of story) {
    if (name === "sql") {
      db.exec(...values);
      continue;
    }
    const result = JSON.parse(JSON.stringify(client[camelCase(name)](...values)));
    const isAnswer = name !== "enroll_detail" && expected?.outcome;
    assert.deepEqual(result, isAnswer ? { outcome: expected.outcome, detail: expected } : expected);
  }
});

test("binds ids as text, and refuses what is no id or no list", () => {
  client.enroll("A", 9007199254740993n);
  assertCommitted("9007199254740993");
  for (const wrong of [undefined, null, true, 1.5, 2 ** 53, NaN, {}, ["A"]]) {
    assert.throws(() => client.enroll("A", wrong), /an id is/);
  }
  for (const wrong of ["AB", new Set(["A"]), null]) {
    assert.throws(() => client.enrollAll(wrong, "SV01"), /an array/);
    assert.throws(() => client.enrollCourses(wrong, "SV01"), /an array/);
  }
});

test("a transaction commits, and holds the lock from its start", () => {
  const answer = client.transaction(() => {
    assert.throws(() => other.exec("BEGIN IMMEDIATE"), /locked/);
    return client.enroll("A", "SV01");
  });
  assert.equal(answer.outcome, "enrolled");
  assertCommitted("SV01");
});

for (const [fault, sql, message] of [
  ["a failed statement", "INSERT INTO invoice(id) VALUES (1), (1)", /UNIQUE/],
  ["an error that ends it", "INSERT OR ROLLBACK INTO invoice(id) VALUES (1), (1)", /UNIQUE/],
  ["a failed commit", "INSERT INTO invoice VALUES (1, 2)", /FOREIGN KEY/],
]) {
  test(`a transaction undoes a seat after ${fault}`, () => {
    assert.throws(() => client.transaction(() => [client.enroll("A", "SV01"), db.exec(sql)]), message);
    assertCommitted();
  });
}

test("an inner transaction is undone alone", () => {
  client.transaction(() => {
    client.enroll("A", "SV01");
    assert.throws(() => client.transaction(() => [client.enroll("A", "SV02"), assert.fail()]));
    client.transaction(() => client.enroll("A", "SV03"));
  });
  assertCommitted("SV01", "SV03");
});

test("a transaction refuses work that would go on after it", async () => {
  assert.throws(() => client.transaction(async () => client.enroll("A", await setImmediate("SV01"))), /async/);
  assert.throws(() => client.transaction(() => Promise.resolve(client.enroll("A", "SV02"))), /async/);
  await setImmediate();
  assertCommitted();
});

test("busy is one error, and other faults are not it", () => {
  other.exec("BEGIN IMMEDIATE");
  assert.throws(() => client.enroll("A", "SV01"), BusyError);
  assert.throws(() => client.transaction(assert.fail), BusyError);
  other.exec("COMMIT");
  assert.throws(() => client.enroll("A", ""), (error) => !(error instanceof BusyError));
  assertCommitted();
});
