/* A request crosses to another process as a header, then its ids, each ending in NUL. */
#include "rush/leader.h"

_Static_assert(sizeof(Answer) <= QUEUE_ANSWER_MAX, "an answer fits its slot");

typedef struct ParcelHeader {
  int32_t verb, drops, adds, seconds;
} ParcelHeader;

static bool pack_text(char *bytes, size_t *size, const char *text) {
  size_t length = strlen(text) + 1;
  if (length > QUEUE_REQUEST_MAX - *size) return false;
  memcpy(bytes + *size, text, length);
  *size += length;
  return true;
}

size_t parcel_pack(const Request *request, char bytes[QUEUE_REQUEST_MAX]) {
  ParcelHeader header = {(int32_t)request->verb, request->drops, request->adds,
                         (int32_t)request->seconds};
  size_t size = sizeof header;
  memcpy(bytes, &header, size);
  bool fits = pack_text(bytes, &size, request->student);
  for (int i = 0; fits && i < request->drops + request->adds; i++) {
    fits = pack_text(bytes, &size, request->codes[i]);
  }
  return fits && (!request->cause.request_id || pack_text(bytes, &size, request->cause.request_id))
             ? size
             : 0;
}

static const char *unpack_id(Span *rest) {
  const char *id = rest->start, *end = memchr(id, '\0', (size_t)(rest->end - id));
  if (!end || end == id || end - id > ID_MAX) return NULL;
  Span trimmed = span_trim((Span){id, end});
  if (trimmed.start != id || trimmed.end != end) return NULL;
  rest->start = end + 1;
  return id;
}

static bool header_is_sound(ParcelHeader header, int room) {
  if (header.drops < 0 || header.adds < 0 || header.drops > room ||
      header.adds > room - header.drops) {
    return false;
  }
  switch (header.verb) {
  case VERB_HOLD:
    return !header.drops && header.adds == 1 && header.seconds > 0;
  case VERB_ENROLL:
  case VERB_WAIT:
    return !header.drops && header.adds == 1;
  default:
    return header.verb >= 0 && header.verb < VERB_COUNT && header.drops + header.adds > 0;
  }
}

bool parcel_unpack(Parcel *parcel, size_t size) {
  ParcelHeader header;
  if (size < sizeof header) return false;
  memcpy(&header, parcel->bytes, sizeof header);
  if (!header_is_sound(header, COUNT_OF(parcel->codes))) return false;
  Span rest = {parcel->bytes + sizeof header, parcel->bytes + size};
  Request *request = &parcel->request;
  *request = (Request){(Verb)header.verb, unpack_id(&rest), parcel->codes,
                       header.drops,      header.adds,      .seconds = header.seconds};
  for (int i = 0; i < header.drops + header.adds; i++) {
    parcel->codes[i] = unpack_id(&rest);
    if (!parcel->codes[i]) return false;
  }
  request->cause.request_id = unpack_id(&rest);
  return request->student && rest.start == rest.end;
}

bool parcel_accept_answer(Answer *answer) {
  answer->lop[ID_MAX] = answer->with[ID_MAX] = '\0';
  return answer->outcome > OUTCOME_NONE && answer->outcome < OUTCOME_INVALID;
}
