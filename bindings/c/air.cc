#include "spillway/c/air.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "bindings/c/boundary.h"
#include "bindings/c/handles.h"
#include "spillway/air.h"

struct spillway_air {
  spillway::Air air;
  std::vector<spillway::Table*> tables;
  std::vector<spillway::Expr> exprs;
  spillway_code code = SPILLWAY_OK;  // of the first failure, after which nothing is added
  spillway_error error;
};

namespace spillway::c {
namespace {

// Calls `step`, which adds something to the AIR, and returns the index of its result, if any.
template <class Step>
uint32_t ApplyBuilderCall(spillway_air* air, const Step& step) {
  size_t index = 0;
  if (air == nullptr || air->code != SPILLWAY_OK) return 0;
  air->code = TranslateExceptions(&air->error, [&] {
    if constexpr (std::is_void_v<decltype(step())>) {
      step();
    } else if constexpr (std::is_same_v<decltype(step()), Expr>) {
      index = air->exprs.size();
      air->exprs.push_back(step());
    } else {
      index = step();
    }
  });
  return static_cast<uint32_t>(index);
}

std::string_view ConvertName(const char* name) { return &RequireNonNull(name, "a name"); }

Table& GetTable(const spillway_air* air, spillway_table table) {
  if (table >= air->tables.size()) {
    ThrowInvalidArgument("table " + std::to_string(table) + " belongs to another AIR");
  }
  return *air->tables[table];
}

Expr GetExpr(const spillway_air* air, spillway_expr expr) {
  if (expr >= air->exprs.size()) {
    ThrowInvalidArgument("expression " + std::to_string(expr) + " belongs to another AIR");
  }
  return air->exprs[expr];
}

std::vector<Expr> GetExprs(const spillway_air* air, const spillway_expr* exprs, size_t count) {
  std::vector<Expr> result;
  for (const spillway_expr expr : MakeSpan(exprs, count, "a list of expressions")) {
    result.push_back(GetExpr(air, expr));
  }
  return result;
}

Multiplicity MakeMultiplicity(const spillway_air* air, spillway_expr times, uint32_t bound) {
  return bound == 0 ? GetExpr(air, times) : Multiplicity::AtMost(bound, GetExpr(air, times));
}

}  // namespace

const Air& GetAir(const spillway_air* air) {
  ThrowIfError(ToStatus(RequireNonNull(air, "air").code, air->error));
  return air->air;
}

extern "C" {

spillway_air* spillway_air_new() {
  spillway_air* air = nullptr;
  TranslateExceptions(nullptr, [&] { air = new spillway_air{}; });
  return air;
}

void spillway_air_free(spillway_air* air) { delete air; }

spillway_code spillway_air_load(const uint8_t* bytes, size_t size, spillway_air** air,
                                spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_air*& out = ResetOutput(air, "air");
    out = new spillway_air{ValueOrThrow(Air::Parse(MakeSpan(bytes, size, "bytes")))};
  });
}

spillway_code spillway_air_save(const spillway_air* air, spillway_bytes* bytes,
                                spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_bytes& out = ResetOutput(bytes, "bytes");
    out = MakeOwnedBytes(ValueOrThrow(GetAir(air).Serialize()));
  });
}

spillway_table spillway_add_table(spillway_air* air, const char* name) {
  return ApplyBuilderCall(air, [&] {
    air->tables.push_back(&air->air.AddTable(ConvertName(name)));
    return air->tables.size() - 1;
  });
}

spillway_bus spillway_add_bus(spillway_air* air, const char* name, int32_t width) {
  return ApplyBuilderCall(air, [&] { return air->air.AddBus(ConvertName(name), width).id; });
}

void spillway_set_height(spillway_air* air, spillway_table table, uint64_t rows) {
  ApplyBuilderCall(air, [&] { GetTable(air, table).SetHeight(rows); });
}

void spillway_allow_splitting(spillway_air* air, spillway_table table, uint32_t rows_together) {
  ApplyBuilderCall(air, [&] { GetTable(air, table).AllowSplitting(rows_together); });
}

spillway_expr spillway_constant(spillway_air* air, uint64_t value) {
  return ApplyBuilderCall(air, [&] { return Expr(value); });
}

spillway_expr spillway_public(spillway_air* air, const char* name) {
  return ApplyBuilderCall(air, [&] { return air->air.Public(ConvertName(name)); });
}

spillway_expr spillway_column(spillway_air* air, spillway_table table, const char* name) {
  return ApplyBuilderCall(air, [&] { return GetTable(air, table).Column(ConvertName(name)); });
}

spillway_expr spillway_preprocessed(spillway_air* air, spillway_table table, const char* name,
                                    const uint64_t* values, size_t count) {
  return ApplyBuilderCall(air, [&] {
    return GetTable(air, table).Preprocessed(ConvertName(name), CopyArray(values, count, "values"));
  });
}

spillway_expr spillway_periodic(spillway_air* air, spillway_table table, const char* name,
                                const uint64_t* values, size_t count) {
  return ApplyBuilderCall(air, [&] {
    return GetTable(air, table).Periodic(ConvertName(name), CopyArray(values, count, "values"));
  });
}

spillway_expr spillway_add(spillway_air* air, spillway_expr a, spillway_expr b) {
  return ApplyBuilderCall(air, [&] { return GetExpr(air, a) + GetExpr(air, b); });
}

spillway_expr spillway_sub(spillway_air* air, spillway_expr a, spillway_expr b) {
  return ApplyBuilderCall(air, [&] { return GetExpr(air, a) - GetExpr(air, b); });
}

spillway_expr spillway_mul(spillway_air* air, spillway_expr a, spillway_expr b) {
  return ApplyBuilderCall(air, [&] { return GetExpr(air, a) * GetExpr(air, b); });
}

spillway_expr spillway_next(spillway_air* air, spillway_expr a) {
  return ApplyBuilderCall(air, [&] { return GetExpr(air, a).Next(); });
}

void spillway_constrain(spillway_air* air, spillway_table table, uint32_t rows, const char* name,
                        const spillway_expr* zeros, size_t count) {
  ApplyBuilderCall(air, [&] {
    const auto constrain = ConvertEnum(
        rows, {&Table::OnEveryRow, &Table::OnTransition, &Table::OnFirstRow, &Table::OnLastRow},
        "rows");
    (GetTable(air, table).*constrain)(ConvertName(name), GetExprs(air, zeros, count));
  });
}

void spillway_send(spillway_air* air, spillway_table table, spillway_bus bus,
                   const spillway_expr* tuple, size_t width, spillway_expr times, uint32_t bound) {
  ApplyBuilderCall(air, [&] {
    GetTable(air, table)
        .Send({bus}, GetExprs(air, tuple, width), MakeMultiplicity(air, times, bound));
  });
}

void spillway_receive(spillway_air* air, spillway_table table, spillway_bus bus,
                      const spillway_expr* tuple, size_t width, spillway_expr times,
                      uint32_t bound) {
  ApplyBuilderCall(air, [&] {
    GetTable(air, table)
        .Receive({bus}, GetExprs(air, tuple, width), MakeMultiplicity(air, times, bound));
  });
}

void spillway_answer_lookups(spillway_air* air, spillway_table table, spillway_bus bus,
                             const spillway_expr* columns, size_t width) {
  ApplyBuilderCall(
      air, [&] { GetTable(air, table).AnswerLookups({bus}, GetExprs(air, columns, width)); });
}

}  // extern "C"
}  // namespace spillway::c
