// Seeded inputs, and the naive arithmetic that results are compared with.
#ifndef SPILLWAY_TESTS_FIELD_TEST_VALUES_H_
#define SPILLWAY_TESTS_FIELD_TEST_VALUES_H_

#include <cstdint>
#include <cstring>
#include <ostream>
#include <random>
#include <vector>

#include "field/extension.h"
#include "lde/column.h"
#include "spillway/field.h"

namespace spillway {

inline void PrintTo(Fp value, std::ostream* out) { *out << value.value(); }
inline void PrintTo(const Fp3& value, std::ostream* out) {
  *out << value.c[0].value() << " + " << value.c[1].value() << " X + " << value.c[2].value()
       << " X^2";
}

namespace naive {

inline uint64_t Add(uint64_t a, uint64_t b) { return (__uint128_t{a} + b) % kModulus; }
inline uint64_t Subtract(uint64_t a, uint64_t b) { return Add(a, kModulus - b % kModulus); }
inline uint64_t Multiply(uint64_t a, uint64_t b) { return __uint128_t{a} * b % kModulus; }

inline Fp3 Multiply(const Fp3& a, const Fp3& b) {
  uint64_t c[5] = {};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) c[i + j] = Add(c[i + j], Multiply(a.c[i].value(), b.c[j].value()));
  }
  return {Fp(Add(c[0], Multiply(2, c[3]))), Fp(Add(c[1], Multiply(2, c[4]))), Fp(c[2])};
}

}  // namespace naive

// The words around each carry, borrow and limb boundary. Some exceed p.
inline std::vector<uint64_t> EdgeWords() {
  std::vector<uint64_t> words;
  for (const uint64_t centre :
       {uint64_t{0}, uint64_t{1} << 16, uint64_t{1} << 32, uint64_t{1} << 48, uint64_t{1} << 63,
        0 - (uint64_t{1} << 48), kModulus / 2, kModulus}) {
    for (uint64_t word = centre - 2; word != centre + 2; ++word) words.push_back(word);
  }
  return words;
}

// Random values, of which one in eight is an edge value.
class TestValues {
 public:
  uint64_t Below(uint64_t bound) { return engine_() % bound; }
  uint64_t Word() { return Below(8) == 0 ? edges_[Below(edges_.size())] : engine_(); }
  Fp Base() { return Fp(Word()); }
  Fp3 Extension() { return {Base(), Base(), Base()}; }
  Fp Generic() { return Fp(engine_()); }  // never an edge, so never zero or a root of unity

  std::vector<uint64_t> Canonical(uint64_t count) {
    std::vector<uint64_t> words(count);
    for (uint64_t& word : words) word = Base().value();
    return words;
  }

  // The column lives as long as this object. It has no padding, so a sanitizer detects overruns.
  Column Cells(CellType type, uint64_t rows) {
    std::vector<uint8_t>& bytes = columns_.emplace_back(rows * SizeOf(type));
    for (uint64_t row = 0; row < rows; ++row) {
      const uint64_t word = Base().value();
      std::memcpy(&bytes[row * SizeOf(type)], &word, SizeOf(type));
    }
    return {bytes.data(), type};
  }

  // Columns that cycle through the cell types.
  std::vector<Column> MixedColumns(uint64_t count, uint64_t rows) {
    std::vector<Column> columns(count);
    for (uint64_t c = 0; c < count; ++c) columns[c] = Cells(CellType(8 >> c % 4), rows);
    return columns;
  }

  // Canonical words, with an odd stride so that the code under test cannot rely on alignment.
  WordColumns Matrix(uint64_t columns, uint64_t rows) {
    return {matrices_.emplace_back(Canonical((columns - 1) * (rows | 1) + rows)).data(), rows | 1};
  }

 private:
  std::mt19937_64 engine_{1};
  std::vector<uint64_t> edges_ = EdgeWords();
  std::vector<std::vector<uint8_t>> columns_;
  std::vector<std::vector<uint64_t>> matrices_;
};

}  // namespace spillway

#endif  // SPILLWAY_TESTS_FIELD_TEST_VALUES_H_
