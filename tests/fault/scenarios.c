/* Every function and every statement on seats, each in a state that gives it much to do. */
#include "fault/scenarios.h"

#include "fault/disk.h"
#include "support/query.h"

#define TWO_TABLES                                                                                 \
  "CREATE TABLE lop(ma TEXT PRIMARY KEY, con_lai INTEGER NOT NULL CHECK(con_lai >= 0));"           \
  "CREATE TABLE dangky(lop TEXT NOT NULL, sinh_vien TEXT NOT NULL, PRIMARY KEY(lop, sinh_vien));"  \
  "INSERT INTO lop VALUES ('GT1', 0), ('GT2', 3), ('LY', 2), ('LY-TN', 2), ('CTDL', 1),"           \
  "  ('HOA', 2), ('TRONG', 5), ('LON', 500);"                                                      \
  "INSERT INTO dangky VALUES ('GT1', 'SV01'), ('GT1', 'SV02'), ('GT2', 'SV04');"

/*
** GT1 is full. SV03 waits for it but has since taken a class that clashes; SV04 waits behind, and
** would be moved out of GT2. SV05's hold on CTDL has run out, and SV06 waits for that seat.
*/
#define TERM                                                                                       \
  TWO_TABLES                                                                                       \
  "SELECT enroll_init(), enroll_clock(" DISK_NOW " - 100), enroll_config('max_credits', 20);"      \
  "INSERT INTO enroll_section VALUES ('GT1', 'GT', 'LT', NULL, NULL),"                             \
  "  ('GT2', 'GT', 'LT', NULL, NULL), ('LY', 'LY', 'LT', NULL, 'TN'),"                             \
  "  ('LY-TN', 'LY', 'TN', 'LY', NULL), ('HOA', 'HOA', 'LT', NULL, NULL);"                         \
  "INSERT INTO enroll_meeting VALUES ('GT1', 'T2', '7h', '9h', '1-9'),"                            \
  "  ('HOA', 'Mon', '08:00', '10:00', NULL);"                                                      \
  "INSERT INTO enroll_course VALUES ('GT', 4), ('LY', 2.5);"                                       \
  "INSERT INTO enroll_student VALUES ('SV07', 'K70', 12);"                                         \
  "INSERT INTO enroll_requisite VALUES ('LY', 'GT', 'taken');"                                     \
  "INSERT INTO enroll_record VALUES ('SV07', 'GT', 1);"                                            \
  "INSERT INTO enroll_window VALUES (NULL, NULL, 'add', '2020-01-01T00:00Z', NULL);"               \
  "INSERT INTO enroll_reserve VALUES ('HOA', 'K70', 1, NULL);"                                     \
  "INSERT INTO enroll_permit VALUES ('SV01', 'LY', 'missing_requisite', NULL, NULL);"              \
  "SELECT enroll_wait('GT1', 'SV03'), enroll_wait('GT1', 'SV04'), enroll('HOA', 'SV03', 'old'),"   \
  "  enroll_hold('CTDL', 'SV05', 10), enroll_wait('CTDL', 'SV06'), enroll_hold('GT2', 'SV08', 999);"

const char two_tables[] = TWO_TABLES;
const char replayed_call[] = "SELECT enroll('HOA', 'SV03', 'old')";
static const char term[] = TERM;
static const char offers[] = TERM "SELECT enroll_config('offer_seconds', 60);";
static const char damaged[] = TERM "UPDATE lop SET con_lai = 0 WHERE ma = 'LY';";
static const char triggers[] = TERM "CREATE TABLE fee(sinh_vien TEXT, amount INTEGER);"
                                    "CREATE TRIGGER bill AFTER INSERT ON dangky BEGIN"
                                    "  INSERT INTO fee VALUES (new.sinh_vien, 100); END;";

/*
** GT1 and GT2 share a pool, which is full. SV09 waits for GT2 and has since fallen into debt; SV10
** waits behind. Whoever sits in TRONG may not add CTDL.
*/
static const char office[] =
    TERM "INSERT INTO enroll_pool VALUES ('Hall', 4);"
         "INSERT INTO enroll_pooled VALUES ('GT1', 'Hall'), ('GT2', 'Hall');"
         "INSERT INTO enroll_term VALUES ('LY', 'Summer'), ('LY-TN', 'Summer');"
         "INSERT INTO enroll_pattern VALUES ('LY', 'LT,TN'), ('LY', 'ONLINE');"
         "INSERT INTO enroll_requisite VALUES ('LY', 'HOA or GT', 'passed');"
         "INSERT INTO enroll_block VALUES (NULL, 'LON', 'add', 'shut', " DISK_NOW " + 30, NULL);"
         "SELECT enroll_wait('GT2', 'SV09'), enroll_wait('GT2', 'SV10'), enroll('TRONG', 'SV07'),"
         "  enroll_config('min_credits', 3);"
         "INSERT INTO enroll_permit VALUES ('SV02', 'GT1', 'credit_floor', 'the dean', 'ill');"
         "CREATE TABLE debt(sinh_vien TEXT PRIMARY KEY); INSERT INTO debt VALUES ('SV09');"
         "CREATE VIEW enroll_block_debt(sinh_vien, lop, action, reason) AS"
         "  SELECT sinh_vien, NULL, 'add', 'unpaid' FROM debt;"
         "CREATE VIEW enroll_block_rival(sinh_vien, lop, action, reason) AS"
         "  SELECT sinh_vien, 'CTDL', 'add', 'rival' FROM enroll_roster WHERE lop = 'TRONG';";

/* SV04 and SV06, who are next in their queues, may have no seat. */
static const char barred[] =
    TERM "CREATE TRIGGER bar BEFORE INSERT ON dangky WHEN new.sinh_vien IN ('SV04', 'SV06') BEGIN"
         "  SELECT RAISE(ABORT, 'expelled'); END;"
         "SELECT enroll_wait('GT1', 'SV07');";

/* The roster is rebuilt, and so loses the extension's triggers, with a key that SV04 lacks. */
#define REBUILT                                                                                     \
  TERM                                                                                              \
      "CREATE TABLE member(id TEXT PRIMARY KEY);"                                                   \
      "INSERT INTO member VALUES ('SV01'), ('SV02'), ('SV03'), ('SV07');"                           \
      "SELECT enroll_wait('GT1', 'SV07');"                                                          \
      "CREATE TABLE copy(lop TEXT, sinh_vien TEXT REFERENCES member DEFERRABLE INITIALLY DEFERRED," \
      "  PRIMARY KEY(lop, sinh_vien));"                                                             \
      "INSERT INTO copy SELECT * FROM dangky WHERE sinh_vien IN member;"                            \
      "DROP TABLE dangky; ALTER TABLE copy RENAME TO dangky;"
static const char rebuilt[] = REBUILT;
static const char keyed[] = REBUILT "SELECT enroll_init();";
static const char keys_on[] = "PRAGMA foreign_keys = ON";

/* The lecture LY is full, so SV11 waits for a free seat in its lab. */
static const char courses[] =
    TERM "INSERT INTO enroll_record VALUES ('SV11', 'GT', 1), ('SV12', 'GT', 1);"
         "UPDATE seats SET capacity = 1 WHERE lop = 'LY';"
         "SELECT enroll_all('[\"LY\",\"LY-TN\"]', 'SV12'), enroll_wait('LY-TN', 'SV11');";

#define WISHES "('[\"LY\", [\"CTDL\", \"GT\"]]', 'SV07'"

static const char deleted[] = TERM "DELETE FROM dangky WHERE sinh_vien = 'SV01';";
static const char as_clerk[] = "SELECT enroll_actor('the clerk')";
const char format_1_dump[] = "tests/fixtures/format-1.sql";

#define FEW_REQUESTS                                                                               \
  "SELECT enroll_batch('VALUES (''HOA'', ''SV07'', ''a''), (''CTDL'', ''SV09'', NULL),"            \
  " (''GT2'', ''SV09'', ''b''), (NULL, ''SV09'', NULL), (''HOA'', ''SV03'', ''old'')')"
#define MANY_REQUESTS                                                                              \
  "SELECT enroll_batch('WITH up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 70)"          \
  " SELECT ''LON'', n FROM up')"

const Scenario scenarios[] = {
    {two_tables, "SELECT enroll('GT2', 'SV07')", "enrolled", true, NULL},
    {two_tables, "SELECT enroll_swap('GT1', 'GT2', 'SV01')", "changed", true, NULL},
    {two_tables, MANY_REQUESTS, "{\"enrolled\":70}", true, NULL},
    {two_tables, "UPDATE seats SET capacity = 9 WHERE lop LIKE 'GT_'", "", true, NULL},
    {two_tables, "SELECT enroll_init()", "ok", true, NULL},
    {"", "SELECT enroll_init()", "ok", true, NULL},

    {term, "SELECT enroll('HOA', 'SV07', 'new')", "enrolled", true, NULL},
    {term, "SELECT enroll('GT2', 'SV08')", "enrolled", true, NULL},
    {term, "SELECT enroll('CTDL', 'SV07')", "full", true, NULL},
    {term, "SELECT unenroll('GT1', 'SV01')", "dropped", true, NULL},
    {term, "SELECT enroll_swap('GT1', 'GT2', 'SV01')", "changed", true, NULL},
    {term, "SELECT enroll_all('[\"LY\",\"LY-TN\"]', 'SV07')", "enrolled", true, NULL},
    {offers, "SELECT enroll_change('[\"GT1\"]', '[\"HOA\",\"TRONG\"]', 'SV02', 'new')", "reserved",
     true, NULL},
    {offers, "SELECT enroll_change('[\"GT1\"]', '[\"TRONG\"]', 'SV02')", "changed", true, NULL},
    {term, "SELECT enroll_hold('LY', 'SV07', 60)", "held", true, NULL},
    {term, "SELECT enroll_wait('GT1', 'SV07')", "waitlisted", true, NULL},
    {term, FEW_REQUESTS, "{\"enrolled\":3,\"full\":1,\"invalid\":1}", true, NULL},
    {triggers, FEW_REQUESTS, "{\"enrolled\":3,\"full\":1,\"invalid\":1}", true, NULL},
    {term, "SELECT enroll_cancel('GT1')", "4", true, NULL},
    {term, "SELECT enroll_sweep()", "2", true, NULL},
    {damaged, "SELECT enroll_repair()", "1", true, NULL},
    {term, "SELECT enroll_config('offer_seconds', 60)", "60", true, NULL},
    {term, "INSERT INTO seats(lop, capacity) VALUES ('MOI', 30)", "", true, NULL},
    {term, "INSERT OR REPLACE INTO seats(lop, capacity) VALUES ('MOI', 3), ('GT1', 3)", "", true,
     NULL},
    {term, "UPDATE seats SET capacity = capacity + 1 WHERE lop IN ('GT1', 'CTDL')", "", true, NULL},
    {term, "DELETE FROM seats WHERE lop IN ('TRONG', 'LON')", "", true, NULL},
    {term, "INSERT INTO enroll_meeting VALUES (' LY ', 'T3', '7h', '9h', '2-9')", "", true, NULL},

    {"", "SELECT enroll_init('{\"classes\": \"my class\", \"enrollment_student\": \"who\"}')", "ok",
     true, NULL},
    {office, "SELECT unenroll('GT2', 'SV08')", "dropped", true, as_clerk},
    {office, "SELECT unenroll('GT1', 'SV02')", "dropped", true, NULL},
    {office, "SELECT enroll_all('[\"LY\",\"LY-TN\"]', 'SV07')", "enrolled", true, NULL},
    {office, "SELECT enroll_hold('LON', 'SV07', 60)", "held", true, NULL},
    {office,
     "SELECT enroll_override('[]', '[\"GT2\"]', 'SV09', '[\"blocked\",\"full\"]', 'why not', 'new')",
     "changed", true, as_clerk},
    {office,
     "SELECT enroll_batch('VALUES (''CTDL'', ''SV07''), (''TRONG'', ''SV01''),"
     " (''CTDL'', ''SV01''), (''GT2'', ''SV11'')', 'enroll_wait')",
     "{\"enrolled\":1,*\"blocked\":2*}", true, NULL},
    {term, "SELECT enroll_batch('SELECT lop, sinh_vien FROM dangky ORDER BY 1, 2', 'unenroll')",
     "{*\"dropped\":3*}", true, NULL},
    {office, "SELECT enroll_merge('GT2', 'HOA')", "credit_floor", false, NULL},
    {term, "SELECT enroll_merge('GT2', 'TRONG')", "changed", true, as_clerk},
    {term, "SELECT enroll_merge('GT1', 'LON')", "changed", true, NULL},
    {office, "UPDATE seats SET lop = 'GT9' WHERE lop = 'GT1'", "", true, NULL},
    {office, "DELETE FROM seats WHERE lop IN ('LY', 'LON')", "", true, NULL},
    {barred, "SELECT unenroll('GT1', 'SV01')", "dropped", true, NULL},
    {barred, "SELECT enroll_sweep()", "1", true, NULL},
    {keyed, "SELECT unenroll('GT1', 'SV01')", "dropped", true, keys_on},
    {rebuilt, "SELECT enroll('TRONG', 'SV01')", "enrolled", true, NULL},
    {deleted, "SELECT enroll('GT1', 'SV07')", "full", true, NULL},

    {term, "SELECT enroll_courses" WISHES ", 'new')", "enrolled", true, NULL},
    {term,
     "SELECT enroll_allocate('VALUES (''SV07'', ''LY''), (''SV07'', ''GT''), (''SV09'', ''HOA'')')",
     "{\"enrolled\":2,*}", true, NULL},
    {courses, "SELECT enroll_change('[\"LY\",\"LY-TN\"]', '[]', 'SV12')", "changed", true, NULL},
    {term, "SELECT enroll_plan" WISHES ")", "*LY-TN*GT2*", false, NULL},
    {office,
     "SELECT group_concat(outcome), enroll_can_change('[\"TRONG\"]', '[\"LON\"]', 'SV07')"
     " FROM enroll_options('SV07')",
     "*blocked* changed", false, NULL},

    {format_1_dump, "SELECT enroll('NEXT', 'SV03', 'new')", "enrolled", true, NULL},
    {format_1_dump, "SELECT enroll_sweep()", "3", true, NULL},
    {format_1_dump, "UPDATE seats SET capacity = 3 WHERE lop = '0453'", "", true, NULL},
    {format_1_dump, "SELECT enroll_init()", "ok", true, NULL},
    {format_1_dump, "SELECT enroll_can('CLASH', 'SV01'), remaining FROM seats WHERE lop = '0453'",
     "time_clash 0", false, NULL},

    {office, "SELECT enroll_can('CTDL', 'SV07'), enroll_detail(), enroll_can('GT2', 'SV11')",
     "blocked *rival* full", false, NULL},
    {office, "SELECT enroll_check(), enroll_actor(), count(*) FROM enroll_roster", "* the clerk 5",
     false, as_clerk},
    {term, "SELECT enroll('HOA', 'SV03', 'old'), enroll_detail()", "enrolled {*\"replayed\":true}",
     false, NULL},
    {term, "SELECT enroll_wait('GT1', 'SV04'), enroll_detail()",
     "already_waitlisted {*\"position\":2}", false, NULL},
    {two_tables, "SELECT enroll('GT1', 'SV07'), enroll('GT1', 'SV07')", "full full", false, NULL},
    {term, "SELECT enroll_can('CTDL', 'SV07'), enroll_can('HOA', 'SV01')", "full time_clash", false,
     NULL},
    {term, "SELECT * FROM seats WHERE held + waiting > 0 ORDER BY lop",
     "CTDL 1 0 0 1 0 GT1 2 2 0 2 0 GT2 4 1 1 0 2", false, NULL},
    {two_tables, "SELECT * FROM seats WHERE lop = 'GT2'", "GT2 4 1 0 0 3", false, NULL},
    {damaged, "SELECT enroll_check()", "lost seats*", false, NULL},
    {two_tables, "SELECT * FROM enroll_results", "1 GT1 SV07 full", false,
     "SELECT enroll_batch('SELECT ''GT1'', ''SV07''')"},
    {term,
     "SELECT enroll_config('max_credits'), enroll_message('full', 'vi'), enroll_trim(' a '),"
     " enroll_parse('instant', '1970-01-01T08:00+07:00'), enroll_clock(),"
     " enroll_problem('enroll_course', 'GT', 'x')",
     "20 hết chỗ a 3600 " DISK_NOW " *credits*", false, NULL},
};

const int scenario_count = COUNT_OF(scenarios);
