#include "spillway/air.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "stark/air/builder.h"
#include "stark/air/layout.h"
#include "stark/air/spec.h"
#include "stark/air/validate.h"
#include "util/exceptions.h"
#include "util/status_macros.h"

namespace spillway {

Expr Expr::Next() const { return AirBuilder::Next(*this); }
Expr operator+(const Expr& a, const Expr& b) { return AirBuilder::Apply(NodeKind::kAdd, a, b); }
Expr operator-(const Expr& a, const Expr& b) {
  return AirBuilder::Apply(NodeKind::kSubtract, a, b);
}
Expr operator*(const Expr& a, const Expr& b) {
  return AirBuilder::Apply(NodeKind::kMultiply, a, b);
}

Expr Table::Column(std::string_view name) { return builder_->AddMain(id_, name); }

std::vector<Expr> Table::Columns(std::string_view name, int count) {
  if (count < 0) {
    builder_->Refuse(id_, absl::StrCat("column count is ", count, ", expected at least 0"));
    return {};
  }
  std::vector<Expr> columns(count);
  for (int i = 0; i < count; ++i) columns[i] = Column(absl::StrCat(std::string(name), "[", i, "]"));
  return columns;
}

Expr Table::Preprocessed(std::string_view name, std::vector<uint64_t> values) {
  return builder_->AddPreprocessed(id_, name, std::move(values));
}

Expr Table::Periodic(std::string_view name, std::vector<uint64_t> values) {
  return builder_->AddPeriodic(id_, name, std::move(values));
}

void Table::OnEveryRow(std::string_view name, const std::vector<Expr>& zeros) {
  builder_->Constrain(id_, name, Rows::kEvery, zeros);
}

void Table::OnTransition(std::string_view name, const std::vector<Expr>& zeros) {
  builder_->Constrain(id_, name, Rows::kTransition, zeros);
}

void Table::OnFirstRow(std::string_view name, const std::vector<Expr>& zeros) {
  builder_->Constrain(id_, name, Rows::kFirst, zeros);
}

void Table::OnLastRow(std::string_view name, const std::vector<Expr>& zeros) {
  builder_->Constrain(id_, name, Rows::kLast, zeros);
}

void Table::Send(Bus bus, const std::vector<Expr>& tuple, const Multiplicity& times) {
  builder_->Interact(id_, bus, tuple, times, /*sends=*/true);
}

void Table::Receive(Bus bus, const std::vector<Expr>& tuple, const Multiplicity& times) {
  builder_->Interact(id_, bus, tuple, times, /*sends=*/false);
}

void Table::AnswerLookups(Bus bus, const std::vector<Expr>& columns) {
  builder_->AnswerLookups(id_, bus, columns);
}

void Table::SetHeight(uint64_t rows) { builder_->SetHeight(id_, rows); }

void Table::AllowSplitting(uint32_t rows_together) { builder_->AllowSplitting(id_, rows_together); }

Air::Air() : builder_(std::make_unique<AirBuilder>()) {}
Air::Air(Air&&) noexcept = default;
Air& Air::operator=(Air&&) noexcept = default;
Air::~Air() = default;

Table& Air::AddTable(std::string_view name) {
  return tables_.emplace_back(Table(builder_.get(), builder_->AddTable(name)));
}

Bus Air::AddBus(std::string_view name, int width) { return builder_->AddBus(name, width); }

absl::StatusOr<std::vector<uint32_t>> Air::GetCommittedWidths() const {
  return CatchExceptions([&]() -> absl::StatusOr<std::vector<uint32_t>> {
    ASSIGN_OR_RETURN(const BuiltAir air, builder_->Build());
    RETURN_IF_ERROR(Validate(air.spec));
    std::vector<uint32_t> widths;
    for (const TableSpec& table : air.spec.tables) {
      ASSIGN_OR_RETURN(const TableLayout layout, ComputeLayout(air.spec, table));
      widths.push_back(layout.main.size() + layout.aux.size());
    }
    return widths;
  });
}

Expr Air::Public(std::string_view name) { return builder_->Public(name); }

}  // namespace spillway
