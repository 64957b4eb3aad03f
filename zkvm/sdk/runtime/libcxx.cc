// The symbols that libc++'s headers need from its compiled library, for strings, sorting, hash
// tables and shared pointers.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "zkvm_io.h"

#ifdef _LIBCPP_VERSION
_LIBCPP_BEGIN_NAMESPACE_STD

template class basic_string<char>;
template string operator+ <char, char_traits<char>, allocator<char>>(const char*, const string&);

void __libcpp_verbose_abort(const char* format, ...) noexcept {
  write_log(format, strlen(format));
  abort();
}

size_t __hash_memory(_LIBCPP_NOESCAPE const void* bytes, size_t size) noexcept {
  return __murmur2_or_cityhash<size_t>()(bytes, size);
}

size_t __next_prime(size_t n) {
  for (n |= 1;; n += 2) {
    size_t factor = 3;
    while (factor * factor <= n && n % factor != 0) factor += 2;
    if (factor * factor > n) return n;
  }
}

// With a comparison of its own, sort is all in the header.
template <class Compare, class Iterator>
void __sort(Iterator first, Iterator last, Compare) {
  sort(first, last, [](auto a, auto b) { return a < b; });
}

#define SPILLWAY_SORT(Type) template void __sort<__less<Type>&, Type*>(Type*, Type*, __less<Type>&)
SPILLWAY_SORT(char);
SPILLWAY_SORT(signed char);
SPILLWAY_SORT(unsigned char);
SPILLWAY_SORT(short);
SPILLWAY_SORT(unsigned short);
SPILLWAY_SORT(int);
SPILLWAY_SORT(unsigned);
SPILLWAY_SORT(long);
SPILLWAY_SORT(unsigned long);
SPILLWAY_SORT(long long);
SPILLWAY_SORT(unsigned long long);
SPILLWAY_SORT(float);
SPILLWAY_SORT(double);

string to_string(unsigned long long value) {
  char digits[20];
  char* first = end(digits);
  do {
    *--first = '0' + value % 10;
  } while ((value /= 10) != 0);
  return {first, end(digits)};
}
string to_string(long long value) {
  return value < 0 ? "-" + to_string(0ULL - value) : to_string(0ULL + value);
}
string to_string(unsigned long value) { return to_string(0ULL + value); }
string to_string(long value) { return to_string(0LL + value); }
string to_string(unsigned value) { return to_string(0ULL + value); }
string to_string(int value) { return to_string(0LL + value); }

// Both counts are one less than the number of owners.
__shared_count::~__shared_count() = default;
__shared_weak_count::~__shared_weak_count() = default;
const void* __shared_weak_count::__get_deleter(const type_info&) const noexcept { return nullptr; }
void __shared_weak_count::__release_weak() noexcept {
  if (__shared_weak_owners_-- == 0) __on_zero_shared_weak();
}
__shared_weak_count* __shared_weak_count::lock() noexcept {
  if (__shared_owners_ == -1) return nullptr;
  ++__shared_owners_;
  return this;
}

_LIBCPP_END_NAMESPACE_STD
#endif
