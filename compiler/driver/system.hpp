// What the driver needs of the operating system: commands, files and a temporary folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::detail::driver {

using Words = std::vector<std::string>;

Words& operator+=(Words& words, const Words& more);
Words operator+(Words words, const Words& more);
bool contains(const Words& words, std::string_view word);
bool starts_with(std::string_view text, std::string_view prefix);
bool ends_with(std::string_view text, std::string_view suffix);

// A command failed, and has said why itself.
struct CommandFailed {
  int status;
};

// From now on, prints each command before it runs.
void echo_commands();

// No shell takes part, so every word reaches the command as it is. Throws CommandFailed.
void run(const Words& command);

// Runs the command with all its output going to a file, and tells whether it succeeded.
bool run_into(const Words& command, const std::filesystem::path& output);

// Runs the command with its standard error going to a file, and gives its exit status.
int run_keeping_errors(const Words& command, const std::filesystem::path& errors);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view text);

// Puts a copy of `source` at `path`, whole or not at all.
void replace_file(const std::filesystem::path& path, const std::filesystem::path& source);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string file(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace lockstep::detail::driver
