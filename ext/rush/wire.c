/*
** A request is a WireHeader, then texts that each end in NUL: the student, the classes, the request
** id, the actor and the note, and for wishes their ranks and term. An empty text stands for NULL.
** An answer is the bytes of its struct, and then its plan.
*/
#include "rush/wire.h"

_Static_assert(sizeof(WireAnswer) <= QUEUE_ANSWER_MAX, "an answer fits its slot");

typedef struct WireHeader {
  int32_t verb, drops, adds, seconds;
  uint32_t waived;
} WireHeader;

enum { WIRE_CODES_MAX = COUNT_OF(((WireRequest *)0)->codes) };

static bool pack_text(char *bytes, size_t *size, const char *text) {
  size_t length = text ? strlen(text) + 1 : 1;
  if (length > QUEUE_REQUEST_MAX - *size) return false;
  memcpy(bytes + *size, text ? text : "", length);
  *size += length;
  return true;
}

size_t wire_pack_request(const Request *request, char bytes[QUEUE_REQUEST_MAX]) {
  WireHeader header = {(int32_t)request->verb, request->drops, request->adds,
                       (int32_t)request->seconds, request->waived};
  int count = request->drops + request->adds;
  size_t size = sizeof header;
  memcpy(bytes, &header, size);
  bool fits = count <= WIRE_CODES_MAX && pack_text(bytes, &size, request->student);
  for (int i = 0; fits && i < count; i++) fits = pack_text(bytes, &size, request->codes[i]);
  fits = fits && pack_text(bytes, &size, request->cause.request_id) &&
         pack_text(bytes, &size, request->cause.actor) &&
         pack_text(bytes, &size, request->cause.note);
  if (fits && request->verb == VERB_COURSES)
    fits = pack_text(bytes, &size, request->ranks) && pack_text(bytes, &size, request->term);
  return fits ? size : 0;
}

static bool unpack_text(Span *rest, const char **text) {
  const char *end = memchr(rest->start, '\0', (size_t)(rest->end - rest->start));
  if (!end) return false;
  *text = end == rest->start ? NULL : rest->start;
  rest->start = end + 1;
  return true;
}

/* An id is short and trimmed, as value_read_id() leaves it. */
static bool unpack_optional_id(Span *rest, const char **id) {
  if (!unpack_text(rest, id)) return false;
  if (!*id) return true;
  Span whole = {*id, rest->start - 1}, trimmed = span_trim(whole);
  return whole.end - whole.start <= ID_MAX && trimmed.start == whole.start &&
         trimmed.end == whole.end;
}

static bool unpack_id(Span *rest, const char **id) {
  return unpack_optional_id(rest, id) && *id;
}

static bool header_is_sound(WireHeader header) {
  if (header.drops < 0 || header.adds < 0 || header.drops > WIRE_CODES_MAX ||
      header.adds > WIRE_CODES_MAX - header.drops ||
      (header.waived && header.verb != VERB_OVERRIDE)) {
    return false;
  }
  switch (header.verb) {
  case VERB_HOLD:
    return !header.drops && header.adds == 1 && header.seconds > 0;
  case VERB_ENROLL:
  case VERB_WAIT:
    return !header.drops && header.adds == 1;
  case VERB_COURSES:
    return !header.drops && header.adds > 0;
  case VERB_UNENROLL:
  case VERB_SWAP:
  case VERB_ALL:
  case VERB_CHANGE:
  case VERB_OVERRIDE:
    return header.drops + header.adds > 0;
  default:
    return false;
  }
}

static bool unpack_wishes(Span *rest, Request *request) {
  if (!unpack_text(rest, &request->ranks) || !request->ranks) return false;
  int wishes = 0, codes = 0;
  for (; request->ranks[codes]; codes++) wishes += request->ranks[codes] != RANK_ALTERNATIVE;
  return codes == request->adds && wishes <= WISHES_MAX && *request->ranks != RANK_ALTERNATIVE &&
         unpack_optional_id(rest, &request->term);
}

bool wire_unpack_request(WireRequest *wire, size_t size) {
  WireHeader header;
  if (size < sizeof header) return false;
  memcpy(&header, wire->bytes, sizeof header);
  if (!header_is_sound(header)) return false;
  Span rest = {wire->bytes + sizeof header, wire->bytes + size};
  Request *request = &wire->request;
  *request = (Request){.verb = (Verb)header.verb,
                       .codes = wire->codes,
                       .drops = header.drops,
                       .adds = header.adds,
                       .seconds = header.seconds,
                       .waived = header.waived};
  bool sound = unpack_id(&rest, &request->student);
  for (int i = 0; sound && i < header.drops + header.adds; i++) {
    sound = unpack_id(&rest, &wire->codes[i]);
  }
  return sound && unpack_optional_id(&rest, &request->cause.request_id) &&
         unpack_optional_id(&rest, &request->cause.actor) &&
         unpack_text(&rest, &request->cause.note) &&
         (header.verb != VERB_COURSES || unpack_wishes(&rest, request)) && rest.start == rest.end;
}

size_t wire_pack_answer(const Answer *answer, WireAnswer *wire) {
  size_t size = answer->plan ? strlen(answer->plan) + 1 : 0;
  if (size > sizeof wire->plan) return 0;
  wire->answer = *answer;
  wire->answer.plan = NULL;
  if (size) memcpy(wire->plan, answer->plan, size);
  return sizeof(Answer) + size;
}

size_t wire_answer_size(const Request *request) {
  return request->verb == VERB_COURSES ? sizeof(WireAnswer) : sizeof(Answer);
}

bool wire_unpack_answer(const WireAnswer *wire, const Request *request, Answer *answer) {
  *answer = wire->answer;
  answer->plan = NULL;
  if (request->verb == VERB_COURSES) {
    if (!memchr(wire->plan, '\0', sizeof wire->plan)) return false;
    answer->plan = arena_copy(request->answers, wire->plan);
  }
  answer->lop[ID_MAX] = answer->with[ID_MAX] = '\0';
  return (unsigned)answer->outcome < OUTCOME_COUNT && answer->outcome != OUTCOME_NONE &&
         answer->outcome != OUTCOME_INVALID;
}
