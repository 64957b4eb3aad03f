#include "ethereum/rpc/json_rpc.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "ethereum/rpc/text.h"

namespace spillway::ethereum {
namespace {

constexpr size_t kMaxJsonDepth = 16;

// Turns the parser's callbacks into JsonEvents.
class EventEmitter final : public nlohmann::json::json_sax_t {
 public:
  EventEmitter(std::string_view json, JsonVisitor visit) : json_(json), visit_(std::move(visit)) {}

  absl::Status Parse() {
    // A syntax error makes the parser copy all input since the last string, at 8 bytes for each
    // control character. Spaces take 1.
    const auto input = json_ | std::views::transform([](char byte) {
                         return byte == '\n' || byte == '\r' || byte == '\t' ? ' ' : byte;
                       });
    nlohmann::json::sax_parse(input.begin(), input.end(), this);
    return status_;
  }

  bool null() override { return Emit(JsonType::kNull); }
  bool boolean(bool /*value*/) override { return Emit(JsonType::kBoolean); }
  bool number_integer(int64_t value) override {
    return Emit(JsonType::kNumber, std::to_string(value));
  }
  bool number_unsigned(uint64_t value) override {
    return Emit(JsonType::kNumber, std::to_string(value));
  }
  bool number_float(double /*value*/, const std::string& text) override {
    return Emit(JsonType::kNumber, text);
  }
  bool string(std::string& value) override { return Emit(JsonType::kString, value); }
  bool binary(binary_t& /*value*/) override { return true; }  // JSON text has none
  bool start_object(size_t /*size*/) override { return OpenContainer(JsonType::kObject); }
  bool start_array(size_t /*size*/) override { return OpenContainer(JsonType::kArray); }
  bool end_object() override { return CloseContainer(); }
  bool end_array() override { return CloseContainer(); }
  bool key(std::string& name) override {
    path_.back().key.swap(name);
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view consumed = json_.substr(0, position == 0 ? 0 : position - 1);
    const std::string_view message = error.what();
    const size_t cause_offset = message.find("syntax error");
    status_ = MakeParseError(
        "not valid UTF-8 JSON at line ", std::ranges::count(consumed, '\n') + 1, ", column ",
        consumed.size() - (consumed.rfind('\n') + 1) + 1, ": ",
        MakeExcerpt(message.substr(cause_offset == std::string_view::npos ? 0 : cause_offset)));
    return false;
  }

 private:
  bool Emit(JsonType type, std::string_view text = {}) {
    status_ = visit_({path_, type, text});
    if (type != JsonType::kObject && type != JsonType::kArray && !path_.empty())
      ++path_.back().index;
    return status_.ok();
  }

  bool OpenContainer(JsonType type) {
    if (!Emit(type)) return false;
    path_.emplace_back();
    if (path_.size() > kMaxJsonDepth + 1) {
      status_ = MakeParseError("nested more than ", kMaxJsonDepth, " levels deep");
    }
    return status_.ok();
  }

  bool CloseContainer() {
    path_.pop_back();
    return Emit(JsonType::kEnd);
  }

  std::string_view json_;
  JsonVisitor visit_;
  std::vector<JsonPathElement> path_;
  absl::Status status_;
};

// Forwards the events of the result, and records what else the replies say.
class ResultFilter {
 public:
  ResultFilter(JsonType result_type, const char* description, const JsonVisitor& visit)
      : result_type_(result_type), description_(description), visit_(visit) {}

  absl::Status HandleEvent(JsonEvent event) {
    if (event.path.empty() && event.type != JsonType::kEnd) root_type_ = event.type;
    if (is_batch() && !event.path.empty()) event.path = event.path.subspan(1);
    const std::string_view member = event.path.empty() ? std::string_view() : event.path[0].key;
    if (member != "result" && member != "error") {
      return root_type_ == result_type_ ? visit_(event) : absl::OkStatus();
    }
    event.path = event.path.subspan(1);
    if (member == "result") return HandleResultEvent(event);
    RecordError(event);
    return absl::OkStatus();
  }

  absl::Status Finish() const {
    if (is_batch() && has_result_) return absl::OkStatus();
    if (error_) return MakeParseError("the node replied with an error: ", *error_);
    if (has_result_) return absl::OkStatus();
    const JsonType actual_type = last_result_type_.value_or(root_type_);
    if (actual_type == result_type_) return absl::OkStatus();
    return MakeParseError(
        "expected ", description_, ", found ", GetTypeName(actual_type),
        last_result_type_ == JsonType::kNull
            ? ": the reply has \"result\": null, so the node lacks this block or its state"
            : "");
  }

 private:
  bool is_batch() const { return root_type_ == JsonType::kArray; }

  absl::Status HandleResultEvent(const JsonEvent& event) {
    if (event.path.empty() && event.type != JsonType::kEnd) {
      last_result_type_ = event.type;
      if (event.type == result_type_ && std::exchange(has_result_, true)) {
        return MakeParseError("more than one result is ", description_,
                              "; save one reply of the batch for each block");
      }
    }
    return last_result_type_ == result_type_ ? visit_(event) : absl::OkStatus();
  }

  // The error's "message" if it has one, or else its "code" or the error itself.
  void RecordError(const JsonEvent& event) {
    if (event.type == JsonType::kNull || event.type == JsonType::kEnd) return;
    if (event.path.empty()) {
      error_ = event.text.empty() ? std::string(kNoMessage) : MakeExcerpt(event.text);
    } else if (event.path.size() == 1 && event.path[0].key == "message") {
      error_ = MakeExcerpt(event.text);
    } else if (event.path.size() == 1 && event.path[0].key == "code" && error_ == kNoMessage) {
      error_ = "code " + MakeExcerpt(event.text);
    }
  }

  static constexpr std::string_view kNoMessage = "(no message)";

  JsonType result_type_;
  const char* description_;
  const JsonVisitor& visit_;
  JsonType root_type_ = JsonType::kNull;
  std::optional<JsonType> last_result_type_;
  bool has_result_ = false;  // of result_type_
  std::optional<std::string> error_;
};

}  // namespace

const char* GetTypeName(JsonType type) {
  constexpr const char* kNames[] = {"null",  "boolean", "number", "string",
                                    "array", "object",  "end"};
  return kNames[std::to_underlying(type)];
}

absl::Status VisitRpcResult(std::string_view json, JsonType result_type, const char* description,
                            const JsonVisitor& visit) {
  ResultFilter filter(result_type, description, visit);
  const absl::Status status =
      EventEmitter(json, [&](const JsonEvent& event) { return filter.HandleEvent(event); }).Parse();
  return status.ok() ? filter.Finish() : status;
}

}  // namespace spillway::ethereum
