// NVRTC's programs, which lockstep-cc compiles.
#include <algorithm>
#include <memory>

#include "api.hpp"
#include "backends/common/runtime/calls.hpp"
#include "backends/common/runtime/compiler.hpp"

using lockstep::detail::requests::Texts;

struct _nvrtcProgram {
  std::string source, name;
  Texts header_names, header_texts, name_expressions;
  int (*flow_callback)(void*, void*) = nullptr;
  void* payload = nullptr;

  bool is_compiled = false;
  std::string image, form, log;
  Texts lowered_names;
};

namespace lockstep::detail::nvrtc {
namespace {

using libraries::require;
using requests::Compiled;
using requests::Outcome;

_nvrtcProgram& open(nvrtcProgram program) {
  require(program != nullptr, NVRTC_ERROR_INVALID_PROGRAM);
  return *program;
}

Texts texts_of(const char* const* texts, int count, nvrtcResult if_null) {
  require(count >= 0, NVRTC_ERROR_INVALID_INPUT);
  require(count == 0 || (texts != nullptr && std::find(texts, texts + count, nullptr) == texts + count), if_null);
  return {texts, texts + count};
}

// With its zero. As with NVIDIA's, a binary that the options did not ask for has no bytes, and such a text is empty.
std::string_view result_of(const _nvrtcProgram& program, Result kind) {
  const auto whole = [](const std::string& text) { return std::string_view(text.c_str(), text.size() + 1); };
  if (kind == Result::log) return whole(program.log);
  if (kind == Result::ptx) return program.form != "lto" ? whole(program.image) : std::string_view("\0", 1);
  const bool is_made =
      (kind == Result::cubin && program.form == "cubin") || (kind == Result::lto && program.form == "lto");
  return is_made ? whole(program.image) : "";
}

void ask_whether_to_go_on(const _nvrtcProgram& program) {
  require(program.flow_callback == nullptr || program.flow_callback(program.payload, nullptr) == 0,
          NVRTC_ERROR_CANCELLED);
}

}  // namespace

void create(nvrtcProgram* program, const char* source, const char* name, int count, const char* const* headers,
            const char* const* header_names) {
  require(program != nullptr, NVRTC_ERROR_INVALID_PROGRAM);
  auto made = std::make_unique<_nvrtcProgram>();
  made->source = &output(source);
  made->name = name != nullptr && *name != '\0' ? name : "default_program";
  made->header_texts = texts_of(headers, count, NVRTC_ERROR_INVALID_INPUT);
  made->header_names = texts_of(header_names, count, NVRTC_ERROR_INVALID_INPUT);
  *program = made.release();
}

void destroy(nvrtcProgram* program) {
  require(program != nullptr, NVRTC_ERROR_INVALID_PROGRAM);
  delete &open(*program);
  *program = nullptr;
}

void add_name_expression(nvrtcProgram program, const char* expression) {
  require(!open(program).is_compiled, NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  program->name_expressions.emplace_back(&output(expression));
}

void set_flow_callback(nvrtcProgram program, int (*callback)(void*, void*), void* payload) {
  open(program).flow_callback = &output(callback);
  program->payload = payload;
}

void compile(nvrtcProgram handle, int count, const char* const* options) {
  _nvrtcProgram& program = open(handle);
  const Texts source{program.source,
                     program.name,
                     requests::pack(program.header_names),
                     requests::pack(program.header_texts),
                     requests::pack(program.name_expressions),
                     requests::pack(texts_of(options, count, NVRTC_ERROR_INVALID_OPTION))};
  program.is_compiled = false;
  program.image = program.form = program.log = "";
  ask_whether_to_go_on(program);
  runtime::Reply reply{Outcome::failed, {}};
  try {
    reply = runtime::ask_compiler(requests::Request::compile, source, program.log);
  } catch (const runtime::Failure& failure) {
    libraries::refuse(failure.error);
  }
  require(reply.outcome != Outcome::invalid_option, NVRTC_ERROR_INVALID_OPTION);
  require(reply.outcome == Outcome::done, NVRTC_ERROR_COMPILATION);
  ask_whether_to_go_on(program);
  program.image = std::move(reply.outputs.at(Compiled::image));
  program.form = reply.outputs.at(Compiled::form);
  program.lowered_names = requests::unpack(reply.outputs.at(Compiled::lowered_names));
  program.log += reply.outputs.at(Compiled::warning_text);
  program.is_compiled = true;
}

void get_lowered_name(nvrtcProgram program, const char* expression, const char** name) {
  const Texts& expressions = open(program).name_expressions;
  require(expression != nullptr && name != nullptr, NVRTC_ERROR_INVALID_INPUT);
  require(program->is_compiled, NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  const size_t index = std::find(expressions.begin(), expressions.end(), expression) - expressions.begin();
  require(index < std::min(expressions.size(), program->lowered_names.size()), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  *name = program->lowered_names[index].c_str();
}

void get_size(Result kind, nvrtcProgram program, size_t* bytes) {
  output(bytes) = result_of(open(program), kind).size();
}

void get(Result kind, nvrtcProgram program, char* text) {
  const std::string_view result = result_of(open(program), kind);
  result.copy(&output(text), result.size());
}

void get_header_status(nvrtcProgram program) {
  open(program);
  libraries::refuse(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);
}

void get_needed_heap(nvrtcProgram program, size_t* bytes) {
  open(program);
  output(bytes) = 0;
}

}  // namespace lockstep::detail::nvrtc
