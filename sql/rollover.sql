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

-- The virtual tables. bare_sql has no spaces or quotes, and each argument ends with a comma.
DROP TABLE IF EXISTS temp.rollover_virtual;
CREATE TEMP TABLE rollover_virtual AS
WITH RECURSIVE stripped(name, sql, bare_sql, marks) AS (
  SELECT name, sql, replace(lower(sql), ')', ','), ' ''"`[]' || char(9, 10, 13)
  FROM main.sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE VIRTUAL TABLE%'
  UNION ALL
  SELECT name, sql, replace(bare_sql, substr(marks, 1, 1), ''), substr(marks, 2)
  FROM stripped WHERE marks <> '')
SELECT name, sql, bare_sql FROM stripped WHERE marks = '';

-- Only its module may write the tables in which one keeps its data. To empty it, make it anew.
DELETE FROM rollover_emptied WHERE name IN (
  SELECT name || '_' || value FROM rollover_virtual, json_each(CASE
    WHEN bare_sql GLOB '*usingfts*content=*' THEN
      '["data", "idx", "config", "docsize", "segments", "segdir", "stat"]'
    WHEN bare_sql GLOB '*usingfts*' THEN
      '["data", "idx", "config", "docsize", "segments", "segdir", "stat", "content"]'
    WHEN bare_sql GLOB '*usingrtree*' OR bare_sql GLOB '*usinggeopoly*' THEN
      '["node", "parent", "rowid"]' END));

DROP TABLE IF EXISTS temp.rollover_step;
CREATE TEMP TABLE rollover_step AS
SELECT iif(sql IS NULL, printf('DELETE FROM "%w";', name), printf('DROP TABLE "%w"; %s;', name, sql))
  AS step
FROM rollover_emptied LEFT JOIN rollover_virtual USING (name);

-- A full-text index of another table (content=…) must agree with it, and no trigger will run.
INSERT INTO rollover_step
SELECT printf('INSERT INTO "%w"("%w") VALUES (''rebuild'');', name, name) FROM rollover_virtual
WHERE bare_sql GLOB '*usingfts*content=[^,]*' AND (name IN rollover_emptied OR EXISTS (
  SELECT 1 FROM rollover_emptied AS source
  WHERE instr(bare_sql, 'content=' || replace(lower(source.name), ' ', '') || ',')));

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
  (SELECT group_concat(step, char(10)) FROM rollover_step),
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
