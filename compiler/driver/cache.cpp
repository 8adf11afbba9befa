#include "cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <set>
#include <tuple>

#include "seals.hpp"

namespace lockstep::detail::driver {
namespace {

namespace fs = std::filesystem;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Empty if there is to be no cache.
fs::path cache_folder() {
  if (!contains({"", "0"}, setting("CUDA_CACHE_DISABLE"))) return {};
  for (const char* name : {"CUDA_CACHE_PATH", "XDG_CACHE_HOME"}) {
    if (!setting(name).empty()) return fs::path(setting(name)) / "lockstep";
  }
  return setting("HOME").empty() ? fs::path() : fs::path(setting("HOME")) / ".cache/lockstep";
}

uintmax_t cache_limit() {
  const std::string text = setting("CUDA_CACHE_MAXSIZE");
  uintmax_t bytes = uintmax_t{1} << 30;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bytes);
  if (!text.empty() && (error != std::errc() || *end != '\0'))
    throw std::runtime_error("CUDA_CACHE_MAXSIZE takes a number of bytes, not '" + text + "'");
  return bytes;
}

// The size and the time of each file that takes part in a compilation.
std::string describe_compiler(const Toolchain& toolchain) {
  std::set<fs::path> files{"/proc/self/exe", toolchain.own_compiler, toolchain.amd_linker,
                           toolchain.rocm_bitcode_folder / "ocml.bc"};
  for (const fs::path& file : fs::directory_iterator(toolchain.plugin_folder)) {
    if (file.extension() == ".so") files.insert(file);
  }
  for (const fs::path& file : fs::recursive_directory_iterator(toolchain.backends_folder)) {
    if (contains({".h", ".hpp", ".def"}, file.extension().string())) files.insert(file);
  }
  std::string text = read_file(toolchain.plugin_folder / "toolchain.conf");
  for (const fs::path& file : files) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) continue;
    for (const long number : {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec})
      text += std::to_string(number) + ' ';
  }
  return text;
}

// An entry holds code that will run, so another user's does not count.
Words read_entry(const fs::path& entry) {
  struct stat status{};
  if (lstat(entry.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid()) return {};
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  return unseal(read_file(entry));
}

// Removes the entries that have gone unused for longest, and the drafts that killed processes have left.
void make_room(const fs::path& folder, uintmax_t room) {
  std::set<std::tuple<fs::file_time_type, fs::path, uintmax_t>, std::greater<>> entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().stem();
    if (name.size() != digest_length || name.find_first_not_of("0123456789abcdef") != std::string::npos) continue;
    const uintmax_t bytes = entry.file_size(error);
    if (!error) entries.emplace(entry.last_write_time(error), entry.path(), bytes);
  }
  uintmax_t total = 0;
  for (const auto& [time, file, bytes] : entries) {
    total += bytes;
    if (total > room) fs::remove(file, error);
  }
}

// mkstemp's name is unique even among machines, and a reader sees the entry whole or not at all.
void write_entry(const fs::path& entry, const std::string& bytes, uintmax_t limit) {
  if (bytes.size() > limit) return;
  fs::create_directories(entry.parent_path());
  make_room(entry.parent_path(), limit - bytes.size());
  std::string draft = entry.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return;
  const bool is_written = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  if (close(file) != 0 || !is_written || rename(draft.c_str(), entry.c_str()) != 0) unlink(draft.c_str());
}

template <class Use>
void unless_disk_fails(Use use) {
  try {
    use();
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace

Words cached(const Toolchain& toolchain, const Words& key, const std::function<Words()>& make) {
  const fs::path folder = cache_folder();
  if (folder.empty()) return make();
  const uintmax_t limit = cache_limit();
  const fs::path entry = folder / digest_of(requests::pack(key + Words{describe_compiler(toolchain)}));
  Words texts;
  unless_disk_fails([&] { texts = read_entry(entry); });
  if (!texts.empty()) return texts;
  texts = make();
  unless_disk_fails([&] { write_entry(entry, seal(texts), limit); });
  return texts;
}

}  // namespace lockstep::detail::driver
