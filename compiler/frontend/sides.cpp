#include "sides.hpp"

#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "items.hpp"

namespace lockstep::detail::frontend {
namespace {

using Kind = Item::Kind;
using rewriter::Stage;

std::string line_marker(const rewriter::Place& place, std::string_view nesting = "") {
  std::ostringstream marker;
  marker << "# " << place.line << ' ' << std::quoted(place.file) << nesting << (place.in_system_header ? " 3" : "");
  return marker.str();
}

// Markers that enter and leave headers must nest, which those of spliced pieces do not. So every header becomes one
// that the main file includes. Compilers need to know that much, to warn only of the main file's unused constants.
std::string with_nested_markers(std::string_view text) {
  Source source(text, Stage::preprocessed);
  std::optional<std::string> main_file;
  bool was_in_header = false;
  for (const std::string_view directive : source.directives()) {
    const auto place = rewriter::read_line_marker(directive);
    if (!place) continue;
    if (!main_file) main_file = place->file;
    const bool in_header = place->file != main_file;
    source.replace(directive, line_marker(*place, in_header == was_in_header ? "" : in_header ? " 1" : " 2"));
    was_in_header = in_header;
  }
  return source.edited_text();
}

bool has(const Source& source, Range range, std::string_view word) {
  return find_token(source, range, word).has_value();
}

Range braces(const Source& source, size_t open) { return {open, source.partner(open) + 1}; }

struct Spaces {
  bool host, device;
};

Spaces spaces_of(const Source& source, Range head) {
  const bool device = has(source, head, "__device__") || has(source, head, "__global__");
  return {!device || has(source, head, "__host__"), device};
}

// The same for a function and its overloads in one file, and for a class and its specialisations. Empty for others.
std::string family_of(const Source& source, const Item& item) {
  if (item.kind == Kind::other || item.kind == Kind::pragma) return "";
  const rewriter::Place place = source.place_of(item.text.data());
  if (place.in_system_header) return "";
  std::optional<size_t> name = item.name;
  if (item.kind == Kind::class_type && source[item.head_end - 1] == ">")
    name = source.angle_partner(item.head_end - 1) - 1;
  return name ? place.file + '\n' + std::string(source[*name]) : "";
}

// A lambda, or a function of a local class, that runs on the device.
struct Inner {
  Range body;
  bool runs_on_host;
};

std::vector<Inner> device_code_within(const Source& source, Range range) {
  std::vector<Inner> found;
  for (size_t i = range.begin; i < range.end; ++i) {
    if (source[i] != "__device__") continue;
    size_t open = i;
    while (open < range.end && !source.is_one_of(open, {"{", ";"})) open = source.skip(open);
    if (source[open] != "{") continue;
    found.push_back({braces(source, open), has(source, {i - 1, open}, "__host__")});
    i = found.back().body.end - 1;
  }
  return found;
}

class Merger {
 public:
  Merger(const Source& host, const Source& device) : host_(host), device_(device) {}

  // The first marker names the file.
  std::string merge() {
    if (!host_.directives().empty()) text_ = host_.directives().front();
    merge_scope({0, host_.size()}, {0, device_.size()}, false);
    return text_ + '\n';
  }

 private:
  void begin_at(const Source& source, const char* character) {
    text_ += '\n' + line_marker(source.place_of(character)) + '\n';
    text_.append(source.column_of(character), ' ');
  }

  // Names are known by their spelling alone, and the standard library uses most of those that programs do.
  bool is_standard(size_t i) const {
    size_t root = i;
    while (device_[root - 1] == "::" && root > 2) {
      root = device_[root - 2] == ">" ? device_.angle_partner(root - 2) - 1 : root - 2;
      if (device_[root] == "std") return true;
    }
    return device_.place_of(device_[i].data()).file.find("/c++/") != std::string::npos;
  }

  bool is_renamed(size_t i) const {
    return renamed_.count(device_[i]) != 0 && !device_.is_one_of(i - 1, {".", "->"}) && !is_standard(i);
  }

  void copy(const Source& source, Range range) {
    const std::string_view whole = source.text(range);
    if (whole.empty()) return;
    begin_at(source, whole.data());
    const char* copied = whole.data();
    for (size_t i = range.begin; i < range.end && &source == &device_; ++i) {
      if (!is_renamed(i)) continue;
      text_.append(copied, source[i].data()).append("__on_device_");
      copied = source[i].data();
    }
    text_.append(copied, whole.data() + whole.size());
  }

  void copy(const Source& source, const Item& item) {
    if (item.kind != Kind::pragma) return copy(source, item.tokens);
    begin_at(source, item.text.data());
    text_.append(item.text);
  }

  bool same(Range host, Range device) const {
    if (host.end - host.begin != device.end - device.begin) return false;
    for (size_t i = host.begin, j = device.begin; i < host.end; ++i, ++j) {
      if (host_[i] != device_[j] || is_renamed(j)) return false;
    }
    return true;
  }

  [[noreturn]] void refuse(size_t index, const std::string& what) const {
    host_.fail(index,
               what + " with __CUDA_ARCH__, which the omp backend cannot follow; test it inside a function's body");
  }

  void warn_of_leak(const Source& source, const Item& item) {
    text_ += '\n' + line_marker(source.place_of(item.text.data())) + '\n';
    text_ +=
        "#pragma GCC warning \"only one side of __CUDA_ARCH__ declares this overload or specialisation, but on the "
        "omp backend both use it\"";
  }

  void merge_scope(Range host_range, Range device_range, bool in_class) {
    const std::vector<Item> hosts = read_items(host_, host_range), devices = read_items(device_, device_range);
    std::multimap<std::string_view, const Item*> functions;  // The device's, which have not been given a second name.
    std::set<std::string> shared;
    for (const auto& [host, device] : match_items(host_, hosts, device_, devices)) {
      const bool is_named_function = device != nullptr && device->kind == Kind::function && device->name;
      if (host == nullptr || device == nullptr) {
        const Source& side = host != nullptr ? host_ : device_;
        const Item& item = host != nullptr ? *host : *device;
        if (shared.count(family_of(side, item)) != 0) warn_of_leak(side, item);
        copy(side, item);
        continue;
      }
      if (spaces_of(host_, {host->tokens.begin, host->head_end}).device || host->kind == Kind::class_type) {
        if (std::string family = family_of(host_, *host); !family.empty()) shared.insert(std::move(family));
      }
      if (same(host->tokens, device->tokens)) {
        copy(host_, *host);
      } else if (is_named_function && needs_second_name(*host, *device, in_class)) {
        give_function_second_name(*host, *device, functions);
        continue;
      } else if (host->kind == Kind::function) {
        merge_function(*host, *device, in_class);
      } else if (host->kind == Kind::other) {
        merge_other(*host, *device, in_class);
      } else {
        merge_namespace_or_class(*host, *device);
      }
      const size_t name = device->name.value_or(0);
      if (is_named_function && !is_renamed(name)) functions.emplace(device_[name], device);
    }
  }

  void merge_namespace_or_class(const Item& host, const Item& device) {
    if (!same({host.head_end, host.body}, {device.head_end, device.body})) {
      if (!device.name) refuse(host.head_end, "these bases change");
      return give_second_name(host, device, {*device.name});
    }
    const size_t close = host_.partner(host.body);
    copy(host_, {host.tokens.begin, host.body + 1});
    merge_scope({host.body + 1, close}, {device.body + 1, device_.partner(device.body)}, host.kind == Kind::class_type);
    copy(host_, {close, host.tokens.end});
  }

  // One side may not use its own.
  void copy_maybe_unused(const Source& source, const Item& item) {
    if (item.kind != Kind::class_type &&
        !source.is_one_of(item.tokens.begin, {"using", "template", "extern", "enum"})) {
      text_ += "\n__attribute__((unused))";
    }
    copy(source, item);
  }

  void give_second_name(const Item& host, const Item& device, const std::vector<size_t>& names) {
    copy_maybe_unused(host_, host);
    for (const size_t name : names) renamed_.insert(device_[name]);
    copy_maybe_unused(device_, device);
  }

  // Two bodies cannot share a signature that names its parameters in two ways, and a constant expression cannot ask
  // in_kernel(). A member that may be reached through an object keeps its one name.
  bool needs_second_name(const Item& host, const Item& device, bool in_class) const {
    const size_t name = device.name.value_or(0);
    const Range host_head{host.tokens.begin, host.head_end}, device_head{device.tokens.begin, device.head_end};
    if (device_[name - 1] == "::" || has(device_, device_head, "__global__")) return false;
    if (in_class && !has(host_, host_head, "static")) return false;
    if (is_renamed(name)) return true;
    if (!spaces_of(host_, host_head).host || same(braces(host_, host.body), braces(device_, device.body))) return false;
    return has(host_, host_head, "constexpr") ||
           (spaces_of(device_, device_head).device && !same_signature(host, device));
  }

  bool same_signature(const Item& host, const Item& device) const {
    return spell_plainly(host_, {host.tokens.begin, host.head_end}) ==
           spell_plainly(device_, {device.tokens.begin, device.head_end});
  }

  // The overloads before it need the second name too. The first name still serves calls that are not renamed.
  void give_function_second_name(const Item& host, const Item& device,
                                 std::multimap<std::string_view, const Item*>& functions) {
    const std::string_view name = device_[device.name.value_or(0)];
    renamed_.erase(name);
    if (host_[host.tokens.begin] != "template") text_ += "\n__attribute__((unused))";
    same_signature(host, device) ? merge_function(host, device, true) : copy(host_, host);
    renamed_.insert(name);
    const auto [first, end] = functions.equal_range(name);
    for (auto earlier = first; earlier != end; ++earlier) copy_maybe_unused(device_, *earlier->second);
    functions.erase(name);
    copy_maybe_unused(device_, device);
  }

  std::vector<size_t> names_of_enumeration(const Item& device) const {
    const size_t open = find_token(device_, device.tokens, "{").value_or(device.tokens.end);
    const size_t key = device.tokens.begin;
    const bool is_scoped = device_.is_one_of(key + 1, {"class", "struct"});
    std::vector<size_t> names;
    if (device_.is(key + 1 + is_scoped, TokenKind::identifier)) names.push_back(key + 1 + is_scoped);
    for (size_t i = open + 1; !is_scoped && i + 2 < device.tokens.end; i = device_.skip(i)) {
      if (device_.is_one_of(i - 1, {"{", ","})) names.push_back(i);
    }
    return names;
  }

  // A variable that only its specifiers tell apart is one variable.
  void merge_other(const Item& host, const Item& device, bool in_class) {
    const auto either_has = [&](std::string_view word) {
      return has(host_, host.tokens, word) || has(device_, device.tokens, word);
    };
    const bool in_device_memory =
        either_has("__device__") || either_has("__constant__") || either_has("__shared__") || either_has("__managed__");
    if (device_[device.tokens.begin] == "enum") return give_second_name(host, device, names_of_enumeration(device));
    if (!device.name) {
      const bool alike = spell_plainly(host_, host.tokens) == spell_plainly(device_, device.tokens);
      if (!alike && !in_device_memory) refuse(host.tokens.begin, "this declaration changes");
      return in_device_memory ? copy(device_, device) : copy(host_, host);
    }
    if (host.name && !device_code_within(host_, {*host.name, host.tokens.end}).empty()) {
      return copy_with_device_code(host.tokens, device.tokens);
    }
    if (in_device_memory && same_from_name(host, device)) return copy(device_, device);
    if (has(host_, host.tokens, "__device__") || has(host_, host.tokens, "__constant__")) return copy(device_, device);
    if (in_class && !either_has("static") && !either_has("typedef") && !either_has("using")) {
      refuse(host.tokens.begin, "this member, or a constant of its name, changes");
    }
    give_second_name(host, device, {*device.name});
  }

  bool same_from_name(const Item& host, const Item& device) const {
    return host.name && device.name && same({*host.name, host.tokens.end}, {*device.name, device.tokens.end});
  }

  void merge_function(const Item& host, const Item& device, bool in_class) {
    const Range host_head{host.tokens.begin, host.head_end}, device_head{device.tokens.begin, device.head_end};
    const Range host_body = braces(host_, host.body), device_body = braces(device_, device.body);
    const Spaces for_host = spaces_of(host_, host_head), for_device = spaces_of(device_, device_head);
    if (!for_host.host && !for_device.host) return copy(device_, device);

    const bool is_constexpr = has(host_, host_head, "constexpr");
    // A definition outside its class or namespace need not repeat the specifiers.
    const bool may_inherit =
        !in_class && defines_qualified_name(host_head) && device_code_within(host_, host_body).empty();
    if (!for_host.device && !for_device.device && !is_constexpr && !may_inherit) {
      copy(host_, {host.tokens.begin, host.body});
      return copy_with_device_code(host_body, device_body);
    }
    if (!same({host.head_end, host.body}, {device.head_end, device.body})) {
      refuse(host.head_end, "these initialisers change");
    }
    if (!same_signature(host, device) && !same(host_body, device_body)) {
      refuse(host.tokens.begin, "the names of these parameters change");
    }
    copy_head_for_both(host, for_device.device && !for_host.device);
    same(host_body, device_body) ? copy(host_, host_body) : copy_both_bodies(host_body, device_body);
  }

  bool defines_qualified_name(Range head) const {
    for (size_t i = head.begin; i < head.end; i = host_.skip(i)) {
      if (host_[i] == "::" && (host_[i + 2] == "(" || host_.is_one_of(i + 1, {"operator", "~"}))) return true;
    }
    return false;
  }

  // The specifiers go after the signature's last template header.
  void copy_head_for_both(const Item& host, bool lacks_specifiers) {
    size_t first = host.tokens.begin;
    while (host_[first] == "template") first = host_.angle_partner(first + 1) + 1;
    copy(host_, {host.tokens.begin, first});
    if (lacks_specifiers) text_ += "\n__host__ __device__";
    copy(host_, {first, host.body});
  }

  void copy_both_bodies(Range host, Range device) {
    const std::set<std::string_view> outer = renamed_;
    for (size_t i = device.begin; i < device.end; ++i) {
      if (device_[i] == "goto") renamed_.insert(device_[i + 1]);
    }
    text_ += " { if (!__builtin_is_constant_evaluated() && ::lockstep::detail::in_kernel())";
    copy(device_, device);
    renamed_ = outer;
    text_ += " else";
    copy(host_, host);
    text_ += " }";
  }

  // Host code, with the device's text for the device code within it.
  void copy_with_device_code(Range host, Range device) {
    const std::vector<Inner> hosts = device_code_within(host_, host), devices = device_code_within(device_, device);
    // A kernel that only the host's side launches has no code under nvcc either.
    if (hosts.size() != devices.size() && !hosts.empty())
      refuse(host.begin, "the number of device lambdas here changes");
    size_t copied = host.begin;
    for (size_t i = 0; i < hosts.size(); ++i) {
      if (same(hosts[i].body, devices[i].body)) continue;
      copy(host_, {copied, hosts[i].body.begin});
      hosts[i].runs_on_host ? copy_both_bodies(hosts[i].body, devices[i].body) : copy(device_, devices[i].body);
      copied = hosts[i].body.end;
    }
    copy(host_, {copied, host.end});
  }

  const Source& host_;
  const Source& device_;
  std::set<std::string_view> renamed_;
  std::string text_;
};

}  // namespace

std::string merge_sides(std::string_view for_host, std::string_view for_device) {
  if (for_host == for_device) return std::string(for_host);
  const Source host(for_host, Stage::preprocessed), device(for_device, Stage::preprocessed);
  return with_nested_markers(Merger(host, device).merge());
}

}  // namespace lockstep::detail::frontend
