#include "gpu/jit/nvrtc.h"

#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gpu/jit/program_source.h"
#include "util/status_macros.h"

namespace spillway::gpu {
namespace {

// The build toolkit's NVRTC: first on the loader's search path, then in its build-time directory.
constexpr std::array kLibraryPaths = {SPILLWAY_NVRTC_NAME,
                                      SPILLWAY_CUDA_LIBRARY_DIR "/" SPILLWAY_NVRTC_NAME};

void* OpenLibrary() {
  for (const char* const path : kLibraryPaths) {
    if (void* const library = dlopen(path, RTLD_NOW | RTLD_LOCAL)) return library;
  }
  return nullptr;
}

// NOLINTBEGIN(readability-identifier-naming): these are NVRTC's names
struct Nvrtc {
  void* Find(const char* name) {
    void* const symbol = library == nullptr ? nullptr : dlsym(library, name);
    if (symbol == nullptr) complete = false;
    return symbol;
  }

  void* library = OpenLibrary();  // never closed
  bool complete = true;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared
#define SPILLWAY_IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(name)>(Find(#name))
  SPILLWAY_IMPORT(nvrtcCompileProgram);
  SPILLWAY_IMPORT(nvrtcCreateProgram);
  SPILLWAY_IMPORT(nvrtcDestroyProgram);
  SPILLWAY_IMPORT(nvrtcGetCUBIN);
  SPILLWAY_IMPORT(nvrtcGetCUBINSize);
  SPILLWAY_IMPORT(nvrtcGetErrorString);
  SPILLWAY_IMPORT(nvrtcGetNumSupportedArchs);
  SPILLWAY_IMPORT(nvrtcGetProgramLog);
  SPILLWAY_IMPORT(nvrtcGetProgramLogSize);
  SPILLWAY_IMPORT(nvrtcGetPTX);
  SPILLWAY_IMPORT(nvrtcGetPTXSize);
  SPILLWAY_IMPORT(nvrtcGetSupportedArchs);
  SPILLWAY_IMPORT(nvrtcVersion);
#undef SPILLWAY_IMPORT
};
// NOLINTEND(readability-identifier-naming)

// NVRTC loads its builtins library by name when it first compiles, which fails if their directory
// is not on the loader's search path. A library that is already loaded satisfies that name.
void PreloadBuiltins(const Nvrtc& api) {
  int major = 0;
  int minor = 0;
  Dl_info location = {};
  if (api.nvrtcVersion(&major, &minor) != NVRTC_SUCCESS ||
      dladdr(reinterpret_cast<void*>(api.nvrtcVersion), &location) == 0) {
    return;
  }
  std::filesystem::path path = location.dli_fname;
  path.replace_filename(absl::StrCat("libnvrtc-builtins.so.", major, ".", minor));
  dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);  // on failure, NVRTC searches and reports
}

// The newest architecture that NVRTC supports and that is not above `capability`.
int NearestArchitecture(const Nvrtc& api, int capability) {
  int count = 0;
  api.nvrtcGetNumSupportedArchs(&count);
  std::vector<int> known(count);
  api.nvrtcGetSupportedArchs(known.data());
  int nearest = 0;
  for (const int architecture : known) {
    if (architecture <= capability) nearest = std::max(nearest, architecture);
  }
  return nearest;
}

absl::StatusOr<std::string> RunCompiler(const Nvrtc& api, const std::string& source,
                                        const std::vector<const char*>& options,
                                        bool machine_code) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const SourceFile& header : GetKernelHeaders()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  const absl::Cleanup destroy = [&] { api.nvrtcDestroyProgram(&program); };
  const auto read = [&](auto get_size, auto get) {
    size_t size = 0;
    std::string bytes(get_size(program, &size) == NVRTC_SUCCESS ? size : 0, '\0');
    return !bytes.empty() && get(program, bytes.data()) == NVRTC_SUCCESS ? bytes : std::string();
  };

  nvrtcResult result =
      api.nvrtcCreateProgram(&program, source.c_str(), "program.cu", static_cast<int>(names.size()),
                             texts.data(), names.data());
  if (result == NVRTC_SUCCESS) {
    result = api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  }
  std::string image = machine_code ? read(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                                   : read(api.nvrtcGetPTXSize, api.nvrtcGetPTX);
  if (result == NVRTC_SUCCESS && !image.empty()) return image;
  const std::string log = read(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
  return absl::InternalError(
      absl::StrCat("NVRTC could not compile constraints: ", api.nvrtcGetErrorString(result), ": ",
                   log.substr(0, log.find_first_of('\n'))));
}

absl::StatusOr<std::string> GetKernel(const std::string& source, int capability,
                                      const DiskCache& cache, bool may_compile) {
  static const Nvrtc kApi = [] {
    const Nvrtc api;
    if (api.complete) PreloadBuiltins(api);
    return api;
  }();
  if (!kApi.complete) {
    return absl::InternalError(
        "compiling constraints needs " SPILLWAY_NVRTC_NAME
        "; install the CUDA Toolkit's NVRTC, or add its directory to LD_LIBRARY_PATH");
  }
  const int architecture = NearestArchitecture(kApi, capability);
  const bool machine_code = architecture == capability;
  const std::string target =
      absl::StrCat(machine_code ? "-arch=sm_" : "-arch=compute_", architecture);
  // --no-cache disables NVRTC's own cache, which DiskCache replaces.
  const std::vector options = {target.c_str(),    "-std=c++20", "-device-int128",
                               "-default-device", "-w",         "--no-cache"};

  int major = 0;
  int minor = 0;
  kApi.nvrtcVersion(&major, &minor);
  std::string key = absl::StrCat(major, ".", minor, absl::StrJoin(options, " "), source);
  for (const SourceFile& header : GetKernelHeaders()) key += header.text;

  if (std::optional<std::string> image = cache.Find(key)) return *std::move(image);
  if (!may_compile) return absl::NotFoundError("the kernel is not in the disk cache");
  ASSIGN_OR_RETURN(std::string image, RunCompiler(kApi, source, options, machine_code));
  cache.Store(key, image);
  return image;
}

}  // namespace

absl::StatusOr<std::string> CompileKernel(const std::string& source, int capability,
                                          const DiskCache& cache) {
  return GetKernel(source, capability, cache, /*may_compile=*/true);
}

absl::StatusOr<std::string> FindKernel(const std::string& source, int capability,
                                       const DiskCache& cache) {
  return GetKernel(source, capability, cache, /*may_compile=*/false);
}

}  // namespace spillway::gpu
