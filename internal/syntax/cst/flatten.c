//go:build cgo

#include "flatten.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
// A cursor holds the path from the root to its node, hidden nodes included.
typedef struct { const void *subtree; uint32_t position[3], indexes[3]; } PathEntry;
typedef struct { const void *tree; const PathEntry *path; uint32_t depth, capacity, root_alias; } TSTreeCursor;
typedef struct { void *payload; uint32_t offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress)(TSParseState *); } TSParseOptions;
typedef struct {
  void *payload;
  const char *(*read)(void *, uint32_t, TSPoint, uint32_t *);
  int encoding;  // 0 is UTF-8
  void *decode;
} TSInput;

TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const TSLanguage *);
TSTree *ts_parser_parse_with_options(TSParser *, const TSTree *, TSInput, TSParseOptions);
TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_is_missing(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// The layout of a generated grammar, in ABI versions 14 and 15.
struct TSLanguage {
  uint32_t abi_version, counts[8];
  uint16_t max_alias_sequence_length;
  const void *tables[15];
  uint16_t keyword_capture_token;
  const void *scanner[5];
  unsigned (*serialize)(void *, char *);
  const void *deserialize, *primary_state_ids;
  struct {
    const void *name, *reserved_words;
    uint16_t max_reserved_word_set_size;
    uint32_t supertype_count;
    const void *supertypes[3];
    uint8_t version[3];
  } since_15;
};

typedef struct {
  TSLanguage language;
  unsigned (*serialize)(void *, char *);
} GuardedLanguage;

static _Thread_local const GuardedLanguage *parsing;

// The Python and Ruby scanners write past the end of the buffer when nesting is
// very deep. A state that does not fit is dropped, which gives a syntax error.
static unsigned guarded_serialize(void *scanner, char *buffer) {
  enum { room = 1024 };
  char spacious[2 * room];
  unsigned size = parsing->serialize(scanner, spacious);
  if (size > room) return 0;
  memcpy(buffer, spacious, size);
  return size;
}

const TSLanguage *sigrep_guard_scanner(const TSLanguage *language) {
  GuardedLanguage *g = calloc(1, sizeof *g);
  if (!g) abort();
  memcpy(&g->language, language, language->abi_version >= 15 ? sizeof *language : offsetof(TSLanguage, since_15));
  g->serialize = language->serialize;
  if (g->serialize) g->language.serialize = guarded_serialize;
  return &g->language;
}

// The runtime reports its progress after this many steps. Reading and
// allocating count too, since a scanner or a recovery can repeat them within one step.
enum { steps_a_report = 100, chunk_size = 512, bytes_read_a_step = 32, bytes_allocated_a_step = 512 };

typedef struct {
  Job *job;
  const char *text;
  uint32_t size;
  uint32_t *stop;
} Reading;

static Outcome verdict(const Reading *r) {
  if (__atomic_load_n(r->stop, __ATOMIC_RELAXED)) return parse_stopped;
  uint64_t steps = r->job->steps + r->job->arena.turnover / bytes_allocated_a_step;
  return steps > r->job->step_limit ? parse_out_of_steps : parse_done;
}

// The text ends early for a parse that must stop, which also stops a scanner.
static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *size) {
  (void)point;
  const Reading *r = payload;
  *size = offset < r->size && verdict(r) == parse_done ? r->size - offset : 0;
  if (*size > chunk_size) *size = chunk_size;
  r->job->steps += *size / bytes_read_a_step;
  return *size ? r->text + offset : "";
}

static bool should_stop(TSParseState *state) {
  const Reading *r = state->payload;
  r->job->steps += steps_a_report;
  return verdict(r) != parse_done;
}

// Returns the field that the path's entries from `from` up to `to` give the last of them.
static uint16_t field_within(TSTreeCursor cursor, uint32_t from, uint32_t to) {
  cursor.path += from;
  cursor.depth = to - from;
  return ts_tree_cursor_current_field_id(&cursor);
}

// Returns the field of the cursor's node, whose parent lies at parent_depth.
//
// The runtime looks through every hidden node between the two. A list of over
// 65,535 items is left as a deep chain of them, which would take quadratic time.
// The links of such a chain name no field, so its two ends are enough.
static uint16_t field_of(const TSTreeCursor *cursor, uint32_t parent_depth) {
  enum { end = 8 };
  if (cursor->depth - parent_depth <= 4 * end) return ts_tree_cursor_current_field_id(cursor);
  if (ts_node_is_extra(ts_tree_cursor_current_node(cursor))) return 0;
  uint16_t field = field_within(*cursor, cursor->depth - end, cursor->depth);
  return field ? field : field_within(*cursor, parent_depth - 1, parent_depth + end);
}

// Writes at most `room` nodes and returns how many, or 0 if *stop became non-zero first.
static int32_t flatten(const TSTree *tree, FlatNode *out, int32_t room, uint32_t *stop) {
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
  int32_t count = 0, parent = -1;
  do {
    if (__atomic_load_n(stop, __ATOMIC_RELAXED)) {
      count = 0;
      break;
    }
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint16_t kind = ts_node_symbol(node);
    out[count] = (FlatNode){
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .parent = parent,
        .after = count + 1,
        .kind = kind,
        .field = parent < 0 ? 0 : field_of(&cursor, out[parent].after),
        .named = ts_node_is_named(node),
        .extra = ts_node_is_extra(node),
        .error = kind == UINT16_MAX,
        .missing = ts_node_is_missing(node),
    };
    count++;
    uint32_t depth = cursor.depth;
    if (count < room && ts_tree_cursor_goto_first_child(&cursor)) {
      parent = count - 1;
      out[parent].after = depth;  // until its last child has been written
      continue;
    }
    while (parent >= 0 && !(count < room && ts_tree_cursor_goto_next_sibling(&cursor))) {
      ts_tree_cursor_goto_parent(&cursor);
      out[parent].after = count;
      parent = out[parent].parent;
    }
  } while (parent >= 0);
  ts_tree_cursor_delete(&cursor);
  return count;
}

static Outcome parse(Reading *r, const TSLanguage *language) {
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){r, read_text, 0, NULL},
                                              (TSParseOptions){r, should_stop});
  ts_parser_delete(parser);  // for the scanner's memory, which is not in the arena
  Outcome outcome = verdict(r);
  if (outcome != parse_done) return outcome;
  if (!tree) return parse_stopped;

  uint32_t room = ts_node_descendant_count(ts_tree_root_node(tree));
  r->job->nodes = sigrep_arena_malloc(room * sizeof(FlatNode));
  r->job->count = flatten(tree, r->job->nodes, (int32_t)room, r->stop);
  return r->job->count ? parse_done : parse_stopped;
}

Outcome sigrep_parse(Job *job, const TSLanguage *language, const char *text, uint32_t size, uint32_t *stop) {
  jmp_buf full;
  if (setjmp(full)) {
    sigrep_arena_use(NULL);
    return parse_out_of_memory;
  }
  job->arena.full = &full;
  sigrep_arena_use(&job->arena);
  parsing = (const GuardedLanguage *)language;
  Outcome outcome = parse(&(Reading){job, text, size, stop}, language);
  sigrep_arena_use(NULL);
  return outcome;
}
