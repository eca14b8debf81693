/* Fills the catalog from the rule tables' descriptors, one subject at a time as calls ask for them. */
#include "rules/catalog.h"

#include "db/template.h"
#include "rules/rules.h"
#include "values/fold.h"

/* Hands each table's rows about this subject to the table's loader. */
static void load_rows(Catalog *catalog, FieldType type, const char *key, void *subject) {
  static const char sql[] =
      "SELECT * FROM main.{table} WHERE {subject} IS ?1 ORDER BY {order} DESC";
  Db *db = catalog->db;
  for (int i = 0; i < catalog->in_use_count; i++) {
    const RuleTable *table = catalog->in_use[i];
    if (!table->load || rule_table_subject(table) != type) continue;
    if (!key && !table->fields[0].optional) continue;
    const Word words[] = {{"table", table->name},
                          {"subject", table->fields[0].name},
                          {"order", table->order ? table->order : "rowid"},
                          {0}};
    for (RuleRow row = {.cells = db_query_with(db, sql, words, PARAMS(as_text(key)))}; row.cells;
         row.cells = db_next(db, row.cells)) {
      if (stored_row_read(db, table, &row)) table->load(catalog, subject, &row);
    }
  }
  if (db->rc) catalog->loaded = false; /* it may be half filled */
}

Name *catalog_name(Catalog *catalog, const char *spelling) {
  char folded[ID_SIZE];
  if (!spelling) return NULL;
  name_fold(spelling, folded);
  return map_intern(&catalog->names, folded, sizeof(Name));
}

static void add_spelling(Catalog *catalog, Name *name, const char *text) {
  if (!name) return;
  for (const Spelling *known = name->spellings; known; known = known->next) {
    if (sqlite3_stricmp(known->text, text) == 0) return;
  }
  Spelling *spelling = ARENA_NEW(&catalog->arena, Spelling, 1);
  const char *copy = arena_copy(&catalog->arena, text);
  if (!spelling || !copy) return;
  *spelling = (Spelling){name->spellings, copy};
  name->spellings = spelling;
}

/* No index finds 'ĐA' from 'đa', so the first such name makes us read all that are like it. */
static void load_spellings(Catalog *catalog) {
  Db *db = catalog->db;
  for (int i = 0; i < catalog->in_use_count; i++) {
    const RuleTable *table = catalog->in_use[i];
    if (rule_table_subject(table) == FIELD_STUDENT) continue;
    for (const Field *field = table->fields; field < table->fields + FIELDS_MAX; field++) {
      if (field->type != FIELD_COURSE && field->type != FIELD_POOL) continue;
      sqlite3_stmt *row = db_prepare(db, "SELECT DISTINCT %s FROM main.%s WHERE %s GLOB '*[^ -~]*'",
                                     field->name, table->name, field->name);
      while (db_step(db, row)) {
        const char *text = db_text(db, row, 0);
        add_spelling(catalog, catalog_name(catalog, text), text);
      }
      sqlite3_finalize(row);
    }
  }
  catalog->has_spellings = true;
}

const Spelling *catalog_spellings(Catalog *catalog, const Name *name) {
  const char *folded = map_key(&name->node);
  if (!catalog->has_spellings && !name_is_ascii(folded)) load_spellings(catalog);
  if (!name->spellings) add_spelling(catalog, map_find(&catalog->names, folded), folded);
  if (catalog->db->rc) catalog->loaded = false;
  return name->spellings;
}

static void load_named(Catalog *catalog, FieldType type, const Name *name, void *subject) {
  for (const Spelling *key = catalog_spellings(catalog, name); key; key = key->next) {
    load_rows(catalog, type, key->text, subject);
  }
}

const Course *catalog_course(Catalog *catalog, const char *spelling) {
  Name *name = catalog_name(catalog, spelling);
  if (name && !name->course && (name->course = ARENA_NEW(&catalog->arena, Course, 1))) {
    name->course->name = name;
    load_named(catalog, FIELD_COURSE, name, name->course);
  }
  return name ? name->course : NULL;
}

const Pool *catalog_pool(Catalog *catalog, const char *spelling) {
  Name *name = catalog_name(catalog, spelling);
  if (name && !name->pool && (name->pool = ARENA_NEW(&catalog->arena, Pool, 1))) {
    name->pool->name = name;
    load_named(catalog, FIELD_POOL, name, name->pool);
  }
  return name ? name->pool : NULL;
}

Section *catalog_identify(Catalog *catalog, const char *code) {
  if (!code) return NULL;
  Section *section = map_find(&catalog->sections, code);
  if (section) return section->same_as ? section->same_as : section;

  Db *db = catalog->db;
  sqlite3_stmt *row = db_query(db, catalog->source.class_sql, PARAMS(as_text(code)));
  section = map_intern(&catalog->sections, row ? db_text(db, row, 0) : code, sizeof *section);
  db_done(db, row);
  Section *spelling = map_intern(&catalog->sections, code, sizeof *spelling);
  if (db->rc) catalog->loaded = false;
  if (!section || !spelling) return NULL;
  section->exists = row != NULL;
  if (spelling != section) spelling->same_as = section;
  return section;
}

const Section *catalog_section(Catalog *catalog, const char *code) {
  Section *section = catalog_identify(catalog, code);
  if (section && !section->loaded) {
    section->loaded = true;
    load_rows(catalog, FIELD_CLASS, section_code(section), section);
  }
  return catalog->db->rc ? NULL : section;
}

const Profile *catalog_read_profile(Catalog *catalog, Arena *arena, const char *student) {
  Profile *profile = ARENA_NEW(arena, Profile, 1);
  if (!profile) return NULL;
  profile->max_credits = catalog->max_credits;
  load_rows(catalog, FIELD_STUDENT, student, profile);
  return profile;
}

const char *row_text(Catalog *catalog, const RuleRow *row, int field) {
  return arena_copy(&catalog->arena, db_text(catalog->db, row->cells, field));
}

const Name *row_name(Catalog *catalog, const RuleRow *row, int field) {
  return catalog_name(catalog, db_text(catalog->db, row->cells, field));
}

Item *row_items(Catalog *catalog, const RuleRow *row, int field, FieldType type) {
  Item *items = NULL, **last = &items;
  Span list = value_span(catalog->db, sqlite3_column_value(row->cells, field));
  for (char text[ID_SIZE]; field_next_item(type, &list, text); last = &(*last)->next) {
    *last = ARENA_NEW(&catalog->arena, Item, 1);
    if (!*last) break;
    **last = (Item){NULL, catalog_name(catalog, text), arena_copy(&catalog->arena, text)};
  }
  return items;
}

bool catalog_has_rows(const Catalog *catalog, const RuleTable *table) {
  for (int i = 0; catalog && i < catalog->in_use_count; i++) {
    if (catalog->in_use[i] == table) return true;
  }
  return false;
}

static i64 read_credit_setting(Db *db, sqlite3_stmt *row, int column) {
  sqlite3_value *value = sqlite3_column_value(row, column);
  i64 credits = FIELD_NULL;
  if (sqlite3_value_type(value) != SQLITE_NULL && value_read_credits(db, value, &credits)) {
    db_fail(db, SQLITE_MISMATCH, "enroll_state.%s is not a number; correct it",
            sqlite3_column_name(row, column));
  }
  return credits;
}

/* Reads the settings, and which tables have rows. */
static void survey_rules(Catalog *catalog) {
  static const char sql[] = "SELECT min_credits, max_credits {tests} FROM {state}";
  Db *db = catalog->db;
  sqlite3_str *text = sqlite3_str_new(db->handle);
  const RuleTable *table;
  for (int i = 0; (table = rule_table(i)); i++) {
    bool exists = table->since <= catalog->source.format;
    sqlite3_str_appendf(text, exists ? ", EXISTS(SELECT 1 FROM main.%s)" : ", 0", table->name);
  }
  char *tests = db_finish_string(db, text);
  sqlite3_stmt *row =
      db_query_with(db, sql, (const Word[]){{"", sql}, {"tests", tests}, {0}}, NULL);
  sqlite3_free(tests);
  if (!row) return;
  catalog->min_credits = read_credit_setting(db, row, 0);
  catalog->max_credits = read_credit_setting(db, row, 1);
  for (int i = 0; (table = rule_table(i)); i++) {
    if (!sqlite3_column_int(row, 2 + i)) continue;
    catalog->in_use[catalog->in_use_count++] = table;
    catalog->has_sections |= rule_table_subject(table) != FIELD_STUDENT;
  }
  db_done(db, row);
}

void catalog_sync(Catalog *catalog, Db *db, const CatalogSource *source) {
  if (catalog->loaded && catalog->source.stamp == source->stamp &&
      catalog->generation == db->generation) {
    return;
  }
  catalog_free(catalog);
  *catalog = (Catalog){.db = db, .source = *source, .generation = db->generation};
  arena_init(&catalog->arena, db, NULL, 0);
  catalog->sections = (Map){&catalog->arena, source->codes_ignore_case, NULL};
  catalog->names = (Map){&catalog->arena, false, NULL};
  survey_rules(catalog);
  load_rows(catalog, FIELD_CLASS, NULL, &catalog->every_class);
  catalog->loaded = !db->rc;
}

void catalog_free(Catalog *catalog) {
  arena_free(&catalog->arena);
  catalog->loaded = false;
}
