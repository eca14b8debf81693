# shellcheck shell=bash
# Ways to start term.db: with the usual tables, or with an application's own.

usual_names() {
  sql 'SELECT enroll_init()' >/dev/null
}

# Spaces, quotes and keywords, and ids that tell upper from lower case.
awkward_names() {
  sql >/dev/null <<'END'
CREATE TABLE "order ""by"""("it's" TEXT PRIMARY KEY, "left" INTEGER NOT NULL);
CREATE TABLE "group; --"("from" TEXT NOT NULL, "who %s" TEXT NOT NULL, UNIQUE("from", "who %s"));
SELECT enroll_init(json_object('classes', 'order "by"', 'class_code', 'it''s',
  'seats_left', 'left', 'enrollments', 'group; --', 'enrollment_class', 'from',
  'enrollment_student', 'who %s'));
END
}

integer_keys() {
  sql >/dev/null <<'END'
CREATE TABLE section(id INTEGER PRIMARY KEY, con_lai INTEGER NOT NULL);
CREATE TABLE dangky(lop INTEGER REFERENCES section, sinh_vien INTEGER, UNIQUE(lop, sinh_vien));
SELECT enroll_init('{"classes": "section", "class_code": "id"}');
END
}

# with_each 'START...' COMMAND...: runs the command on a new term.db for each of those starts.
with_each() {
  local start
  for start in $1; do
    echo "with $start"
    rm -f ./*.db
    "$start"
    "${@:2}"
  done
}
