-- What enroll_init() adds to remember capacities, holds, queues, request ids and history.
-- class_id and student_id become the affinity and collation of lop.ma and dangky.sinh_vien,
-- and class_collation the collation alone. Every statement is safe to repeat. The triggers are
-- plain SQL, so a program that has not loaded the extension can still write lop and dangky.

CREATE TABLE IF NOT EXISTS main.enroll_state(
  id            INTEGER PRIMARY KEY CHECK(id = 1),
  format        INTEGER NOT NULL,
  stamp         INTEGER NOT NULL, -- redrawn when a rule, a setting or the list of classes changes
  offer_seconds INTEGER,
  max_credits   NUMERIC,
  rush          INTEGER NOT NULL DEFAULT 0
);

-- Capacities, and the tallies that spare a call from counting a roster or walking a queue.
CREATE TABLE IF NOT EXISTS main.enroll_class(
  lop         {class_id} PRIMARY KEY,
  capacity    INTEGER NOT NULL,
  enrolled    INTEGER,                    -- NULL: count again
  held        INTEGER NOT NULL DEFAULT 0,
  waiting     INTEGER NOT NULL DEFAULT 0,
  tickets     INTEGER NOT NULL DEFAULT 0, -- the last queue ticket given out
  bookmark    BLOB,                       -- how far the queue is known to be ineligible
  reserve_use BLOB                        -- seats taken by each cohort that has a reserve
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS main.enroll_class_claimed ON enroll_class(lop)
  WHERE held > 0 OR waiting > 0;

-- A hold (expires_at) or a place in a queue (ticket).
CREATE TABLE IF NOT EXISTS main.enroll_claim(
  sinh_vien  {student_id} NOT NULL,
  lop        {class_id} NOT NULL,
  expires_at INTEGER,
  offered    INTEGER NOT NULL DEFAULT 0, -- the hold came from the queue
  ticket     INTEGER,
  recheck_at INTEGER,                    -- when a skipped waiter must be examined again
  PRIMARY KEY(sinh_vien, lop),
  CHECK((expires_at IS NULL) <> (ticket IS NULL))
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS main.enroll_claim_expiry ON enroll_claim(lop, expires_at)
  WHERE expires_at IS NOT NULL;
CREATE INDEX IF NOT EXISTS main.enroll_claim_queue ON enroll_claim(lop, ticket)
  WHERE ticket IS NOT NULL;
CREATE INDEX IF NOT EXISTS main.enroll_claim_recheck ON enroll_claim(lop, recheck_at)
  WHERE recheck_at IS NOT NULL;

CREATE VIEW IF NOT EXISTS main.enroll_holds(lop, sinh_vien, expires_at) AS
  SELECT lop, sinh_vien, expires_at FROM enroll_claim WHERE expires_at IS NOT NULL;

CREATE VIEW IF NOT EXISTS main.enroll_waitlist(lop, sinh_vien, position) AS
  SELECT lop, sinh_vien, row_number() OVER (PARTITION BY lop ORDER BY ticket)
  FROM enroll_claim WHERE ticket IS NOT NULL;

-- AUTOINCREMENT, so that pruning the log never makes a poller miss a row.
CREATE TABLE IF NOT EXISTS main.enroll_log(
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  at         INTEGER NOT NULL,
  event      TEXT NOT NULL,
  lop        {class_id} NOT NULL,
  sinh_vien  {student_id},
  request_id TEXT
);

-- The first answer to each request id.
CREATE TABLE IF NOT EXISTS main.enroll_request(
  request_id TEXT PRIMARY KEY,
  at         INTEGER NOT NULL,
  call       TEXT NOT NULL COLLATE {class_collation},
  sinh_vien  {student_id} NOT NULL,
  outcome    TEXT NOT NULL,
  lop        TEXT,
  other      TEXT,
  position   INTEGER,
  ticket     INTEGER,
  expires_at INTEGER
) WITHOUT ROWID;

-- The last round that each rush queue committed.
CREATE TABLE IF NOT EXISTS main.enroll_receipt(
  queue INTEGER PRIMARY KEY,
  round INTEGER NOT NULL,
  at    INTEGER NOT NULL
);

CREATE INDEX IF NOT EXISTS main.enroll_timetable
  ON dangky(sinh_vien, lop COLLATE {class_collation});

-- BEFORE, to see a row that REPLACE will remove with no delete trigger. An insert that is then
-- skipped leaves the tally high. Below capacity con_lai gives that away; at capacity nothing would,
-- so there the tally is forgotten.
CREATE TRIGGER IF NOT EXISTS main.enroll_seat_added BEFORE INSERT ON dangky BEGIN
  UPDATE enroll_class SET reserve_use = NULL, enrolled = CASE WHEN enrolled + held < capacity
      AND NOT EXISTS(SELECT 1 FROM dangky
        WHERE lop = new.lop COLLATE {class_collation} AND sinh_vien = new.sinh_vien)
      THEN enrolled + 1 END
    WHERE lop = new.lop;
  UPDATE enroll_claim SET recheck_at = 0 WHERE sinh_vien = new.sinh_vien AND ticket IS NOT NULL;
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_seat_removed AFTER DELETE ON dangky BEGIN
  UPDATE enroll_class SET enrolled = enrolled - 1, reserve_use = NULL WHERE lop = old.lop;
  UPDATE enroll_claim SET recheck_at = 0 WHERE sinh_vien = old.sinh_vien AND ticket IS NOT NULL;
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_seat_moved AFTER UPDATE OF lop, sinh_vien ON dangky BEGIN
  UPDATE enroll_class SET enrolled = NULL, reserve_use = NULL WHERE lop IN (old.lop, new.lop);
  UPDATE enroll_claim SET recheck_at = 0
    WHERE sinh_vien IN (old.sinh_vien, new.sinh_vien) AND ticket IS NOT NULL;
END;

-- What enroll_class would hold if it were counted afresh, taking con_lai at its word.
CREATE VIEW IF NOT EXISTS main.enroll_recount(lop, con_lai, enrolled, held, waiting, tickets) AS
  SELECT ma, con_lai,
    (SELECT count(*) FROM dangky d WHERE d.lop = +l.ma COLLATE {class_collation}),
    (SELECT count(*) FROM enroll_claim c WHERE c.lop = l.ma AND expires_at IS NOT NULL),
    (SELECT count(*) FROM enroll_claim c WHERE c.lop = l.ma AND ticket IS NOT NULL),
    (SELECT coalesce(max(ticket), 0) FROM enroll_claim c WHERE c.lop = l.ma AND ticket IS NOT NULL)
  FROM lop l WHERE ma IS NOT NULL;

CREATE TRIGGER IF NOT EXISTS main.enroll_class_added AFTER INSERT ON lop BEGIN
  DELETE FROM enroll_class WHERE lop = new.ma;
  INSERT INTO enroll_class(lop, capacity, enrolled, held, waiting, tickets)
    SELECT lop, coalesce(con_lai, 0) + enrolled + held, enrolled, held, waiting, tickets
    FROM enroll_recount WHERE lop = new.ma;
  UPDATE enroll_state SET stamp = random();
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_class_removed AFTER DELETE ON lop BEGIN
  DELETE FROM enroll_class WHERE lop = old.ma;
  UPDATE enroll_state SET stamp = random();
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_class_renamed AFTER UPDATE OF ma ON lop
WHEN new.ma IS NOT old.ma COLLATE BINARY BEGIN
  UPDATE OR REPLACE enroll_class SET lop = new.ma, enrolled = NULL WHERE lop = old.ma;
  UPDATE enroll_claim SET lop = new.ma WHERE lop = old.ma;
  UPDATE enroll_state SET stamp = random();
END;
