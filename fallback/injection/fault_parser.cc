#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "spillway/fault.h"

namespace spillway {

std::string_view Name(FaultKind kind) {
  constexpr std::array<std::string_view, kFaultKinds.size()> kNames = {"oom", "error", "lost",
                                                                       "stall", "corrupt"};
  return kNames[std::to_underlying(kind)];
}

absl::StatusOr<Fault> ParseFault(std::string_view text) {
  const std::string whole(text);
  const auto refuse = [&](const std::string& problem) {
    return absl::InvalidArgumentError(absl::StrCat(
        "fault \"", whole, "\": ", problem, "; the form is KIND@SITE[#K][:midway][:sticky]"));
  };
  using Parts = std::pair<std::string, std::string>;
  const std::vector<std::string> words = absl::StrSplit(whole, ':');
  const Parts at = absl::StrSplit(words.front(), absl::MaxSplits('@', 1));
  const Parts hash = absl::StrSplit(at.second, absl::MaxSplits('#', 1));

  const auto* const kind =
      std::ranges::find(kFaultKinds, at.first, [](FaultKind each) { return Name(each); });
  if (kind == kFaultKinds.end()) return refuse("KIND must be oom, error, lost, stall or corrupt");
  Fault fault = {*kind};
  if (hash.first != at.second && (!absl::SimpleAtoi(hash.second, &fault.nth) || fault.nth == 0)) {
    return refuse("K must be a number from 1");
  }
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i] != "midway" && words[i] != "sticky")
      return refuse(absl::StrCat("\"", words[i], "\" is unknown"));
    (words[i] == "midway" ? fault.midway : fault.sticky) = true;
  }
  std::string names;
  for (const Site site : kSites) {
    if (Name(site) == hash.first) fault.site = site;
    absl::StrAppend(&names, std::string(Name(site)), ", ");
  }
  if (fault.site.has_value() || hash.first == "alloc") return fault;
  return refuse(absl::StrCat("SITE must be ", names, "or alloc"));
}

std::string ToString(const Fault& fault) {
  return absl::StrCat(std::string(Name(fault.kind)), "@",
                      std::string(fault.site ? Name(*fault.site) : "alloc"),
                      fault.nth == 1 ? "" : absl::StrCat("#", fault.nth),
                      fault.midway ? ":midway" : "", fault.sticky ? ":sticky" : "");
}

}  // namespace spillway
