#include <algorithm>
#include <span>
#include <string>

#include "absl/strings/str_format.h"
#include "spillway/zkvm.h"

namespace spillway::zkvm {

std::string Profile::Format(size_t max_function_count) const {
  uint64_t cells = 0;
  uint64_t cycles = 0;
  for (const Entry& table : tables) cells += table.cells;
  for (const Entry& function : functions) cycles += function.count;

  std::string text;
  const auto list = [&](std::span<const Entry> entries, const char* unit, const char* kind) {
    absl::StrAppendFormat(&text, "%12s %14s %6s %8s  %s\n", unit, "cells", "share", "each", kind);
    for (const Entry& entry : entries) {
      absl::StrAppendFormat(&text, "%12d %14d %5.1f%% %8.1f  %.120s\n", entry.count, entry.cells,
                            100.0 * entry.cells / cells, 1.0 * entry.cells / entry.count,
                            entry.name);
    }
    text += '\n';
  };
  list(std::span(functions).first(std::min(max_function_count, functions.size())), "cycles",
       "function");
  list(tables, "rows", "table");
  absl::StrAppendFormat(&text, "%12d %14d %5.1f%% %8.1f  in all\n", cycles, cells, 100.0,
                        1.0 * cells / cycles);
  return text;
}

}  // namespace spillway::zkvm
