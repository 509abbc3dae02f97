// Sound, through libsndfile. Samples are signed, and keep the scale of their own width.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fmt/format.h>
#include <sndfile.h>

#include "base/text.hpp"
#include "io/formats.hpp"

namespace vcop::io {
namespace {

constexpr int default_sample_rate = 48000;
constexpr std::size_t samples_at_once = 1 << 14;

/// A sound file whose bytes are in memory.
class SoundFile {
 public:
  SoundFile(FileBytes& bytes, int mode, SF_INFO& info) : bytes_(bytes) {
    SF_VIRTUAL_IO calls{length, seek, read, write, tell};
    file_.reset(sf_open_virtual(&calls, mode, &info, this));
  }
  SoundFile(const SoundFile&) = delete;
  SoundFile& operator=(const SoundFile&) = delete;

  SNDFILE* get() const { return file_.get(); }

 private:
  static SoundFile& self(void* user) { return *static_cast<SoundFile*>(user); }
  static sf_count_t length(void* user) { return std::ssize(self(user).bytes_); }
  static sf_count_t tell(void* user) { return self(user).at_; }
  static sf_count_t seek(sf_count_t offset, int whence, void* user) {
    const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(user) : length(user);
    return self(user).at_ = std::max<sf_count_t>(from + offset, 0);
  }
  static sf_count_t read(void* target, sf_count_t wanted, void* user) {
    const sf_count_t count = std::min(wanted, length(user) - tell(user));
    if (count <= 0) return 0;
    std::memcpy(target, &self(user).bytes_[tell(user)], count);
    self(user).at_ += count;
    return count;
  }
  static sf_count_t write(const void* source, sf_count_t count, void* user) {
    if (count <= 0) return 0;
    self(user).bytes_.resize(std::max(length(user), tell(user) + count));
    std::memcpy(&self(user).bytes_[tell(user)], source, count);
    self(user).at_ += count;
    return count;
  }

  FileBytes& bytes_;
  sf_count_t at_ = 0;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
};

int sample_bits(int format, const std::string& path) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: return 8;
    case SF_FORMAT_PCM_16: return 16;
    case SF_FORMAT_PCM_24: return 24;
    case SF_FORMAT_PCM_32: return 32;
    default:
      reject_data({path}, "the samples are floating-point or compressed, not integers",
                  {"convert them first: ffmpeg -i FILE -c:a pcm_s16le out.wav"});
  }
}

/// libsndfile reads what there is of a file that breaks off. A writer to a pipe claims 2 GB or more.
void require_whole_sound(SNDFILE* file, std::size_t size, const std::string& path) {
  SF_CHUNK_INFO chunk{"data", 4};
  const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file, &chunk);
  if (found == nullptr || sf_get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR) return;
  // The chunk's size is rounded up to an even number.
  if (chunk.datalen <= size + size % 2 || chunk.datalen > max_data_bytes) return;
  reject_data({path},
              fmt::format("the header claims {} bytes of samples, but the file has {}", chunk.datalen, size));
}

}  // namespace

Data read_wav(FileBytes bytes, const std::string& path) {
  SF_INFO info{};
  const std::string_view magic = base::as_text(bytes).substr(0, 4);
  if (magic != "RIFF" && magic != "RIFX" && magic != "RF64") {
    reject_data({path}, "this is not a WAV file", {"convert it first: ffmpeg -i FILE out.wav"});
  }
  const SoundFile file(bytes, SFM_READ, info);
  if (file.get() == nullptr) {
    reject_data({path}, fmt::format("the WAV file is damaged: {}", base::printable(sf_strerror(nullptr))));
  }
  const int bits = sample_bits(info.format, path);
  using enum base::ElementType;
  const base::ElementType type = bits == 8 ? S8 : bits == 16 ? S16 : S32;
  const base::Shape shape =
      info.channels == 1 ? base::Shape{info.frames} : base::Shape{info.frames, info.channels};
  Array sound(type, shape, FileBytes(decoded_size(type, shape, path)));
  require_whole_sound(file.get(), sound.size() * bits / 8, path);
  std::vector<int> samples(samples_at_once * info.channels);
  for (std::size_t at = 0; at < sound.size();) {
    const sf_count_t count = sf_read_int(file.get(), samples.data(), std::ssize(samples));
    if (count <= 0) reject_data({path}, "the WAV file is damaged: it ends too early");
    for (sf_count_t n = 0; n < count && at < sound.size(); ++n) sound.set(at++, samples[n] >> (32 - bits));
  }
  return {.array = std::move(sound), .origin = {path}, .sample_rate = info.samplerate};
}

void write_wav(const Array& array, const Destination& to) {
  const int bits = 8 * std::min(size_of(array.type()), 4);
  SF_INFO info{.samplerate = to.sample_rate > 0 ? to.sample_rate : default_sample_rate,
               .channels = array.shape().size() == 2 ? static_cast<int>(array.shape()[1]) : 1,
               .format = SF_FORMAT_WAV | (bits == 8    ? SF_FORMAT_PCM_U8
                                          : bits == 16 ? SF_FORMAT_PCM_16
                                                       : SF_FORMAT_PCM_32)};
  FileBytes bytes;
  // Reserved here, so that no exception has to pass through libsndfile.
  bytes.reserve(array.bytes().size() + 1024);
  {
    const SoundFile file(bytes, SFM_WRITE, info);
    if (file.get() == nullptr) throw base::Error("cannot-write", {to.path}, sf_strerror(nullptr));
    std::vector<int> samples;
    for (std::size_t index = 0; index < array.size(); ++index) {
      const std::int64_t value = array.get(index);
      if (value != base::signed_bits(value, bits)) {
        throw base::Error("value-range", {to.path},
                          fmt::format("the value {} at {} does not fit a signed sample of {} bits", value,
                                      base::format_position(array.shape(), index), bits),
                          {"save it as .npy or .csv, which hold any value"});
      }
      samples.push_back(static_cast<int>(value << (32 - bits)));
      if (samples.size() < samples_at_once * info.channels && index + 1 < array.size()) continue;
      sf_write_int(file.get(), samples.data(), std::ssize(samples));
      samples.clear();
    }
  }
  to.sink(base::as_text(bytes));
}

}  // namespace vcop::io
