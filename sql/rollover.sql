-- Makes the next term's file from this one, which it only reads. See docs/year.md.
--
--   .parameter set :next "'spring.db'"
--   .read /usr/share/enroll/rollover.sql
--
-- The work is done on a copy in the memory of a second sqlite3, which must be on the PATH. Only so
-- can a script name the application's own tables, and empty them without firing its triggers. The
-- new file is written last, by VACUUM INTO, which refuses to replace a file.

.bail on
.mode list
.headers off

-- Fails inside a transaction, whose changes the copy would miss.
BEGIN;
COMMIT;

DROP TABLE IF EXISTS temp.rollover;
CREATE TEMP TABLE rollover AS
SELECT file AS this, CASE
  WHEN typeof(:next) <> 'text' OR :next IN ('', ':memory:')
    THEN 'name the new file with: .parameter set :next "''spring.db''"'
  WHEN file = '' THEN 'this database is not a file; open this term''s file first'
  WHEN NOT EXISTS (SELECT 1 FROM pragma_table_info('enroll_log', 'main') WHERE name = 'actor')
    THEN 'run SELECT enroll_init() first'
  END AS problem
FROM pragma_database_list WHERE name = 'main';

-- A row inserted here ends the script. RAISE cannot carry a value in older shells.
DROP VIEW IF EXISTS temp.rollover_stop;
CREATE TEMP VIEW rollover_stop(problem) AS SELECT 'rollover: ' || problem FROM rollover
WHERE problem IS NOT NULL;
CREATE TEMP TRIGGER rollover_stopped INSTEAD OF INSERT ON rollover_stop BEGIN
  SELECT RAISE(ABORT, 'no term was made: the line above says why');
END;

ATTACH (SELECT iif(problem IS NULL, :next, ':memory:') FROM rollover) AS rollover_next;
UPDATE rollover SET problem = quote(:next) || ' already exists; choose another name'
WHERE EXISTS (SELECT 1 FROM rollover_next.sqlite_master);
DETACH rollover_next;

SELECT * FROM rollover_stop;
INSERT INTO rollover_stop SELECT * FROM rollover_stop;

-- The application's two tables. enroll_table_name need not exist, but our triggers are on them.
DROP TABLE IF EXISTS temp.rollover_emptied;
CREATE TEMP TABLE rollover_emptied AS
SELECT tbl_name AS name FROM main.sqlite_master
WHERE type = 'trigger' AND name IN ('enroll_class_added', 'enroll_seat_added');
UPDATE rollover SET problem = 'a table was rebuilt; run SELECT enroll_init() first'
WHERE (SELECT count(*) FROM rollover_emptied) <> 2;

SELECT * FROM rollover_stop;
INSERT INTO rollover_stop SELECT * FROM rollover_stop;

INSERT INTO rollover_emptied
SELECT name FROM main.sqlite_master
WHERE type = 'table' AND (name LIKE 'this\_term\_%' ESCAPE '\' OR name IN (
  'enroll_section', 'enroll_meeting', 'enroll_term', 'enroll_window', 'enroll_reserve',
  'enroll_permit', 'enroll_pool', 'enroll_pooled', 'enroll_pool_use', 'enroll_class',
  'enroll_claim', 'enroll_regrouped', 'enroll_log', 'enroll_request', 'enroll_receipt',
  'import_memory', 'wish'));

.once "|sqlite3 -batch -bail >/dev/null"
SELECT printf('.open :memory:
.restore %s
.dbconfig enable_trigger off
PRAGMA foreign_keys = OFF;
%s
DELETE FROM enroll_block WHERE sinh_vien IS NULL OR lop IS NOT NULL;
UPDATE enroll_state SET stamp = random(), rush = 0, sync = 1;
INSERT INTO enroll_log(at, event, lop, actor, note) VALUES (%d, ''rollover'', '''', %Q, %Q);
VACUUM INTO %Q;
ATTACH %Q AS next;
PRAGMA next.journal_mode = %s;',
  json_quote(this),
  (SELECT group_concat(printf('DELETE FROM "%w";', name), char(10)) FROM rollover_emptied),
  enroll_clock(), enroll_actor(),
  'from ' || substr(this, length(rtrim(this, replace(this, '/', ''))) + 1), :next, :next,
  (SELECT iif(journal_mode = 'wal', 'wal', 'delete') FROM main.pragma_journal_mode))
FROM rollover;

ATTACH :next AS rollover_next;
UPDATE rollover SET problem = 'the second sqlite3 failed or was not found'
WHERE NOT EXISTS (SELECT 1 FROM rollover_next.sqlite_master);
DETACH rollover_next;

SELECT * FROM rollover_stop;
INSERT INTO rollover_stop SELECT * FROM rollover_stop;

SELECT printf('Made %s. It has no classes and no windows yet.', :next);
SELECT DISTINCT printf('Its table %s was copied whole, and refers to %s, which is now empty.',
                       kept.name, key."table")
FROM main.sqlite_master AS kept, pragma_foreign_key_list(kept.name, 'main') AS key
WHERE kept.type = 'table' AND kept.name NOT IN rollover_emptied
  AND key."table" COLLATE NOCASE IN rollover_emptied;
