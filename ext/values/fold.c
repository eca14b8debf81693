/*
** Folding a name. Each letter is put in lower case and taken apart into a base and its marks, the
** marks are sorted, and the letter is put together again, as in Unicode's form NFC.
*/
#include "values/fold.h"

/* A code point. A byte that starts no letter known here travels as RAW_BYTE plus its value. */
typedef uint_least16_t Letter;
enum { RAW_BYTE = 0xd800, LETTERS_MAX = 2 * ID_SIZE };

/* Marks in different places may be typed in any order. This is the order that Unicode gives them. */
typedef enum MarkPlace { MARK_NONE, MARK_TAIL, MARK_HORN, MARK_BELOW, MARK_ABOVE } MarkPlace;

/* A combining mark, the letters that take it, and what each becomes. */
typedef struct Mark {
  Letter code;
  MarkPlace place;
  const Letter *bare, *marked;
} Mark;

static const Mark known_marks[] = {
    {0x300, MARK_ABOVE, u"aeiouünеиēōwâăêôơưy", u"àèìòùǜǹѐѝḕṑẁầằềồờừỳ"},
    {0x301, MARK_ABOVE, u"aeiouyclnrszügåæøϊαεηιϋουωгкçēïkmõōpũwâăêôơư",
     u"áéíóúýćĺńŕśźǘǵǻǽǿΐάέήίΰόύώѓќḉḗḯḱḿṍṓṕṹẃấắếốớứ"},
    {0x302, MARK_ABOVE, u"aeioucghjswyzạẹọ", u"âêîôûĉĝĥĵŝŵŷẑậệộ"},
    {0x303, MARK_ABOVE, u"anoiuvâăeêôơưy", u"ãñõĩũṽẫẵẽễỗỡữỹ"},
    {0x304, MARK_ABOVE, u"aeiouüäȧæǫöõȯygḷṛ", u"āēīōūǖǟǡǣǭȫȭȱȳḡḹṝ"},
    {0x306, MARK_ABOVE, u"aegiouиуȩạ", u"ăĕğĭŏŭйўḝặ"},
    {0x307, MARK_ABOVE, u"cegzaobdfhmnprsśšṣtwxy", u"ċėġżȧȯḃḋḟḣṁṅṗṙṡṥṧṩṫẇẋẏ"},
    {0x308, MARK_ABOVE, u"aeiouyιυеіhõūwxt", u"äëïöüÿϊϋёїḧṏṻẅẍẗ"},
    {0x309, MARK_ABOVE, u"aâăeêioôơuưy", u"ảẩẳẻểỉỏổởủửỷ"},
    {0x30a, MARK_ABOVE, u"auwy", u"åůẘẙ"},
    {0x30b, MARK_ABOVE, u"ou", u"őű"},
    {0x30c, MARK_ABOVE, u"cdelnrstzaiouügkjh", u"čďěľňřšťžǎǐǒǔǚǧǩǰȟ"},
    {0x30f, MARK_ABOVE, u"aeioru", u"ȁȅȉȍȑȕ"},
    {0x311, MARK_ABOVE, u"aeioru", u"ȃȇȋȏȓȗ"},
    {0x31b, MARK_HORN, u"ou", u"ơư"},
    {0x323, MARK_BELOW, u"bdhklmnrstvwzaeioơuưy", u"ḅḍḥḳḷṃṇṛṣṭṿẉẓạẹịọợụựỵ"},
    {0x324, MARK_BELOW, u"u", u"ṳ"},
    {0x325, MARK_BELOW, u"a", u"ḁ"},
    {0x326, MARK_BELOW, u"st", u"șț"},
    {0x327, MARK_TAIL, u"cgklnrstedh", u"çģķļņŗşţȩḑḩ"},
    {0x328, MARK_TAIL, u"aeiuo", u"ąęįųǫ"},
    {0x32d, MARK_BELOW, u"delntu", u"ḓḙḽṋṱṷ"},
    {0x32e, MARK_BELOW, u"h", u"ḫ"},
    {0x330, MARK_BELOW, u"eiu", u"ḛḭṵ"},
    {0x331, MARK_BELOW, u"bdklnrtzh", u"ḇḏḵḻṉṟṯẕẖ"},
};

static const Mark *find_mark(Letter code) {
  for (int i = 0; code >> 6 == 0x300 >> 6 && i < COUNT_OF(known_marks); i++) {
    if (known_marks[i].code == code) return &known_marks[i];
  }
  return NULL;
}

static MarkPlace mark_place(Letter code) {
  const Mark *mark = find_mark(code);
  return mark ? mark->place : MARK_NONE;
}

/* The letter of to that stands where letter does in from, or 0. */
static Letter translate_letter(Letter letter, const Letter *from, const Letter *to) {
  for (; *from; from++, to++) {
    if (*from == letter) return *to;
  }
  return 0;
}

static Letter lower_letter(Letter letter) {
  /* With a distance of 1, capitals and small letters alternate. */
  static const struct {
    Letter first, last, distance;
  } capitals[] = {
      {'A', 'Z', 32},   {u'À', u'Ö', 32}, {u'Ø', u'Þ', 32}, {u'Ā', u'Į', 1},  {u'Ĳ', u'Ķ', 1},
      {u'Ĺ', u'Ň', 1},  {u'Ŋ', u'Ŷ', 1},  {u'Ź', u'Ž', 1},  {u'Ǎ', u'Ǜ', 1},  {u'Ǟ', u'Ǭ', 1},
      {u'Ǹ', u'Ȟ', 1},  {u'Ȧ', u'Ȳ', 1},  {u'Α', u'Ρ', 32}, {u'Σ', u'Ϋ', 32}, {u'Ѐ', u'Џ', 80},
      {u'А', u'Я', 32}, {u'Ḁ', u'Ẕ', 1},  {u'Ạ', u'Ỹ', 1},
  };
  for (int i = 0; i < COUNT_OF(capitals); i++) {
    if (letter < capitals[i].first || letter > capitals[i].last) continue;
    bool is_small = capitals[i].distance == 1 && (letter - capitals[i].first) % 2;
    return is_small ? letter : (Letter)(letter + capitals[i].distance);
  }
  /* U+0340 and U+0341 are old Vietnamese tone marks. */
  Letter small =
      translate_letter(letter, u"ƠƯŸǴƏẞΆΈΉΊΌΎΏςҐ\u0340\u0341", u"ơưÿǵəßάέήίόύώσґ\u0300\u0301");
  return small ? small : letter;
}

static Letter read_letter(const unsigned char **text) {
  const unsigned char *bytes = *text;
  if (bytes[0] >= 0xc2 && bytes[0] <= 0xdf && (bytes[1] & 0xc0) == 0x80) {
    *text += 2;
    return (Letter)((bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f));
  }
  if (bytes[0] == 0xe1 && (bytes[1] & 0xc0) == 0x80 && (bytes[2] & 0xc0) == 0x80) {
    *text += 3;
    return (Letter)(0x1000 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f));
  }
  /* Full-width letters, U+FF01 to U+FF5E, are ASCII as an East Asian keyboard types it. */
  if (bytes[0] == 0xef && (bytes[1] & 0xfe) == 0xbc && (bytes[2] & 0xc0) == 0x80) {
    int narrow = ' ' + ((bytes[1] & 1) << 6 | (bytes[2] & 0x3f));
    if (narrow > ' ' && narrow <= '~') {
      *text += 3;
      return (Letter)narrow;
    }
  }
  *text += 1;
  return (Letter)(bytes[0] < 0x80 ? bytes[0] : RAW_BYTE + bytes[0]);
}

/* Appends a letter as its base and marks, keeping marks in order. Returns the new count. */
static int append_parts(Letter *letters, int count, Letter letter) {
  for (int i = 0; letter >= 0x80 && i < COUNT_OF(known_marks); i++) {
    const Mark *mark = &known_marks[i];
    Letter bare = translate_letter(letter, mark->marked, mark->bare);
    if (bare) return append_parts(letters, append_parts(letters, count, bare), mark->code);
  }
  MarkPlace place = mark_place(letter);
  int at = count;
  for (; place && at > 0 && mark_place(letters[at - 1]) > place; at--)
    letters[at] = letters[at - 1];
  letters[at] = letter;
  return count + 1;
}

/* Joins each mark to its base, unless a mark in the same place was left between them. */
static int join_parts(Letter *letters, int count) {
  int kept = 0, base = 0;
  for (int i = 0; i < count; i++) {
    const Mark *mark = find_mark(letters[i]);
    bool may_join = mark && kept > 0 && mark_place(letters[kept - 1]) < mark->place;
    Letter joined = may_join ? translate_letter(letters[base], mark->bare, mark->marked) : 0;
    if (joined) {
      letters[base] = joined;
      continue;
    }
    if (!mark) base = kept;
    letters[kept++] = letters[i];
  }
  return kept;
}

static int write_letter(Letter letter, char *text) {
  int size = letter < 0x80 || letter >= RAW_BYTE ? 1 : letter < 0x800 ? 2 : 3;
  for (int i = size - 1; i > 0; i--, letter >>= 6) text[i] = (char)(0x80 | (letter & 0x3f));
  text[0] = (char)(size == 1 ? letter & 0xff : (size == 2 ? 0xc0 : 0xe0) | letter);
  return size;
}

/* name is at most ID_MAX bytes. Returns the number of parts. */
static int split_name(const char *name, Letter letters[LETTERS_MAX]) {
  int count = 0;
  for (const unsigned char *text = (const unsigned char *)name; *text;) {
    Letter letter = read_letter(&text);
    if (letter == u'İ') count = append_parts(letters, count, 'i');
    count = append_parts(letters, count, letter == u'İ' ? 0x307 : lower_letter(letter));
  }
  return count;
}

/* Leaves name as it is if its folded form would not fit: cutting it could join two names. */
static void fold_wide_letters(char name[ID_SIZE]) {
  Letter letters[LETTERS_MAX];
  int count = join_parts(letters, split_name(name, letters)), size = 0;
  char folded[ID_SIZE + 3];
  for (int i = 0; i < count && size <= ID_MAX; i++) size += write_letter(letters[i], folded + size);
  if (size > ID_MAX) return;
  memcpy(name, folded, (size_t)size);
  name[size] = '\0';
}

void name_fold(const char *name, char folded[ID_SIZE]) {
  unsigned seen = 0;
  int size = 0;
  for (; size < ID_MAX && name[size]; size++) {
    char byte = name[size];
    seen |= (unsigned char)byte;
    folded[size] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
  }
  folded[size] = '\0';
  if (seen >= 0x80) fold_wide_letters(folded);
}

static bool parts_words(Letter letter) {
  bool is_alphanumeric = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
  return letter < 0x80 ? !is_alphanumeric : letter == 0xa0;
}

bool name_words(Span text, char words[ID_SIZE]) {
  size_t length = (size_t)(text.end - text.start);
  if (length > ID_MAX || memchr(text.start, '\0', length)) return false;
  memcpy(words, text.start, length);
  words[length] = '\0';
  Letter letters[LETTERS_MAX];
  int count = split_name(words, letters), size = 0;
  /* No letter grows by losing its accents, so the words fit. */
  for (int i = 0; i < count; i++) {
    if (parts_words(letters[i]) || find_mark(letters[i])) continue;
    if (size > 0 && parts_words(letters[i - 1])) words[size++] = ' ';
    size += write_letter(letters[i] == u'đ' ? 'd' : letters[i], words + size);
  }
  words[size] = '\0';
  return true;
}
