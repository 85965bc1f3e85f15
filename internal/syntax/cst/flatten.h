#include <stdbool.h>
#include <stdint.h>

#include "arena.h"

// The tree-sitter runtime is compiled by the go-tree-sitter module, whose
// header cgo cannot reach from here. These declare the part of its 0.25 ABI
// that this package calls.
typedef struct TSLanguage TSLanguage;

uint32_t ts_language_symbol_count(const TSLanguage *);
const char *ts_language_symbol_name(const TSLanguage *, uint16_t);
int ts_language_symbol_type(const TSLanguage *, uint16_t);
uint32_t ts_language_field_count(const TSLanguage *);
const char *ts_language_field_name_for_id(const TSLanguage *, uint16_t);

typedef struct {
  uint32_t start, end;
  int32_t parent, after;
  uint16_t kind, field;
  bool named, extra, error, missing;
} FlatNode;

// Returns a copy of a language whose scanner cannot overrun its state buffer.
const TSLanguage *sigrep_guard_scanner(const TSLanguage *);

typedef enum { parse_done, parse_stopped, parse_out_of_steps, parse_out_of_memory } Outcome;

// A Job is one parse. The caller zeroes it, sets the limits, and in the end releases the arena.
typedef struct {
  Arena arena;
  uint64_t step_limit;
  uint64_t steps;   // the work done, in about the time of one shift or reduction
  FlatNode *nodes;  // in preorder, in the arena
  int32_t count;
} Job;

// Takes a language from sigrep_guard_scanner, and gives up when *stop becomes non-zero.
Outcome sigrep_parse(Job *, const TSLanguage *, const char *text, uint32_t size, uint32_t *stop);
