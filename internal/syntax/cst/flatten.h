#include <stdbool.h>
#include <stdint.h>

// The tree-sitter runtime is compiled by the go-tree-sitter module, whose
// header cgo cannot reach from here. These declare the part of its 0.25 ABI
// that this package calls.
typedef struct TSLanguage TSLanguage;
typedef struct TSTree TSTree;

uint32_t ts_language_symbol_count(const TSLanguage *);
const char *ts_language_symbol_name(const TSLanguage *, uint16_t);
int ts_language_symbol_type(const TSLanguage *, uint16_t);
uint32_t ts_language_field_count(const TSLanguage *);
const char *ts_language_field_name_for_id(const TSLanguage *, uint16_t);
void ts_set_allocator(void *, void *, void *, void *);
void ts_tree_delete(TSTree *);

typedef struct {
  uint32_t start, end;
  int32_t parent, after;
  uint16_t kind, field;
  bool named, extra, error, missing;
} FlatNode;

// Returns a copy of a language whose scanner cannot overrun its state buffer.
const TSLanguage *sigrep_guard_scanner(const TSLanguage *);
// Takes a language from sigrep_guard_scanner. Returns NULL if *stop became non-zero first.
TSTree *sigrep_parse(const TSLanguage *, const char *text, uint32_t size, uint32_t *stop);
uint32_t sigrep_node_count(const TSTree *);
// Writes at most `room` nodes in preorder and returns how many, or 0 if *stop became non-zero first.
int32_t sigrep_flatten(const TSTree *, FlatNode *out, int32_t room, uint32_t *stop);
