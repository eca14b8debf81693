/* The list of rules. */
#include "rules/rules.h"

/* When several object, the first gives the answer. */
static const Rule *(*const rule_order[])(void) = {
    block_rule,        window_rule,       requisite_rule, same_course_rule, linked_rule, clash_rule,
    credit_limit_rule, credit_floor_rule, full_rule,      reserve_rule,     permit_rule,
};

_Static_assert(COUNT_OF(rule_order) * COUNT_OF((Rule){0}.tables) <= RULE_TABLES_MAX,
               "the catalog has room for every table");

const Rule *rule_at(int index) {
  return index < COUNT_OF(rule_order) ? rule_order[index]() : NULL;
}

const RuleTable *rule_table(int index) {
  const Rule *rule;
  for (int i = 0; (rule = rule_at(i)); i++) {
    for (int j = 0; j < COUNT_OF(rule->tables); j++) {
      if (rule->tables[j] && index-- == 0) return rule->tables[j];
    }
  }
  return NULL;
}

const Rule *rule_refusing_with(Outcome refusal) {
  const Rule *rule;
  for (int i = 0; (rule = rule_at(i)); i++) {
    if (rule->objects && rule->refusal == refusal) break;
  }
  return rule;
}

Verdict rules_judge(Change *change, unsigned rules) {
  Verdict verdict = {0};
  for (int i = 0; i < COUNT_OF(rule_order) && !verdict.refusal && !change->db->rc; i++) {
    const Rule *rule = rule_order[i]();
    bool applies = rule->objects && (rules & RULE(rule->refusal)) &&
                   (change->has_sections || (rule->flags & RULE_ALWAYS));
    if (applies && rule->objects(change, &verdict)) verdict.refusal = rule->refusal;
  }
  return verdict;
}
