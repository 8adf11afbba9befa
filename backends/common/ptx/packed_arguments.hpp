// The arguments of PTX's vprintf. They lie in one buffer, each at its own alignment, and only the format tells their
// sizes. This includes nothing, since the library for AMD GPUs has no headers in reach.
#pragma once

namespace lockstep {
namespace detail {
namespace ptx {

class PackedArguments {
 public:
  PackedArguments(const char* format, const char* buffer) : place_(format), buffer_(buffer) {}

  // Moves to the next conversion or star. False at the format's end.
  bool next() {
    for (; *place_ != 0; ++place_) {
      const char letter = *place_;
      if (letter == '%') is_open_ = !is_open_, is_long_ = false;
      if (!is_open_) continue;
      is_long_ |= is_among(letter, "ljzt");
      if (!is_among(letter, "aAcdeEfFgGinopsuxX*")) continue;
      is_open_ = letter == '*';
      bytes_ = (is_long_ && letter != 'c') || is_among(letter, "aAeEfFgGnps") ? 8 : 4;
      end_ = (end_ + bytes_ - 1) / bytes_ * bytes_ + bytes_;
      ++place_;
      return true;
    }
    return false;
  }

  // Just past that letter, or at the format's end.
  const char* place() const { return place_; }
  bool is_real() const { return is_among(place_[-1], "aAeEfFgG"); }

  template <class T>
  T value() const {
    T read = 0;
    bytes_ == 4 ? __builtin_memcpy(&read, buffer_ + end_ - 4, 4) : __builtin_memcpy(&read, buffer_ + end_ - 8, 8);
    return read;
  }

 private:
  static bool is_among(char letter, const char* letters) {
    while (*letters != 0 && *letters != letter) ++letters;
    return *letters != 0;
  }

  const char *place_, *buffer_;
  unsigned end_ = 0, bytes_ = 0;
  bool is_open_ = false, is_long_ = false;
};

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep
