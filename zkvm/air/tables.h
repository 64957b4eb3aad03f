// The machine's tables that take a trace, in the order of a shard's traces.
#ifndef SPILLWAY_ZKVM_AIR_TABLES_H_
#define SPILLWAY_ZKVM_AIR_TABLES_H_

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/tables/accelerators.h"
#include "zkvm/air/tables/arithmetic.h"
#include "zkvm/air/tables/boundary.h"
#include "zkvm/air/tables/control.h"
#include "zkvm/air/tables/loads.h"
#include "zkvm/air/tables/products.h"
#include "zkvm/air/tables/shifts.h"
#include "zkvm/air/tables/streams.h"

namespace spillway::machine {

// Defined and filled by zkvm/air/keccak/.
struct PermutationTable {
  static constexpr const char* kName = "keccak-f";
  using Record = keccak_air::TaggedState;
};

using Tables =
    std::tuple<PermutationTable, ConstantTable, JumpRegisterTable, BranchEqualTable,
               BranchLessTable<false>, BranchLessTable<true>, MoveTable, AddOffsetTable, AddTable,
               AddHalfTable, SetLessTable<false>, SetLessTable<true>, BitwiseTable, MaskTable,
               ShiftConstantTable, ShiftTable, MultiplyTable, DivideTable, LoadWordTable,
               StoreWordTable, LoadHalfTable, StoreHalfTable, LoadByteTable, StoreByteTable,
               LoadAnyTable, StoreAnyTable, ExitTable, StreamTable, KeccakTable,
               MultiplyAddTable<4>, MultiplyAddTable<6>, CurveTable<4>, CurveTable<6>, InputTable,
               OutputTable, RefreshTable, ZeroTable, RegisterTable, ImageTable>;

inline constexpr size_t kTableCount = std::tuple_size_v<Tables>;

// Calls visit(table, index) for each.
template <size_t kFrom = 0, class Visit>
void ForEachTable(const Visit& visit) {
  visit(std::tuple_element_t<kFrom, Tables>(), kFrom);
  if constexpr (kFrom + 1 < kTableCount) ForEachTable<kFrom + 1>(visit);
}

template <class Table, size_t kFrom = 0>
constexpr size_t FindTableIndex() {
  if constexpr (std::is_same_v<Table, std::tuple_element_t<kFrom, Tables>>) {
    return kFrom;
  } else {
    return FindTableIndex<Table, kFrom + 1>();
  }
}

template <class Table>
inline constexpr size_t kIndexOf = FindTableIndex<Table>();

template <class T>
using ByTable = std::array<T, kTableCount>;

// These tables have one row for each instruction, and their records open with its Step.
constexpr bool IsInstructionTable(size_t index) {
  return index >= kIndexOf<ConstantTable> && index < kIndexOf<InputTable>;
}

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_TABLES_H_
