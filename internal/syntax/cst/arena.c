//go:build cgo

#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Every piece is preceded by its size. Small ones are cut from blocks.
typedef uint64_t Size;
typedef struct Block { struct Block *next; Size space[]; } Block;
typedef struct Large { struct Large *next, *previous; Size size; } Large;

enum { block_size = 256 << 10, most_spare_blocks = 16 };

static _Thread_local Arena *current;
// spare holds some blocks of the last parse, so that the next need not fault in new pages.
static Block *spare;

void sigrep_arena_use(Arena *a) { current = a; }

static void charge(Arena *a, size_t size) {
  if (size > a->limit - a->held) longjmp(*a->full, 1);
  a->held += size;
  if (a->held > a->peak) a->peak = a->held;
}

static void add_block(Arena *a) {
  charge(a, block_size);
  if (!a->blocks) a->unused = __atomic_exchange_n(&spare, NULL, __ATOMIC_ACQ_REL);
  Block *block = a->unused;
  if (block) {
    a->unused = block->next;
  } else {
    block = malloc(block_size);
    if (!block) longjmp(*a->full, 1);
  }
  block->next = a->blocks;
  a->blocks = block;
  a->next = (char *)block->space;
  a->end = (char *)block + block_size;
}

static void *allocate_large(Arena *a, size_t size) {
  charge(a, size);
  Large *large = malloc(sizeof *large + size);
  if (!large) longjmp(*a->full, 1);
  *large = (Large){a->large, NULL, size};
  if (a->large) a->large->previous = large;
  a->large = large;
  return large + 1;
}

void *sigrep_arena_malloc(size_t size) {
  Arena *a = current;
  if (!a) return malloc(size);
  a->turnover += size;
  if (size > arena_largest_small) return allocate_large(a, size);

  size_t grains = size ? (size + arena_grain - 1) / arena_grain : 1;
  void *piece = a->freed[grains];
  if (piece) {
    memcpy(&a->freed[grains], piece, sizeof piece);
    return piece;
  }
  size = grains * arena_grain;
  if ((size_t)(a->end - a->next) < sizeof(Size) + size) add_block(a);
  Size *head = (Size *)a->next;
  *head = size;
  a->next += sizeof(Size) + size;
  return head + 1;
}

static Size size_of(const void *piece) { return ((const Size *)piece)[-1]; }

static void arena_free(void *piece) {
  Arena *a = current;
  if (!a || !piece) {
    free(piece);
    return;
  }
  Size size = size_of(piece);
  if (size <= arena_largest_small) {
    memcpy(piece, &a->freed[size / arena_grain], sizeof piece);
    a->freed[size / arena_grain] = piece;
    return;
  }
  Large *large = (Large *)piece - 1;
  *(large->previous ? &large->previous->next : &a->large) = large->next;
  if (large->next) large->next->previous = large->previous;
  a->held -= size;
  free(large);
}

static void *arena_calloc(size_t count, size_t size) {
  if (!current) return calloc(count, size);
  if (size && count > SIZE_MAX / size) longjmp(*current->full, 1);
  return memset(sigrep_arena_malloc(count * size), 0, count * size);
}

static void *arena_realloc(void *piece, size_t size) {
  if (!current) return realloc(piece, size);
  if (!piece) return sigrep_arena_malloc(size);
  if (size <= size_of(piece)) return piece;
  void *larger = memcpy(sigrep_arena_malloc(size), piece, size_of(piece));
  arena_free(piece);
  return larger;
}

void sigrep_install_arenas(void) { ts_set_allocator(sigrep_arena_malloc, arena_calloc, arena_realloc, arena_free); }

// Moves blocks to *kept while there is room, and frees the rest.
static void keep_or_free(Block *blocks, Block **kept, int *room) {
  while (blocks) {
    Block *block = blocks;
    blocks = block->next;
    if (*room == 0) {
      free(block);
      continue;
    }
    --*room;
    block->next = *kept;
    *kept = block;
  }
}

void sigrep_arena_release(Arena *a) {
  while (a->large) {
    Large *large = a->large;
    a->large = large->next;
    free(large);
  }
  Block *kept = NULL;
  int room = most_spare_blocks;
  keep_or_free(a->unused, &kept, &room);
  keep_or_free(a->blocks, &kept, &room);
  room = 0;
  keep_or_free(__atomic_exchange_n(&spare, kept, __ATOMIC_ACQ_REL), NULL, &room);
}
