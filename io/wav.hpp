// The parts of a WAV file, for reading and writing one a block at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "io/formats.hpp"

namespace vcop::io {

/// Reads through libsndfile. Samples are signed, and keep the scale of their own width.
class WavDecoder {
 public:
  WavDecoder(FileBytes bytes, const std::string& path);
  /// Of a file or a pipe, which stays open while the decoder lives.
  WavDecoder(int descriptor, const std::string& path);
  WavDecoder(const WavDecoder&) = delete;
  WavDecoder& operator=(const WavDecoder&) = delete;
  ~WavDecoder();

  base::ElementType type() const;
  std::int64_t channels() const;
  int sample_rate() const;
  /// The samples of all channels together. A pipe has no count.
  std::optional<std::int64_t> sample_count() const;

  /// Fills `block`, which has type() and the same number of samples for each channel. Returns how many
  /// samples it has set, which is less than all only at the end of the sound.
  std::size_t read(Array& block);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Of sound that is made of blocks like this one. Without `size`, the bytes of all the samples, it claims the
/// most that it can, as is usual in a pipe.
std::string wav_header(const Array& block, const Destination& to, std::optional<std::size_t> size);
/// Returns how many bytes it has written. If a file's total is odd, one byte of padding must follow.
std::size_t write_wav_samples(const Array& block, const Destination& to);

}  // namespace vcop::io
