// The statement "this program, on some input, exits 0 with this output". docs/machine.md has the
// argument for its soundness.
#ifndef SPILLWAY_ZKVM_AIR_MACHINE_AIR_H_
#define SPILLWAY_ZKVM_AIR_MACHINE_AIR_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "spillway/air.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"
#include "zkvm/air/log.h"
#include "zkvm/air/tables.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

struct TableShape {
  const char* name = "";
  std::vector<std::string> columns;
  std::vector<CellType> cell_types;
  size_t record_bytes = 0;
  uint32_t rows_per_record = 1;
  uint32_t cells_per_record = 0;  // main and auxiliary
};

using TableShapes = ByTable<TableShape>;

class MachineAir {
 public:
  explicit MachineAir(const Program& program);

  const Air& air() const { return air_; }
  const TableShapes& shapes() const { return shapes_; }

 private:
  Air air_;
  TableShapes shapes_;
};

// Traces that borrow `log`, and expand it on the device or the host.
Shard MakeTraces(const Log& log, const TableShapes& shapes);

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_MACHINE_AIR_H_
