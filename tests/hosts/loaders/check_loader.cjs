// Checks the installed npm package from CommonJS: node check_loader.cjs VERSION.
"use strict";

const assert = require("node:assert/strict");
const Database = require("better-sqlite3");
const { getLoadablePath, load } = require("sqlite-enroll");

const db = new Database(":memory:");
load(db);
assert.equal(db.prepare("SELECT enroll_version()").pluck().get(), process.argv[2]);
assert.throws(() => db.prepare("SELECT load_extension(?)").get(getLoadablePath()), /not authorized/);

// A driver that has a switch, as node:sqlite does, is left switched off even by a failure.
/** @type {boolean[]} */
const switches = [];
const failing = {
  enableLoadExtension: switches.push.bind(switches),
  loadExtension: () => assert.fail("cannot load"),
};
assert.throws(() => load(failing), /cannot load/);
assert.deepEqual(switches, [true, false]);
