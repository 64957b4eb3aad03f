#ifndef SPILLWAY_UTIL_EXCEPTIONS_H_
#define SPILLWAY_UTIL_EXCEPTIONS_H_

#include <exception>
#include <new>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace spillway {

// Calls a function that returns a Status or a StatusOr, and turns an exception into its error. The
// library throws none itself, but allocations and users' callbacks may.
template <class Function>
auto CatchExceptions(const Function& function) -> decltype(function()) {
  try {
    return function();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the host is out of memory");
  } catch (const absl::BadStatusOrAccess& exception) {
    return exception.status();
  } catch (const std::exception& exception) {
    return absl::InternalError(exception.what());
  } catch (...) {
    return absl::InternalError("a callback threw an exception");
  }
}

}  // namespace spillway

#endif  // SPILLWAY_UTIL_EXCEPTIONS_H_
