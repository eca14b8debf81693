// Loads the enroll extension, which lies beside this file, into a database connection.
"use strict";

const { join } = require("node:path");
const { BusyError, createClient } = require("./client.cjs");
const { OUTCOMES } = require("./outcomes.cjs");

/** @type {typeof import("./index.d.cts").getLoadablePath} */
function getLoadablePath() {
  return join(__dirname, process.platform === "darwin" ? "enroll.dylib" : "enroll.so");
}

/** @type {typeof import("./index.d.cts").load} */
function load(db) {
  // node:sqlite has this switch. better-sqlite3 has none, and never lets SQL load extensions.
  db.enableLoadExtension?.(true);
  try {
    db.loadExtension(getLoadablePath());
  } finally {
    db.enableLoadExtension?.(false);
  }
}

module.exports = { BusyError, OUTCOMES, createClient, getLoadablePath, load };
