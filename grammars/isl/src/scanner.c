// Opens and closes the blocks of isl's YAML dialect, where only a smaller column ends one.

#include <string.h>

#include "tree_sitter/alloc.h"
#include "tree_sitter/parser.h"

enum { OPEN_VALUE, OPEN_ITEM, CLOSE, RECOVERING };

// The reader refuses more than 256 levels, and a list takes two blocks for each of its own.
#define MOST_BLOCKS 500
// A list may stand in the column of its key; it then also ends at the next key.
#define FLUSH 0x8000
#define MOST_COLUMNS (FLUSH - 1)

typedef struct {
  uint16_t count;
  uint16_t columns[MOST_BLOCKS];
} Blocks;

void *tree_sitter_isl_external_scanner_create(void) { return ts_calloc(1, sizeof(Blocks)); }

void tree_sitter_isl_external_scanner_destroy(void *blocks) { ts_free(blocks); }

unsigned tree_sitter_isl_external_scanner_serialize(void *payload, char *buffer) {
  Blocks *blocks = payload;
  unsigned size = blocks->count * sizeof(uint16_t);
  memcpy(buffer, blocks->columns, size);
  return size;
}

void tree_sitter_isl_external_scanner_deserialize(void *payload, const char *buffer, unsigned size) {
  Blocks *blocks = payload;
  blocks->count = size / sizeof(uint16_t);
  if (size) memcpy(blocks->columns, buffer, size);
}

// Looks past white space and comments. Gives the column there if it is on a later line, and otherwise -1.
static int next_column(TSLexer *lexer) {
  int column = -1;
  bool in_comment = false;
  while (!lexer->eof(lexer)) {
    int32_t next = lexer->lookahead;
    if (next == '\n') {
      column = 0;
      in_comment = false;
    } else if (next == '#') {
      in_comment = true;
    } else if (!in_comment && next != ' ' && next != '\t' && next != '\r') {
      break;
    } else if (column >= 0 && column < MOST_COLUMNS) {
      column++;
    }
    lexer->advance(lexer, false);
  }
  return column;
}

static bool open_block(Blocks *blocks, TSLexer *lexer, int symbol, unsigned column) {
  if (blocks->count == MOST_BLOCKS) return false;
  blocks->columns[blocks->count++] = column;
  lexer->result_symbol = symbol;
  return true;
}

bool tree_sitter_isl_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  Blocks *blocks = payload;
  if (valid[RECOVERING]) return false;
  lexer->mark_end(lexer);
  bool is_sign = lexer->lookahead >= '0' && lexer->lookahead <= '9';
  int column = next_column(lexer);
  bool at_end = lexer->eof(lexer), at_dash = lexer->lookahead == '-';
  unsigned top = blocks->count ? blocks->columns[blocks->count - 1] : 0;
  int outer = top & MOST_COLUMNS;

  if (valid[OPEN_ITEM] && !at_end && !is_sign) {
    // An item holds all that is right of its dash. `get_column` would read the line again for each.
    return open_block(blocks, lexer, OPEN_ITEM, outer < MOST_COLUMNS ? outer + 1 : outer);
  }
  if (valid[OPEN_VALUE] && !at_end && (column > outer || (column == outer && at_dash))) {
    return open_block(blocks, lexer, OPEN_VALUE, column == outer ? column | FLUSH : column);
  }
  bool has_left = column >= 0 && (column < outer || (column == outer && (top & FLUSH) && !at_dash));
  if (valid[CLOSE] && blocks->count && (at_end || has_left)) {
    blocks->count--;
    lexer->result_symbol = CLOSE;
    return true;
  }
  return false;
}
