// The words and the punctuation of PTX.
#pragma once

#include <cctype>
#include <charconv>
#include <string_view>

#include "runtime.h"

namespace standin {

// Tokens is a place in a text. A copy reads on from the same place.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  std::string_view peek() const { return token_; }
  int line() const { return line_; }

  std::string_view take() {
    std::string_view token = token_;
    if (token.empty()) refuse("the text ends too soon");
    advance();
    return token;
  }

  bool accept(std::string_view token) {
    if (token != token_) return false;
    advance();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse("expected " + std::string(token) + " before " + std::string(token_));
  }

  bool at_number() const { return token_ == "-" || (!token_.empty() && isdigit(token_[0])); }

  // number returns an integer, or the encoding of a float.
  uint64_t number() {
    if (accept("-")) return -number();
    std::string_view digits = take();
    bool is_hex = digits.starts_with("0f") || digits.starts_with("0d") || digits.starts_with("0x");
    if (digits.ends_with('U')) digits.remove_suffix(1);
    uint64_t value = 0;
    auto [end, error] = std::from_chars(digits.begin() + 2 * is_hex, digits.end(), value, is_hex ? 16 : 10);
    if (end != digits.end() || error != std::errc()) refuse("cannot read the number " + std::string(digits));
    return value;
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw Fault{CUDA_ERROR_INVALID_PTX, "line " + std::to_string(line_) + ": " + cause}; }

 private:
  static bool is_in_word(char c) { return isalnum(c) || c == '.' || c == '_' || c == '%' || c == '$' || c == '"'; }

  void advance() {
    while (!rest_.empty() && (isspace(rest_[0]) || rest_.starts_with("//"))) {
      line_ += rest_[0] == '\n';
      rest_.remove_prefix(rest_[0] == '/' ? std::min(rest_.find('\n'), rest_.size()) : 1);
    }
    size_t length = 0;
    while (length < rest_.size() && is_in_word(rest_[length])) length++;
    token_ = rest_.substr(0, std::max<size_t>(length, 1));
    rest_.remove_prefix(token_.size());
  }

  std::string_view rest_, token_;
  int line_ = 1;
};

}  // namespace standin
