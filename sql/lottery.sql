-- Draws a lottery among the wishes in the table wish(sinh_vien, rank, wish). See docs/lottery.md.
--
--   .parameter set :seed "'the published seed'"
--   .read /usr/share/enroll/lottery.sql
--
-- It is one transaction. It leaves the tables lottery_ticket and lottery_result, and will not run
-- again while they are there.

.bail on

DROP VIEW IF EXISTS temp.lottery_stop;
CREATE TEMP VIEW lottery_stop(problem) AS SELECT NULL WHERE 0;
CREATE TEMP TRIGGER lottery_stopped INSTEAD OF INSERT ON lottery_stop BEGIN
  SELECT RAISE(ABORT, 'no lottery was drawn: the line above says why');
END;

CREATE TABLE IF NOT EXISTS main.lottery_tier(sinh_vien TEXT COLLATE NOCASE PRIMARY KEY, tier INTEGER);

-- The shell reads a seed like 007 as a number, older ones even in quotes, and so would change it.
DROP TABLE IF EXISTS temp.lottery_problem;
CREATE TEMP TABLE lottery_problem AS
SELECT 'lottery: ' || problem AS problem FROM (SELECT CASE
  WHEN typeof(:seed) <> 'text' OR :seed = ''
    THEN 'give the seed as text with a word in it: .parameter set :seed "''draw 2027''"'
  WHEN NOT EXISTS (SELECT 1 FROM main.sqlite_master WHERE name = 'enroll_state')
    THEN 'run SELECT enroll_init() first'
  WHEN EXISTS (SELECT 1 FROM main.sqlite_master WHERE name IN ('lottery_ticket', 'lottery_result'))
    THEN 'one has been drawn already; to draw another, rename or drop lottery_ticket and lottery_result'
  WHEN NOT EXISTS (SELECT 1 FROM main.wish) THEN 'the table wish is empty'
  ELSE coalesce(
    (SELECT printf('the tier of %Q is %Q, not a whole number', sinh_vien, tier)
     FROM main.lottery_tier WHERE enroll_parse('count', tier) IS NULL),
    (SELECT printf('the rank of wish %Q of %Q is %Q, not a whole number', wish, sinh_vien, rank)
     FROM main.wish WHERE enroll_parse('count', rank) IS NULL),
    (SELECT printf('wish %Q has no student', wish)
     FROM main.wish WHERE enroll_parse('id', sinh_vien) IS NULL))
  END AS problem)
WHERE problem IS NOT NULL;
SELECT * FROM lottery_problem;
INSERT INTO lottery_stop SELECT * FROM lottery_problem;

BEGIN IMMEDIATE;

-- A student with no tier comes after all the tiers.
CREATE TABLE main.lottery_ticket(
  sinh_vien TEXT COLLATE NOCASE PRIMARY KEY, tier INTEGER, seed TEXT, ticket TEXT, turn INTEGER);
INSERT INTO main.lottery_ticket(sinh_vien, seed, ticket)
SELECT id, :seed, lower(hex(sha3(:seed || id, 256)))
FROM (SELECT min(enroll_parse('id', sinh_vien)) AS id FROM main.wish
      GROUP BY enroll_parse('id', sinh_vien) COLLATE NOCASE);
UPDATE main.lottery_ticket AS t SET tier = enroll_parse('count', given.tier)
FROM main.lottery_tier AS given WHERE t.sinh_vien = enroll_parse('id', given.sinh_vien);
UPDATE main.lottery_ticket SET tier = (SELECT coalesce(max(tier), 0) + 1 FROM main.lottery_ticket)
WHERE tier IS NULL;
UPDATE main.lottery_ticket AS t SET turn = drawn.turn
FROM (SELECT sinh_vien, row_number() OVER (ORDER BY tier, ticket) AS turn
      FROM main.lottery_ticket) AS drawn
WHERE t.sinh_vien = drawn.sinh_vien;

-- n is the row's place in the draft, and so its number in enroll_results.
CREATE TABLE main.lottery_result(
  n INTEGER PRIMARY KEY, sinh_vien TEXT COLLATE NOCASE, tier INTEGER, rank INTEGER, wish TEXT,
  outcome TEXT);
INSERT INTO main.lottery_result(sinh_vien, tier, rank, wish)
SELECT t.sinh_vien, tier, enroll_parse('count', rank) AS place, wish
FROM main.wish AS w JOIN main.lottery_ticket AS t ON t.sinh_vien = enroll_parse('id', w.sinh_vien)
ORDER BY turn, place, wish;

SELECT enroll_allocate('SELECT sinh_vien, wish, tier FROM main.lottery_result ORDER BY n');
UPDATE main.lottery_result AS r SET outcome = answer.outcome
FROM enroll_results AS answer WHERE answer.n = r.n;

-- A loser waits for each class of the wish's first alternative that has no seat for them.
DROP TABLE IF EXISTS temp.lottery_class;
CREATE TEMP TABLE lottery_class AS
SELECT enroll_parse('name', course) AS name, section.lop, enroll_parse('name', term) AS term
FROM main.enroll_section AS section LEFT JOIN main.enroll_term AS term ON term.lop = section.lop;
CREATE INDEX temp.lottery_class_name ON lottery_class(name);

DROP TABLE IF EXISTS temp.lottery_loss;
CREATE TEMP TABLE lottery_loss AS
SELECT n, sinh_vien, iif(wish GLOB '{*', json_extract(wish, '$.term'), NULL) AS term,
  enroll_trim(CASE WHEN wish GLOB '[[]*' THEN json_extract(wish, '$[0]')
    WHEN wish GLOB '{*' THEN coalesce(json_extract(wish, '$.wishes[0][0]'), json_extract(wish, '$.wishes[0]'))
    ELSE wish END) AS code
FROM (SELECT n, sinh_vien, enroll_trim(wish) AS wish FROM main.lottery_result
      WHERE outcome IN ('full', 'reserved'));

DROP TABLE IF EXISTS temp.lottery_wait;
CREATE TEMP TABLE lottery_wait AS
SELECT option.lop, loss.sinh_vien, min(n) AS n
FROM lottery_loss AS loss
LEFT JOIN lottery_class AS class ON class.name = enroll_parse('name', code)
  AND (loss.term IS NULL OR class.term = enroll_parse('name', loss.term))
CROSS JOIN enroll_options(loss.sinh_vien) AS option ON option.lop = coalesce(class.lop, code)
WHERE remaining = 0 GROUP BY 1, 2;

-- The windows are not open yet, so each gets a permit for as long as it takes to join the queue.
INSERT INTO main.enroll_permit(sinh_vien, lop, rule, granted_by)
SELECT sinh_vien, lop, 'closed', 'lottery.sql' FROM lottery_wait;
SELECT enroll_batch('SELECT lop, t.sinh_vien FROM lottery_wait AS w
  JOIN main.lottery_ticket AS t ON t.sinh_vien = w.sinh_vien
  ORDER BY tier, turn DESC, n, lop', 'enroll_wait');
DELETE FROM main.enroll_permit WHERE rule = 'closed' AND granted_by = 'lottery.sql';

COMMIT;
