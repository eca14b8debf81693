/* Each outcome's word, and its sentence for people in both languages. */
#include "rules/outcome.h"

static const struct {
  const char *word, *vietnamese, *english;
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_ENROLLED] = {"enrolled", "đăng ký thành công", "you are enrolled"},
    [OUTCOME_DROPPED] = {"dropped", "đã hủy đăng ký", "you have left the class"},
    [OUTCOME_CHANGED] = {"changed", "đổi lớp thành công", "your classes have been changed"},
    [OUTCOME_HELD] = {"held", "đã giữ chỗ", "a seat is being held for you"},
    [OUTCOME_WAITLISTED] = {"waitlisted", "đã vào danh sách chờ", "you are on the waitlist"},
    [OUTCOME_NO_SUCH_CLASS] = {"no_such_class", "mã lớp không tồn tại", "there is no such class"},
    [OUTCOME_NOT_ENROLLED] = {"not_enrolled", "chưa đăng ký lớp này", "you are not in this class"},
    [OUTCOME_ALREADY_ENROLLED] = {"already_enrolled", "đã đăng ký", "you are already enrolled"},
    [OUTCOME_ALREADY_WAITLISTED] = {"already_waitlisted", "đã có tên trong danh sách chờ",
                                    "you are already on the waitlist"},
    [OUTCOME_CLOSED] = {"closed", "ngoài thời gian đăng ký", "registration is not open"},
    [OUTCOME_MISSING_REQUISITE] = {"missing_requisite", "chưa đủ học phần điều kiện",
                                   "a required course is missing"},
    [OUTCOME_SAME_COURSE] = {"same_course", "đã có lớp khác của học phần này",
                             "you already have another class of this course"},
    [OUTCOME_INCOMPLETE] = {"incomplete", "thiếu lớp đi kèm", "a linked class is missing"},
    [OUTCOME_TIME_CLASH] = {"time_clash", "trùng lịch học", "it clashes with another class"},
    [OUTCOME_CREDIT_LIMIT] = {"credit_limit", "vượt quá số tín chỉ cho phép",
                              "it would pass your credit limit"},
    [OUTCOME_FULL] = {"full", "hết chỗ", "the class is full"},
    [OUTCOME_RESERVED] = {"reserved", "chỗ còn lại dành cho nhóm sinh viên khác",
                          "the seats left are reserved for other students"},
    [OUTCOME_INVALID] = {"invalid", "yêu cầu không hợp lệ", "the request is not valid"},
};

const char *outcome_word(Outcome outcome) {
  return outcomes[outcome].word;
}

const char *outcome_sentence(Outcome outcome, bool vietnamese) {
  return vietnamese ? outcomes[outcome].vietnamese : outcomes[outcome].english;
}

Outcome outcome_of_word(const char *word) {
  for (int outcome = OUTCOME_NONE + 1; outcome < OUTCOME_COUNT; outcome++) {
    if (sqlite3_stricmp(word, outcomes[outcome].word) == 0) return (Outcome)outcome;
  }
  return OUTCOME_NONE;
}
