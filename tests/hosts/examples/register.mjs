// A registration desk on better-sqlite3: node register.mjs DATABASE.
// Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
import { createInterface } from "node:readline";
import Database from "better-sqlite3";
import * as sqliteEnroll from "sqlite-enroll";

const db = new Database(process.argv[2], { timeout: 5000 });
sqliteEnroll.load(db);

// Commits by itself unless a transaction is open. A repeated request id changes nothing.
const enroll = db.prepare("SELECT enroll(?, ?, ?)").pluck();

// The seat and its invoice are committed together or not at all.
const enrollAndBill = db.transaction((lop, student, requestId, fee) => {
  const outcome = enroll.get(lop, student, requestId);
  if (outcome === "enrolled") {
    db.prepare("INSERT INTO invoice VALUES (?, ?) ON CONFLICT DO NOTHING").run(requestId, fee);
  }
  return outcome;
}).immediate;

for await (const line of createInterface({ input: process.stdin })) {
  const words = line.split(" ");
  try {
    console.log(words.length === 3 ? enroll.get(...words) : enrollAndBill(...words));
  } catch (error) {
    if (!(error instanceof Database.SqliteError && error.code.startsWith("SQLITE_BUSY"))) {
      throw error;
    }
    console.log("busy"); // not "full": send the same request again
  }
}
db.close();
