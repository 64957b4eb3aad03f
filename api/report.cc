#include "spillway/report.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

namespace spillway {

std::string_view Name(Site site) {
  constexpr std::array<std::string_view, kSites.size() + 1> kNames = {
      "r1.main", "r1.aux", "r2.composition", "r2.tree", "r3.barycentric",
      "r4.deep", "r4.fri", "r4.grind",       "r4.open", "self-check"};
  return kNames[std::to_underlying(site)];
}

std::string_view Name(Action action) {
  constexpr std::array<std::string_view, kActions.size()> kNames = {"retry", "evict", "spill",
                                                                    "host", "requeue"};
  return kNames[static_cast<size_t>(action)];
}

std::string Describe(const Recovery& recovery) {
  constexpr std::array kOutcomes = {"tried again", "dropped columns that can be recomputed",
                                    "moved columns to host memory and continued",
                                    "continued on the host", "waited for memory and tried again"};
  return std::string(Name(recovery.site)) + ": " + recovery.cause + "; " +
         kOutcomes[static_cast<size_t>(recovery.action)];
}

}  // namespace spillway
