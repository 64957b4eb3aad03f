#include "zkvm/air/program_columns.h"

#include "zkvm/air/tables/row.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// No table has the opcode of an illegal instruction, which is also that of the padding.
std::vector<Expr> AddCodeColumns(Table& table, std::span<const Program::Code> code) {
  const PreprocessedColumnAdder add(table, code.size());
  return {add("pc", [&](size_t i) { return code[i].pc; }),
          add("opcode", [&](size_t i) { return code[i].instruction.opcode; }),
          add("rd", [&](size_t i) { return code[i].instruction.rd; }),
          add("rs1", [&](size_t i) { return code[i].instruction.rs1; }),
          add("rs2", [&](size_t i) { return code[i].instruction.rs2; }),
          add("literal", [&](size_t i) { return code[i].instruction.literal; }),
          add("immediate low", [&](size_t i) { return code[i].instruction.immediate & kHalfOnes; }),
          add("immediate high", [&](size_t i) { return code[i].instruction.immediate >> 32; })};
}

RegisterColumns AddRegisterColumns(Table& table, const Program& program) {
  const PreprocessedColumnAdder add(table, kRegisters);
  std::vector<Program::Lines> regions = program.free_regions;
  regions.resize(kRegisters);
  return {add("index", [](size_t i) { return i; }),
          add("initial", [](size_t i) { return i == kSp ? kInitialStack : 0; }),
          add("starts", [](size_t i) { return i == 0; }),
          add("opens", [&](size_t i) { return regions[i].end != 0; }),
          add("begin", [&](size_t i) { return regions[i].begin; }),
          add("end", [&](size_t i) { return regions[i].end; })};
}

ImageColumns AddImageColumns(Table& table, std::span<const Program::ImageWord> image) {
  const PreprocessedColumnAdder add(table, image.size());
  return {add("present", [](size_t) { return 1; }),
          add("address", [&](size_t i) { return image[i].address; }),
          add("low", [&](size_t i) { return image[i].value & kHalfOnes; }),
          add("high", [&](size_t i) { return image[i].value >> 32; }),
          add("read-only", [&](size_t i) { return image[i].read_only; })};
}

}  // namespace spillway::machine
