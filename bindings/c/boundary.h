// Converts errors, pointers and text between C and C++.
#ifndef SPILLWAY_BINDINGS_C_BOUNDARY_H_
#define SPILLWAY_BINDINGS_C_BOUNDARY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/c/verifier.h"

namespace spillway::c {

// Exceptions must be caught at this boundary anyway, so within it every error is thrown.
struct StatusError : std::runtime_error {
  StatusError(spillway_code error_code, const std::string& message)
      : std::runtime_error(message), code(error_code) {}

  spillway_code code;
};

[[noreturn]] inline void ThrowInvalidArgument(const std::string& message) {
  throw StatusError(SPILLWAY_INVALID_ARGUMENT, message);
}

inline void ThrowIfError(const absl::Status& status) {
  if (!status.ok()) throw StatusError(status.raw_code(), std::string(status.message()));
}

template <class T>
T ValueOrThrow(absl::StatusOr<T> result) {
  ThrowIfError(result.status());
  return *std::move(result);
}

template <size_t kSize>
void CopyText(std::string_view text, char (&out)[kSize]) {
  const std::string_view ellipsis = text.size() < kSize ? "" : "...";
  const size_t copied_size = text.copy(out, kSize - 1 - ellipsis.size());
  out[copied_size + ellipsis.copy(out + copied_size, ellipsis.size())] = '\0';
}

// Runs the body of an entry point. Reporting an error allocates nothing.
template <class Body>
spillway_code TranslateExceptions(spillway_error* error, const Body& body) noexcept {
  const auto finish = [error](spillway_code code, std::string_view message) {
    if (error != nullptr) CopyText(message, error->message);
    return code;
  };
  try {
    body();
    return finish(SPILLWAY_OK, "");
  } catch (const StatusError& failure) {
    return finish(failure.code, failure.what());
  } catch (const std::bad_alloc&) {
    return finish(SPILLWAY_RESOURCE_EXHAUSTED, "the host is out of memory");
  } catch (const std::exception& exception) {
    return finish(SPILLWAY_INTERNAL, exception.what());
  } catch (...) {
    return finish(SPILLWAY_INTERNAL, "a callback threw an exception");
  }
}

inline absl::Status ToStatus(spillway_code code, const spillway_error& error) {
  const std::string message(error.message, std::ranges::find(error.message, '\0'));
  return {static_cast<absl::StatusCode>(code),
          message.empty() ? "a callback returned an error with no message" : message};
}

// Runs code that the library calls, which expects a status rather than an exception.
template <class Body>
absl::Status CatchAsStatus(const Body& body) {
  spillway_error error;
  return ToStatus(TranslateExceptions(&error, body), error);
}

// Calls one of the caller's functions that may fail.
template <class Function, class... Arguments>
void InvokeCallback(Function function, Arguments... arguments) {
  spillway_error error = {};
  const spillway_code code = function(arguments..., &error);
  ThrowIfError(ToStatus(code, error));
}

template <class T>
T& RequireNonNull(T* pointer, const char* name) {
  if (pointer == nullptr) ThrowInvalidArgument(std::string(name) + " is null");
  return *pointer;
}

template <class T>
T GetOrDefault(const T* pointer) {
  return pointer != nullptr ? *pointer : T{};
}

// An output, cleared so that the caller may free it whatever happens.
template <class T>
T& ResetOutput(T* pointer, const char* name) {
  return RequireNonNull(pointer, name) = T{};
}

template <class T>
std::span<const T> MakeSpan(const T* data, size_t count, const char* name) {
  if (count == 0) return {};
  return {&RequireNonNull(data, name), count};
}

template <class T>
std::vector<T> CopyArray(const T* data, size_t count, const char* name) {
  const std::span<const T> array = MakeSpan(data, count, name);
  return {array.begin(), array.end()};
}

// Returns the C++ value of a C enumerator, which counts from 0.
template <class T, size_t kCount>
T ConvertEnum(uint32_t index, const T (&choices)[kCount], const char* name) {
  if (index >= kCount) {
    ThrowInvalidArgument(std::string(name) + " is " + std::to_string(index) + ", expected 0 to " +
                         std::to_string(kCount - 1));
  }
  return choices[index];
}

inline spillway_bytes MakeOwnedBytes(std::vector<uint8_t> bytes) {
  auto* const owner = new std::vector<uint8_t>(std::move(bytes));
  return {owner->data(), owner->size(), owner};
}

}  // namespace spillway::c

#endif  // SPILLWAY_BINDINGS_C_BOUNDARY_H_
