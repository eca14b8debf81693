-- What enroll_init() adds to remember capacities, holds, queues, request ids and history.
-- The words in braces are filled in by ext/store/words.c: the user's names for their two tables, and
-- column types that compare as their ids do. Every statement is safe to repeat.
--
-- No view names the user's tables, and a trigger on one of them does not name the other. SQLite
-- checks every view and trigger in ALTER TABLE … RENAME, so either would stop a table's rebuilding.

CREATE TABLE IF NOT EXISTS main.enroll_state(
  id            INTEGER PRIMARY KEY CHECK(id = 1),
  format        INTEGER NOT NULL,
  stamp         INTEGER NOT NULL, -- redrawn when a rule, a setting or the list of classes changes
  offer_seconds INTEGER,
  max_credits   NUMERIC,
  rush          INTEGER NOT NULL DEFAULT 0,
  min_credits   NUMERIC,
  sync          INTEGER NOT NULL DEFAULT 1,
  seating       INTEGER NOT NULL DEFAULT 0 -- 1 only within a call, while it inserts many seats
);

-- Capacities, and the tallies that spare a call from counting a roster or walking a queue.
-- ext/store/class.c tells how they are kept. The two blobs are caches in the byte order of the
-- machine that wrote them. Each begins with the stamp, so a machine of the other order ignores it.
CREATE TABLE IF NOT EXISTS main.enroll_class(
  lop         {class_id} PRIMARY KEY,
  capacity    INTEGER NOT NULL,
  enrolled    INTEGER,                    -- as last counted, while drift is not 0
  held        INTEGER NOT NULL DEFAULT 0,
  waiting     INTEGER NOT NULL DEFAULT 0,
  tickets     INTEGER NOT NULL DEFAULT 0, -- the last queue ticket given out
  bookmark    BLOB,                       -- how far the queue is known to be ineligible
  reserve_use BLOB,                       -- seats taken by each cohort that has a reserve
  drift       INTEGER,                    -- capacity - enrolled - held - seats left; NULL: unknown
  freed       INTEGER DEFAULT 0,          -- seats deleted by plain SQL and not yet given back
  fresh       INTEGER NOT NULL DEFAULT 0, -- added by plain SQL, and its roster not yet counted
  cancelled   INTEGER NOT NULL DEFAULT 0,
  pool        TEXT                        -- its row of enroll_pool_use
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS main.enroll_class_claimed ON enroll_class(lop)
  WHERE held > 0 OR waiting > 0;
CREATE INDEX IF NOT EXISTS main.enroll_class_freed ON enroll_class(lop) WHERE freed > 0;
CREATE INDEX IF NOT EXISTS main.enroll_class_pool ON enroll_class(pool)
  WHERE pool IS NOT NULL AND (held > 0 OR waiting > 0);

-- The seats and holds in each pool. With no row, or another stamp, they are counted again.
CREATE TABLE IF NOT EXISTS main.enroll_pool_use(
  pool  TEXT PRIMARY KEY,
  stamp INTEGER NOT NULL,
  taken INTEGER NOT NULL
) WITHOUT ROWID;

-- Students whose cohort may have changed since reserve_use was counted.
CREATE TABLE IF NOT EXISTS main.enroll_regrouped(sinh_vien {student_id});

-- REPLACE runs no delete trigger, so these two notice a row whose rowid a new row is taking.
CREATE TRIGGER IF NOT EXISTS main.enroll_student_replaced BEFORE INSERT ON enroll_student BEGIN
  INSERT INTO enroll_regrouped SELECT sinh_vien FROM enroll_student WHERE rowid = new.rowid;
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_block_replaced BEFORE INSERT ON enroll_block BEGIN
  UPDATE enroll_state SET stamp = random()
    WHERE EXISTS(SELECT 1 FROM enroll_block WHERE rowid = new.rowid);
END;

-- A hold (expires_at) or a place in a queue (ticket).
CREATE TABLE IF NOT EXISTS main.enroll_claim(
  sinh_vien  {student_id} NOT NULL,
  lop        {class_id} NOT NULL,
  expires_at INTEGER,
  offered    INTEGER NOT NULL DEFAULT 0, -- the hold came from the queue
  ticket     INTEGER,
  recheck_at INTEGER,                    -- when a skipped waiter must be examined again
  joined     INTEGER,                    -- the wait's id in enroll_log, which orders a pool's queues
  rejected   INTEGER,                    -- why the user's schema last refused this waiter a seat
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

-- Each queue is numbered by itself, so WHERE lop = … reads one queue. SQLite would not push that
-- test into a window function, because codes may ignore case.
CREATE VIEW IF NOT EXISTS main.enroll_waitlist(lop, sinh_vien, position) AS
  SELECT class.lop, waiter.sinh_vien, place.key + 1
  FROM enroll_class AS class
  CROSS JOIN json_each((SELECT '[' || group_concat(ticket) || ']' FROM (
    SELECT ticket FROM enroll_claim
    WHERE lop = class.lop AND ticket IS NOT NULL AND typeof(ticket) = 'integer'
    ORDER BY ticket))) AS place
  CROSS JOIN enroll_claim AS waiter ON waiter.lop = class.lop AND waiter.ticket = place.value
  WHERE class.held > 0 OR class.waiting > 0;

-- The same rows, for WHERE sinh_vien = …: each costs only the waiters ahead.
CREATE VIEW IF NOT EXISTS main.enroll_waiting(lop, sinh_vien, position) AS
  SELECT lop, sinh_vien,
    (SELECT count(*) FROM enroll_claim WHERE lop = waiter.lop AND ticket <= waiter.ticket)
  FROM enroll_claim AS waiter WHERE ticket IS NOT NULL;

-- AUTOINCREMENT, so that pruning the log never makes a poller miss a row.
CREATE TABLE IF NOT EXISTS main.enroll_log(
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  at         INTEGER NOT NULL,
  event      TEXT NOT NULL,
  lop        {class_id} NOT NULL,
  sinh_vien  {student_id},
  request_id TEXT,
  actor      TEXT,
  note       TEXT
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
  expires_at INTEGER,
  plan       TEXT
) WITHOUT ROWID;

-- The last round that each rush queue committed.
CREATE TABLE IF NOT EXISTS main.enroll_receipt(
  queue INTEGER PRIMARY KEY,
  round INTEGER NOT NULL,
  at    INTEGER NOT NULL
);

CREATE INDEX IF NOT EXISTS main.enroll_timetable
  ON {enrollments}({enrollment_student}, {enrollment_class} COLLATE {class_collation});

-- The triggers keep the tallies right when a program writes the two tables by hand. They are plain
-- SQL, so it need not have loaded the extension.

-- BEFORE, to see a row that REPLACE will remove with no delete trigger.
CREATE TRIGGER IF NOT EXISTS main.enroll_seat_added BEFORE INSERT ON {enrollments}
WHEN {by_hand} AND (SELECT seating FROM enroll_state) IS NOT 1 BEGIN
  UPDATE enroll_class SET enrolled = NULL, reserve_use = NULL,
      drift = CASE WHEN NOT EXISTS(SELECT 1 FROM {enrollments} AS seat
        WHERE seat.{enrollment_class} = new.{enrollment_class} COLLATE {class_collation}
        AND seat.{enrollment_student} = new.{enrollment_student}) THEN drift - 1 END
    WHERE lop = new.{enrollment_class};
  DELETE FROM enroll_pool_use
    WHERE pool = (SELECT pool FROM enroll_class WHERE lop = new.{enrollment_class});
  UPDATE enroll_claim SET recheck_at = 0
    WHERE sinh_vien = new.{enrollment_student} AND ticket IS NOT NULL;
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_seat_removed AFTER DELETE ON {enrollments} BEGIN
  UPDATE enroll_class SET enrolled = NULL, reserve_use = NULL, drift = drift + 1, freed = freed + 1
    WHERE lop = old.{enrollment_class};
  DELETE FROM enroll_pool_use
    WHERE pool = (SELECT pool FROM enroll_class WHERE lop = old.{enrollment_class});
  UPDATE enroll_claim SET recheck_at = 0
    WHERE sinh_vien = old.{enrollment_student} AND ticket IS NOT NULL;
END;

-- A seat that moves to another class is freed; one that follows its class to a new code is not.
CREATE TRIGGER IF NOT EXISTS main.enroll_seat_moved
AFTER UPDATE OF {enrollment_class}, {enrollment_student} ON {enrollments} BEGIN
  UPDATE enroll_class SET enrolled = NULL, reserve_use = NULL,
      drift = drift + (lop = old.{enrollment_class}) - (lop = new.{enrollment_class}),
      freed = freed + (lop <> new.{enrollment_class}
        AND EXISTS(SELECT 1 FROM enroll_class WHERE lop = new.{enrollment_class}))
    WHERE lop IN (old.{enrollment_class}, new.{enrollment_class});
  DELETE FROM enroll_pool_use WHERE pool IN
    (SELECT pool FROM enroll_class WHERE lop IN (old.{enrollment_class}, new.{enrollment_class}));
  UPDATE enroll_claim SET recheck_at = 0
    WHERE sinh_vien IN (old.{enrollment_student}, new.{enrollment_student}) AND ticket IS NOT NULL;
END;

-- A raise pays for seats that were deleted. One past the class's room pays for those about to be.
CREATE TRIGGER IF NOT EXISTS main.enroll_class_edited AFTER UPDATE OF {seats_left} ON {classes}
WHEN {by_hand} AND new.{seats_left} IS NOT old.{seats_left} AND new.{class_code} = old.{class_code}
BEGIN
  UPDATE enroll_class SET enrolled = NULL, drift = drift + old.{seats_left} - new.{seats_left},
      freed = max(freed - max(0, new.{seats_left} - old.{seats_left}),
        min(0, coalesce(drift + old.{seats_left} - new.{seats_left}, 0)))
    WHERE lop = new.{class_code};
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_class_added AFTER INSERT ON {classes}
WHEN new.{class_code} IS NOT NULL BEGIN
  DELETE FROM enroll_class WHERE lop = new.{class_code};
  INSERT INTO enroll_class(lop, capacity, held, waiting, tickets, drift, fresh)
    SELECT new.{class_code}, coalesce(new.{seats_left}, 0) + held, held, count(ticket),
      coalesce(max(ticket), 0), 0, 1
    FROM (SELECT count(*) AS held FROM enroll_claim
          WHERE lop = new.{class_code} AND expires_at IS NOT NULL)
    LEFT JOIN enroll_claim ON lop = new.{class_code} AND ticket IS NOT NULL;
  UPDATE enroll_state SET stamp = random();
END;

CREATE TRIGGER IF NOT EXISTS main.enroll_class_removed AFTER DELETE ON {classes} BEGIN
  DELETE FROM enroll_class WHERE lop = old.{class_code};{delete_rule_rows}
  UPDATE enroll_state SET stamp = random();
END;

-- This trigger cannot reach the roster, and writing rule rows needs the extension. So it refuses
-- to leave either behind. ON UPDATE CASCADE has moved the roster before it runs.
CREATE TRIGGER IF NOT EXISTS main.enroll_class_renamed AFTER UPDATE OF {class_code} ON {classes}
WHEN new.{class_code} IS NOT old.{class_code} COLLATE BINARY BEGIN
  SELECT RAISE(ABORT, 'a new code would leave the seats or rule rows of this class behind; use UPDATE seats SET lop = ... WHERE lop = ...')
    FROM enroll_class WHERE lop = old.{class_code} AND lop IS NOT new.{class_code} AND {by_hand}
    AND (capacity - held - drift IS NOT old.{seats_left}{or_has_rule_rows});
  UPDATE OR REPLACE enroll_class SET lop = new.{class_code}, drift = NULL WHERE lop = old.{class_code};
  UPDATE enroll_claim SET lop = new.{class_code} WHERE lop = old.{class_code};
  UPDATE enroll_state SET stamp = random();
END;
