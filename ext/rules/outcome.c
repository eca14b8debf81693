/* Each outcome's and event's word, and its sentence for people in both languages. */
#include "rules/outcome.h"

typedef struct Wording {
  const char *word, *vietnamese, *english;
} Wording;

static const Wording outcomes[OUTCOME_COUNT] = {
    [OUTCOME_ENROLLED] = {"enrolled", "đăng ký thành công", "you are enrolled"},
    [OUTCOME_PARTIAL] = {"partial", "đã đăng ký được một số học phần",
                         "you are enrolled in some of your courses"},
    [OUTCOME_DROPPED] = {"dropped", "đã hủy đăng ký", "you have left the class"},
    [OUTCOME_CHANGED] = {"changed", "đổi lớp thành công", "your classes have been changed"},
    [OUTCOME_HELD] = {"held", "đã giữ chỗ", "a seat is being held for you"},
    [OUTCOME_WAITLISTED] = {"waitlisted", "đã vào danh sách chờ", "you are on the waitlist"},
    [OUTCOME_NO_SUCH_CLASS] = {"no_such_class", "mã lớp không tồn tại", "there is no such class"},
    [OUTCOME_NOT_ENROLLED] = {"not_enrolled", "chưa đăng ký lớp này", "you are not in this class"},
    [OUTCOME_ALREADY_ENROLLED] = {"already_enrolled", "đã đăng ký", "you are already enrolled"},
    [OUTCOME_ALREADY_WAITLISTED] = {"already_waitlisted", "đã có tên trong danh sách chờ",
                                    "you are already on the waitlist"},
    [OUTCOME_BLOCKED] = {"blocked", "yêu cầu đang bị chặn", "a block prevents this change"},
    [OUTCOME_CLOSED] = {"closed", "ngoài thời gian đăng ký", "registration is not open"},
    [OUTCOME_MISSING_REQUISITE] = {"missing_requisite", "chưa đủ học phần điều kiện",
                                   "a required course is missing"},
    [OUTCOME_SAME_COURSE] = {"same_course", "đã có lớp khác của học phần này",
                             "you already have another class of this course"},
    [OUTCOME_INCOMPLETE] = {"incomplete", "thiếu lớp đi kèm", "a linked class is missing"},
    [OUTCOME_TIME_CLASH] = {"time_clash", "trùng lịch học", "it clashes with another class"},
    [OUTCOME_CREDIT_LIMIT] = {"credit_limit", "vượt quá số tín chỉ cho phép",
                              "it would pass your credit limit"},
    [OUTCOME_CREDIT_FLOOR] = {"credit_floor", "không đủ số tín chỉ tối thiểu",
                              "it would leave you with too few credits"},
    [OUTCOME_FULL] = {"full", "hết chỗ", "the class is full"},
    [OUTCOME_RESERVED] = {"reserved", "chỗ còn lại dành cho nhóm sinh viên khác",
                          "the seats left are reserved for other students"},
    [OUTCOME_INVALID] = {"invalid", "yêu cầu không hợp lệ", "the request is not valid"},
};

/* The successes. A refusal reads the same in a preview. */
static const Wording previews[OUTCOME_COUNT] = {
    [OUTCOME_ENROLLED] = {"enrolled", "có thể đăng ký", "you can enroll"},
    [OUTCOME_PARTIAL] = {"partial", "có thể đăng ký một số học phần",
                         "you can enroll in some of your courses"},
    [OUTCOME_DROPPED] = {"dropped", "có thể hủy đăng ký", "you can leave the class"},
    [OUTCOME_CHANGED] = {"changed", "có thể đổi lớp", "you can make this change"},
    [OUTCOME_HELD] = {"held", "có thể giữ chỗ", "you can hold a seat"},
    [OUTCOME_WAITLISTED] = {"waitlisted", "có thể vào danh sách chờ", "you can join the waitlist"},
};

/* An event with no sentence has that of the outcome with its word. */
static const Wording events[EVENT_COUNT] = {
    [EVENT_ENROLLED] = {.word = "enrolled"},
    [EVENT_DROPPED] = {.word = "dropped"},
    [EVENT_HELD] = {.word = "held"},
    [EVENT_WAITLISTED] = {.word = "waitlisted"},
    [EVENT_RELEASED] = {"released", "đã trả lại chỗ đang giữ", "you have given up your held seat"},
    [EVENT_EXPIRED] = {"expired", "đã hết hạn giữ chỗ", "your held seat has expired"},
    [EVENT_LEFT] = {"left", "đã rời danh sách chờ", "you have left the waitlist"},
    [EVENT_PROMOTED] = {"promoted", "đã được xếp vào lớp từ danh sách chờ",
                        "you have been given a seat from the waitlist"},
    [EVENT_OFFERED] = {"offered", "đã có chỗ, hãy xác nhận trước khi hết hạn",
                       "a seat is offered to you; confirm it before it expires"},
    [EVENT_SKIPPED] = {"skipped", "chưa thể xếp chỗ, vẫn ở trong danh sách chờ",
                       "you could not be given a seat, and are still on the waitlist"},
    [EVENT_CANCELLED] = {"cancelled", "lớp đã bị hủy", "the class has been cancelled"},
    [EVENT_CAPACITY] = {"capacity", "sĩ số của lớp đã được đặt",
                        "the capacity of the class has been set"},
    [EVENT_RENAMED] = {"renamed", "lớp đã đổi mã", "the class has a new code"},
    [EVENT_REMOVED] = {"removed", "lớp đã bị xóa", "the class has been removed"},
    [EVENT_REPAIRED] = {"repaired", "số chỗ của lớp đã được tính lại",
                        "the seats of the class have been counted again"},
    [EVENT_ROLLOVER] = {"rollover", "học kỳ mới đã bắt đầu", "a new term has been started"},
};

bool outcome_is_refusal(Outcome outcome) {
  return outcome != OUTCOME_NONE && !previews[outcome].word;
}

const char *outcome_word(Outcome outcome) {
  return outcomes[outcome].word;
}

const char *event_word(Event event) {
  return events[event].word;
}

static const Wording *find_wording(const Wording *list, int count, const char *word) {
  for (const Wording *wording = list; wording < list + count; wording++) {
    if (wording->word && sqlite3_stricmp(word, wording->word) == 0) return wording;
  }
  return NULL;
}

Outcome outcome_of_word(const char *word) {
  const Wording *wording = find_wording(outcomes, OUTCOME_COUNT, word);
  return wording ? (Outcome)(wording - outcomes) : OUTCOME_NONE;
}

const char *sentence_of_word(const char *word, bool vietnamese, bool preview) {
  const Wording *wording = preview ? find_wording(previews, OUTCOME_COUNT, word) : NULL;
  if (!wording) wording = find_wording(outcomes, OUTCOME_COUNT, word);
  if (!wording) wording = find_wording(events, EVENT_COUNT, word);
  return !wording ? NULL : vietnamese ? wording->vietnamese : wording->english;
}
