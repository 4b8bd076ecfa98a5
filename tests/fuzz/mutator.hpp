#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace slosh {

/// Damages files at random, the same way for the same seed.
class Mutator {
 public:
  explicit Mutator(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t end) { return end > 0 ? random_() % end : 0; }
  template <class List>
  auto one_of(const List& list) {
    return *std::next(std::begin(list), below(std::size(list)));
  }

  /// Most changes keep the text's grammar, so that they reach what lies behind the parser.
  std::string text(std::string text, const std::vector<std::string>& donors) {
    for (std::size_t changes = 1 + below(3); changes > 0; --changes) {
      const std::size_t kind = below(10);
      if (kind < 6) change_number(text);
      if (kind == 6) text.replace(line_start(text), 0, line_of(one_of(donors)));
      if (kind == 7) drop_line(text);
      if (kind == 8) text.insert(below(text.size()), one_of(marks));
      if (kind == 9) text = bytes(text);
    }
    return text;
  }

  std::string bytes(std::string bytes) {
    if (bytes.empty()) return bytes;
    const std::size_t at = below(bytes.size());
    const std::size_t length = std::min(1 + below(1 << below(8)), bytes.size() - at);
    const std::size_t kind = below(10);
    if (kind < 4) bytes[at] = static_cast<char>(bytes[at] ^ (1 << below(8)));
    if (kind == 4 || kind == 5) bytes.replace(at, length, length, kind == 4 ? '\0' : '\xff');
    if (kind == 6) bytes.replace(at, length, bytes.substr(below(bytes.size() - length), length));
    if (kind == 7) bytes.insert(at, bytes.substr(at, length));
    if (kind == 8) bytes.erase(at, length);
    if (kind == 9) bytes.resize(at);
    return bytes;
  }

 private:
  static constexpr std::array numbers{"0",
                                      "-0.0",
                                      "1",
                                      "-1",
                                      "0.5",
                                      "2",
                                      "1e-3",
                                      "1e3",
                                      "1e-9",
                                      "1e9",
                                      "-1e9",
                                      "1e-30",
                                      "1e30",
                                      "-1e30",
                                      "1e-300",
                                      "1e300",
                                      "1e100",
                                      "-1e100",
                                      "5e-324",
                                      "nan",
                                      "inf",
                                      "2147483648",
                                      "9223372036854775807",
                                      "-9223372036854775808"};
  static constexpr std::array marks{"\"", "'", "\"\"\"", "\\",     "[",      "]",        "[[",  "{",  "}",
                                    "=",  ".", ",",      ";",      "\t",     " ",        "#",   "\r", "\n",
                                    "-",  "e", "(",      "\ufeff", "\u00a0", "\xff\xfe", "\xc3"};

  void change_number(std::string& text) {
    std::vector<std::size_t> starts;
    for (std::size_t at = 1; at < text.size(); ++at) {
      if (text[at] >= '0' && text[at] <= '9' &&
          std::string_view(" \t\n[,;-").find(text[at - 1]) != std::string::npos)
        starts.push_back(text[at - 1] == '-' ? at - 1 : at);
    }
    if (starts.empty()) return;
    const std::size_t start = one_of(starts);
    text.replace(start, text.find_first_not_of("0123456789.e-", start) - start, one_of(numbers));
  }

  std::size_t line_start(const std::string& text) { return text.rfind('\n', below(text.size())) + 1; }

  std::string line_of(const std::string& text) {
    const std::size_t start = line_start(text);
    return text.substr(start, text.find('\n', start) - start) + '\n';
  }

  void drop_line(std::string& text) {
    const std::size_t start = line_start(text);
    text.erase(start, text.find('\n', start) - start);
  }

  std::mt19937_64 random_;
};

}  // namespace slosh
