/* May this student have this timetable? The rules only read. */
#ifndef ENROLL_RULES_H
#define ENROLL_RULES_H

#include "rules/change.h"

/* When a rule is judged, besides on every change that has sections. */
enum {
  RULE_ALWAYS = 1,       /* also on a change that has none */
  RULE_AUDITED = 2,      /* by enroll_check(), on the seats that each student has */
  RULE_NEEDS_OTHERS = 4, /* a drop of one class can break it for another */
};

typedef struct Rule {
  Outcome refusal;
  bool (*objects)(Change *change, Verdict *verdict); /* if so, it names the classes */
  unsigned flags;
  const RuleTable *tables[2];
} Rule;

/* The first objection among these rules. */
PRIVATE Verdict rules_judge(Change *change, unsigned rules);

/* Each counts from 0, and is NULL past the last. Rules come in order of precedence. */
PRIVATE const Rule *rule_at(int index);
PRIVATE const RuleTable *rule_table(int index);

/* NULL if no rule gives this answer, and so no permit can waive it. */
PRIVATE const Rule *rule_refusing_with(Outcome refusal);

/* Whether they meet at the same time. A search uses it to skip what the rule would refuse. */
PRIVATE bool sections_clash(const Section *one, const Section *other);

/* Whether the student has any permit. */
PRIVATE bool permit_exists(const Catalog *catalog, const char *student);

/* Each is in the file of its name. */
PRIVATE const Rule *block_rule(void);
PRIVATE const Rule *window_rule(void);
PRIVATE const Rule *requisite_rule(void);
PRIVATE const Rule *same_course_rule(void);
PRIVATE const Rule *linked_rule(void);
PRIVATE const Rule *clash_rule(void);
PRIVATE const Rule *credit_limit_rule(void);
PRIVATE const Rule *credit_floor_rule(void);
PRIVATE const Rule *full_rule(void);
PRIVATE const Rule *reserve_rule(void);
PRIVATE const Rule *permit_rule(void);

#endif
