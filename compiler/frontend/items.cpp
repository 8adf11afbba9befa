#include "items.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace lockstep::detail::frontend {
namespace {

using Kind = Item::Kind;

// Library headers hold parameters that cannot be read without knowing their types. Both versions misread those alike.
size_t skip_template_headers(const Source& source, size_t i) {
  try {
    while (source[i] == "template" && source[i + 1] == "<") i = source.angle_partner(i + 1) + 1;
  } catch (const rewriter::SourceError&) {
    return i;
  }
  return i;
}

bool begins_class(const Source& source, size_t i) {
  if (!source.is_one_of(i, {"class", "struct", "union"}) || source[i - 1] == "enum") return false;
  ++i;
  while (skip_attribute(source, i) != i) i = skip_attribute(source, i);
  if (source.is(i, TokenKind::identifier)) ++i;
  while (source[i] == "::") i += 2;
  return source.is_one_of(i, {"{", ":", "<", "final"});
}

bool opens_parameters(const Source& source, size_t i) {
  return source[i] == "(" && !source.is_one_of(i - 1, {"__attribute__", "__attribute", "alignas", "__launch_bounds__",
                                                       "decltype", "__typeof__", "requires", "explicit"});
}

// What has been seen of a declaration, outside all brackets.
struct Outline {
  std::optional<size_t> parameters, initialisers;
  std::optional<size_t> after_name;  // The first token that no name of a variable comes after.
  bool is_operator = false, has_value = false;

  void see(const Source& source, size_t i) {
    is_operator |= source[i] == "operator";
    has_value |= source[i] == "=" && !is_operator;
    if (!parameters && !has_value && opens_parameters(source, i)) parameters = i;
    if (!initialisers && parameters && source[i] == ":") initialisers = i;
    if (!after_name && source.is_one_of(i, {"=", "{", "[", ";"}) && skip_attribute(source, i) == i) after_name = i;
  }
};

void name_other(const Source& source, Item& item, const Outline& outline) {
  const size_t begin = item.tokens.begin, name = outline.after_name.value_or(begin) - 1;
  const bool is_plain = !source.is_one_of(begin, {"template", "friend", "enum", "class", "struct", "union"}) &&
                        (source[begin] != "using" || outline.has_value);
  if (source[begin] == "enum" && source[name + 1] == "{") {
    // An enumeration without a name goes by its first constant.
    item.key = spell_plainly(source, {begin, name + 1}) + std::string(source[name + 2]);
  } else if (is_plain && !outline.parameters && outline.after_name > begin && source.is(name, TokenKind::identifier) &&
             source[name - 1] != "::") {
    item.name = name;
    item.key = source[name];
  } else {
    item.key = spell_plainly(source, {begin, outline.has_value ? name + 1 : item.tokens.end});
  }
}

// Two versions of a function may name their parameters differently.
std::string spell_signature(const Source& source, Range head, size_t open) {
  const size_t close = source.partner(open);
  std::string text = spell_plainly(source, {head.begin, open + 1});
  try {
    for (const Range parameter : split_parameters(source, open, close)) {
      const Range name = read_declarator(source, skip_specifiers(source, parameter.begin)).name;
      const size_t end = find_token(source, parameter, "=").value_or(parameter.end);
      text += spell_plainly(source, {parameter.begin, name.begin}) + spell_plainly(source, {name.end, end}) + ",";
    }
  } catch (const rewriter::SourceError&) {
    return spell_plainly(source, head);
  }
  return text + spell_plainly(source, {close, head.end});
}

void name_scope(const Source& source, Item& item, const Outline& outline) {
  const size_t begin = item.tokens.begin;
  item.head_end = item.body;
  if (item.kind == Kind::function) {
    item.head_end = outline.initialisers.value_or(item.body);
    const size_t open = outline.parameters.value_or(begin);
    item.key = spell_signature(source, {begin, item.head_end}, open) + "{";
    if (!outline.is_operator && source.is(open - 1, TokenKind::identifier)) item.name = open - 1;
    return;
  }
  if (item.kind == Kind::class_type) {
    item.head_end = find_token(source, {begin, item.body}, ":").value_or(item.body);
    const size_t name = item.head_end - 1;
    if (source.is_one_of(name - 1, {"class", "struct", "union"})) item.name = name;
  }
  item.key = spell_plainly(source, {begin, item.head_end}) + "{";
  // Many headers open one namespace.
  if (item.kind == Kind::name_space) item.key += source.place_of(item.text.data()).file;
}

Item read_item(const Source& source, size_t begin, size_t limit) {
  Item item;
  Outline outline;
  size_t i = skip_template_headers(source, begin);
  if (source.is_one_of(i, {"public", "protected", "private"})) limit = i + 2;
  if (source[i + (source[i] == "inline")] == "namespace" || (source[i] == "extern" && source[i + 2] == "{")) {
    item.kind = Kind::name_space;
  }
  for (bool ended = false; i < limit && !ended; i = source.skip(i)) {
    outline.see(source, i);
    if (item.body == 0 && !outline.parameters && !outline.has_value && begins_class(source, i)) {
      item.kind = Kind::class_type;
    }
    ended = source[i] == ";";
    if (source[i] != "{" || item.body != 0) continue;
    // Braces that a comma or a brace follows belong to a constructor's initialisers.
    if (item.kind == Kind::other && outline.parameters && !outline.has_value &&
        !source.is_one_of(source.skip(i), {",", "{"})) {
      item.kind = Kind::function;
    }
    if (item.kind != Kind::other) item.body = i;
    ended = item.kind == Kind::function || item.kind == Kind::name_space;
  }
  item.tokens = {begin, std::min(i, limit)};
  item.text = source.text(item.tokens);
  if (item.body == 0) {
    item.kind = Kind::other;
    name_other(source, item, outline);
  } else {
    name_scope(source, item, outline);
  }
  return item;
}

// Those after the token before `index`, and before that one.
void add_pragmas_before(const Source& source, size_t index, std::vector<Item>& items) {
  const std::vector<std::string_view>& all = source.directives();
  const auto first_after = [&](size_t token) {
    return std::partition_point(all.begin(), all.end(), [&](auto text) { return text.data() < source[token].data(); });
  };
  const auto end = index < source.size() ? first_after(index) : all.end();
  for (auto directive = index > 0 ? first_after(index - 1) : all.begin(); directive != end; ++directive) {
    if (directive->substr(0, 7) != "#pragma") continue;
    Item& item = items.emplace_back();
    item.kind = Kind::pragma;
    item.key = item.text = *directive;
  }
}

constexpr size_t none = -1;

struct Version {
  const Source& source;
  const std::vector<Item>& items;
  std::vector<size_t> partners = std::vector<size_t>(items.size(), none);
  std::vector<bool> taken = std::vector<bool>(items.size());

  std::string key(size_t index, bool with_place) const {
    if (!with_place) return items[index].key;
    const rewriter::Place place = source.place_of(items[index].text.data());
    return items[index].key + '\n' + place.file + '\n' + std::to_string(place.line);
  }
};

void pair_up(Version& first, Version& second, bool with_place) {
  std::unordered_map<std::string, std::deque<size_t>> waiting;
  for (size_t j = 0; j < second.items.size(); ++j) {
    if (second.partners[j] == none) waiting[second.key(j, with_place)].push_back(j);
  }
  for (size_t i = 0; i < first.items.size(); ++i) {
    // A pragma acts where it stands.
    if (first.partners[i] != none || (!with_place && first.items[i].kind == Kind::pragma)) continue;
    std::deque<size_t>& candidates = waiting[first.key(i, with_place)];
    if (candidates.empty()) continue;
    first.partners[i] = candidates.front();
    second.partners[candidates.front()] = i;
    candidates.pop_front();
  }
}

}  // namespace

std::vector<Item> read_items(const Source& source, Range range) {
  std::vector<Item> items;
  for (size_t i = range.begin;; i = items.back().tokens.end) {
    add_pragmas_before(source, i, items);
    if (i >= range.end) return items;
    items.push_back(read_item(source, i, range.end));
  }
}

std::string spell_plainly(const Source& source, Range range) {
  std::string text;
  for (size_t i = range.begin; i < range.end; i = std::max(i + 1, skip_attribute(source, i))) {
    if (skip_attribute(source, i) == i && !is_cuda_specifier(source, i) &&
        !source.is_one_of(i, {"inline", "__inline__", "__inline", "static", "constexpr", "__restrict__"})) {
      text.append(source[i]) += ' ';
    }
  }
  return text;
}

std::vector<Match> match_items(const Source& first_source, const std::vector<Item>& first, const Source& second_source,
                               const std::vector<Item>& second) {
  Version a{first_source, first}, b{second_source, second};
  pair_up(a, b, true);
  pair_up(a, b, false);

  std::vector<Match> matches;
  const auto take = [&](size_t i, size_t j) {
    matches.push_back({i != none ? &first[i] : nullptr, j != none ? &second[j] : nullptr});
    if (i != none) a.taken[i] = true;
    if (j != none) b.taken[j] = true;
  };
  for (size_t i = 0, j = 0;;) {
    while (i < first.size() && a.taken[i]) ++i;
    while (j < second.size() && b.taken[j]) ++j;
    if (i == first.size() && j == second.size()) return matches;
    // Where the orders differ, one version has included a header sooner. Its items have the more distant partners.
    const bool takes_first = i < first.size() && (a.partners[i] == none ||
                                                  (b.partners[j] != none && a.partners[i] - j >= b.partners[j] - i));
    takes_first ? take(i, a.partners[i]) : take(b.partners[j], j);
  }
}

}  // namespace lockstep::detail::frontend
