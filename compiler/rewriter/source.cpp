#include "source.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "lexer.hpp"

namespace lockstep::detail::rewriter {

std::optional<Place> read_line_marker(std::string_view directive) {
  std::istringstream marker{std::string(directive.substr(1))};
  Place place;
  if (!(marker >> place.line >> std::quoted(place.file))) return std::nullopt;
  for (int flag = 0; marker >> flag;) place.in_system_header |= flag == 3;
  return place;
}

Source::Source(std::string_view text, Stage stage) : text_(text) {
  Lexed lexed = lex(text, stage);
  tokens_ = std::move(lexed.tokens);
  directives_ = std::move(lexed.directives);
}

bool Source::is_one_of(size_t index, std::initializer_list<std::string_view> texts) const {
  return std::find(texts.begin(), texts.end(), (*this)[index]) != texts.end();
}

bool Source::touches_next(size_t index) const {
  return index < size() && index + 1 < size() && tokens_[index].text.end() == tokens_[index + 1].text.begin();
}

std::string Source::spell(Range range) const {
  std::string text;
  for (size_t i = range.begin; i < range.end; ++i) {
    text += (*this)[i];
    if (i + 1 < range.end && !touches_next(i)) text += ' ';
  }
  return text;
}

std::string_view Source::text(Range range) const {
  if (range.begin >= range.end) return {};
  const std::string_view first = (*this)[range.begin], last = (*this)[range.end - 1];
  return {first.data(), static_cast<size_t>(last.data() - first.data()) + last.size()};
}

size_t Source::partner(size_t bracket) const {
  const bool forward = is_one_of(bracket, {"(", "[", "{"});
  int depth = 0;
  for (size_t i = bracket; i < size(); forward ? ++i : --i) {
    if (!is(i, TokenKind::punctuation)) continue;
    depth += is_one_of(i, {"(", "[", "{"}) - is_one_of(i, {")", "]", "}"});
    if (depth == 0) return i;
  }
  fail(bracket, "this '" + std::string((*this)[bracket]) + "' has no partner");
}

size_t Source::angle_partner(size_t bracket) const {
  const bool forward = (*this)[bracket] == "<";
  int depth = 0;
  for (size_t i = bracket; i < size() && (*this)[i] != ";"; forward ? ++i : --i) {
    if (is_one_of(i, {"(", "[", "{", ")", "]", "}"})) {
      if (is_one_of(i, {"(", "[", "{"}) != forward) break;
      i = partner(i);
    } else if ((*this)[i] == ">") {
      --depth;
    } else if ((*this)[i] == "<" && (*this)[i + 1] != "<" && !is(i - 1, TokenKind::literal) &&
               !is_one_of(i - 1, {"<", ")", "]"})) {  // Those are shifts and comparisons.
      ++depth;
    }
    if (depth == 0) return i;
  }
  fail(bracket, "cannot find the partner of this '" + std::string((*this)[bracket]) +
                    "'; put any comparison among the template arguments in parentheses");
}

Source::Edit& Source::edit(std::string_view piece) {
  return edits_.try_emplace(piece.data() - text_.data(), Edit{piece.size(), {}, std::string(piece), {}}).first->second;
}

void Source::insert_before(size_t index, std::string_view text) { edit(tokens_.at(index).text).before += text; }

void Source::insert_after(size_t index, std::string_view text) { edit(tokens_.at(index).text).after += text; }

void Source::replace(std::string_view piece, std::string_view text) { edit(piece).text = text; }

// Spaces keep the columns of the compiler's messages right.
void Source::erase(Range range) {
  for (size_t i = range.begin; i < range.end; ++i) replace(i, std::string((*this)[i].size(), ' '));
}

std::string Source::edited_text() const {
  std::string text;
  size_t copied = 0;
  for (const auto& [offset, edit] : edits_) {
    text.append(text_.substr(copied, offset - copied)).append(edit.before).append(edit.text).append(edit.after);
    copied = offset + edit.length;
  }
  return text.append(text_.substr(copied));
}

Place Source::place_of(const char* character) const {
  auto directive = std::partition_point(directives_.begin(), directives_.end(),
                                        [&](std::string_view text) { return text.data() < character; });
  while (directive != directives_.begin()) {
    if (std::optional<Place> place = read_line_marker(*--directive)) {
      place->line += std::count(directive->data(), character, '\n') - 1;
      return *place;
    }
  }
  Place place;
  place.line += std::count(text_.data(), character, '\n');
  return place;
}

size_t Source::column_of(const char* character) const {
  const std::string_view before = text_.substr(0, character - text_.data());
  return before.size() - (before.rfind('\n') + 1);
}

void Source::fail(size_t index, const std::string& message) const {
  const Place place = place_of(index < size() ? tokens_[index].text.data() : text_.data() + text_.size());
  throw SourceError(place.file + ":" + std::to_string(place.line) + ": error: " + message);
}

}  // namespace lockstep::detail::rewriter
