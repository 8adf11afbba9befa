// A file in TMPDIR that lasts as long as its object.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <system_error>

namespace lockstep::detail::runtime {

inline std::string contents_of(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view bytes = {}) {
    const char* folder = std::getenv("TMPDIR");
    path_ = std::string(folder != nullptr && *folder != '\0' ? folder : "/tmp") + "/lockstep-module-XXXXXX";
    const int file = mkostemp(path_.data(), O_CLOEXEC);
    const bool is_written = file >= 0 && write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
    if (file >= 0 && close(file) == 0 && is_written) return;
    const std::error_code error(errno, std::generic_category());
    if (file >= 0) unlink(path_.c_str());
    throw std::system_error(error, "cannot write '" + path_ + "' (TMPDIR)");
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace lockstep::detail::runtime
