#include <setjmp.h>
#include <stddef.h>

// An Arena holds all that the tree-sitter runtime allocates in one parse. It
// counts those bytes, and frees them at once, so a parse may be left at any point.

enum {
  arena_grain = 8,             // the alignment and the unit of size
  arena_largest_small = 1024,  // larger pieces come from malloc, one by one
};

typedef struct {
  size_t limit;     // on held
  jmp_buf *full;    // where to go when an allocation would pass the limit
  size_t held;      // bytes taken from the system
  size_t peak;      // the most that held has been
  size_t turnover;  // bytes handed out, whether or not they have come back

  struct Block *blocks, *unused;
  char *next, *end;  // what is left of the first block
  void *freed[arena_largest_small / arena_grain + 1];  // a list for each size
  struct Large *large;
} Arena;

// Has the runtime allocate from the arena of the calling thread, if it has one.
void sigrep_install_arenas(void);
// Gives the calling thread an arena, or with NULL, none.
void sigrep_arena_use(Arena *);
// Allocates from the calling thread's arena.
void *sigrep_arena_malloc(size_t);
// Frees everything in an arena.
void sigrep_arena_release(Arena *);
