#include "system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

namespace lockstep::detail::driver {
namespace {

bool echoing = false;
std::atomic<pid_t> running_children[2];  // One for each side of a file.
std::atomic<int> ending_signal{0};

// The driver outlives its children, so that it can remove its temporary files.
void pass_signal_on(int number) {
  ending_signal = number;
  for (const pid_t child : running_children) {
    if (child != 0) kill(child, number);
  }
}

void catch_ending_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, pass_signal_on) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

std::string shell_quoted(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}#~!") == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::runtime_error system_failure(const std::string& what, int code = errno) {
  return std::runtime_error(what + ": " + std::strerror(code));
}

int spawn_and_wait(const Words& command, const char* errors, bool output_too = false) {
  std::vector<char*> arguments;
  std::string line;
  for (const std::string& word : command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
    line += shell_quoted(word) + (&word == &command.back() ? '\n' : ' ');
  }
  if (echoing) std::cerr << line;
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (errors != nullptr) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (output_too) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  }
  catch_ending_signals();
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw system_failure("cannot run '" + command[0] + "'", error);

  pid_t none = 0;
  const bool is_first = running_children[0].compare_exchange_strong(none, child);
  if (!is_first) running_children[1] = child;
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw system_failure("cannot wait for '" + command[0] + "'");
  }
  running_children[is_first ? 0 : 1] = 0;
  if (ending_signal != 0) throw CommandFailed{128 + ending_signal};
  if (WIFSIGNALED(status)) throw std::runtime_error("'" + command[0] + "' ended: " + strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

}  // namespace

Words& operator+=(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words operator+(Words words, const Words& more) {
  words += more;
  return words;
}

bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool starts_with(std::string_view text, std::string_view prefix) { return text.substr(0, prefix.size()) == prefix; }

bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

void echo_commands() { echoing = true; }

void run(const Words& command) {
  const int status = spawn_and_wait(command, nullptr);
  if (status != 0) throw CommandFailed{status};
}

bool run_into(const Words& command, const std::filesystem::path& output) {
  return spawn_and_wait(command, output.c_str(), true) == 0;
}

int run_keeping_errors(const Words& command, const std::filesystem::path& errors) {
  return spawn_and_wait(command, errors.c_str());
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw system_failure("cannot read '" + path.string() + "'");
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  if (!file) throw system_failure("cannot write '" + path.string() + "'");
}

void replace_file(const std::filesystem::path& path, const std::filesystem::path& source) {
  const std::filesystem::path draft = path.string() + ".lockstep-" + std::to_string(getpid());
  std::error_code error;
  if (std::filesystem::copy_file(source, draft, error)) std::filesystem::rename(draft, path, error);
  if (!error) return;
  const int code = error.value();
  std::filesystem::remove(draft, error);
  throw system_failure("cannot write '" + path.string() + "'", code);
}

TemporaryFolder::TemporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const std::filesystem::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string name = std::filesystem::absolute(parent) / "lockstep-cc-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw system_failure("cannot make a folder in '" + parent.string() + "' (TMPDIR)");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace lockstep::detail::driver
