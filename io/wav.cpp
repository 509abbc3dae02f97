#include "io/wav.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include <boost/endian/conversion.hpp>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sndfile.h>
#include <unistd.h>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "io/elements.hpp"

namespace vcop::io {
namespace {

/// libsndfile is loaded when a sound is first read. With its seven libraries of codecs, it would otherwise
/// add half to the time that every run takes to start.
struct Sndfile {
  void* library = ::dlopen("libsndfile.so.1", RTLD_LAZY);
  decltype(&sf_open_fd) open_fd = find<decltype(open_fd)>("sf_open_fd");
  decltype(&sf_open_virtual) open_virtual = find<decltype(open_virtual)>("sf_open_virtual");
  decltype(&sf_strerror) strerror = find<decltype(strerror)>("sf_strerror");
  decltype(&sf_get_chunk_iterator) find_chunk = find<decltype(find_chunk)>("sf_get_chunk_iterator");
  decltype(&sf_get_chunk_size) chunk_size = find<decltype(chunk_size)>("sf_get_chunk_size");
  decltype(&sf_get_chunk_data) chunk_data = find<decltype(chunk_data)>("sf_get_chunk_data");
  decltype(&sf_read_int) read_int = find<decltype(read_int)>("sf_read_int");
  decltype(&sf_close) close = find<decltype(close)>("sf_close");

  template <class Function>
  Function find(const char* name) const {
    if (void* found = library != nullptr ? ::dlsym(library, name) : nullptr) {
      return reinterpret_cast<Function>(found);
    }
    base::fail("cannot-read", {}, "reading a WAV file needs libsndfile: {}", ::dlerror());
  }
};

const Sndfile& sndfile() {
  static const Sndfile functions;
  return functions;
}

/// A file's bytes, as libsndfile's virtual I/O reads them.
struct SoundInMemory {
  FileBytes bytes;
  sf_count_t at = 0;

  static SoundInMemory& self(void* user) { return *static_cast<SoundInMemory*>(user); }
  static sf_count_t length(void* user) { return std::ssize(self(user).bytes); }
  static sf_count_t tell(void* user) { return self(user).at; }
  static sf_count_t seek(sf_count_t offset, int whence, void* user) {
    const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(user) : length(user);
    return self(user).at = std::max<sf_count_t>(from + offset, 0);
  }
  static sf_count_t read(void* target, sf_count_t wanted, void* user) {
    const sf_count_t count = std::min(wanted, length(user) - tell(user));
    if (count <= 0) return 0;
    std::memcpy(target, &self(user).bytes[tell(user)], count);
    self(user).at += count;
    return count;
  }
};

[[noreturn]] void reject_other_sound(const std::string& path) {
  reject_data({path}, "this is not a WAV file", {"convert it first: ffmpeg -i FILE out.wav"});
}

/// RF64 is refused because libsndfile does not notice when such a file is cut off, and in a pipe loses its
/// first samples.
[[noreturn]] void reject_rf64(const std::string& path) {
  reject_data({path}, "this is RF64, the form of WAV for over 4 GB, which vcop does not read",
              {"convert it to raw samples: ffmpeg -i FILE -f s16le out.pcm, or -f s32le for over 16 bits"});
}

void require_wav_magic(std::string_view magic, const std::string& path) {
  if (magic == "RF64") reject_rf64(path);
  if (magic != "RIFF" && magic != "RIFX") reject_other_sound(path);
}

int sample_bits(int format, const std::string& path) {
  const int container = format & SF_FORMAT_TYPEMASK;
  if (container == SF_FORMAT_RF64) reject_rf64(path);
  if (container != SF_FORMAT_WAV && container != SF_FORMAT_WAVEX) reject_other_sound(path);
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

int saved_sample_bytes(const Array& block) { return std::min(size_of(block.type()), 4); }

}  // namespace

struct WavDecoder::State {
  /// A writer to a pipe claims about 2 GB or 4 GB.
  static constexpr std::uint32_t unknown_size = 0x7F000000;

  std::string path;
  SoundInMemory memory{};
  int descriptor = -1;
  SF_INFO info{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file{nullptr, nullptr};
  int bits = 0;
  std::int64_t samples_read = 0;

  void open() {
    // The cause of a failure is kept in a global variable.
    static std::mutex opening;
    const std::scoped_lock lock(opening);
    SF_VIRTUAL_IO calls{SoundInMemory::length, SoundInMemory::seek, SoundInMemory::read, nullptr,
                        SoundInMemory::tell};
    file = {descriptor < 0
                ? sndfile().open_virtual(&calls, SFM_READ, &info, &memory)
                : sndfile().open_fd(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0), SFM_READ, &info, SF_TRUE),
            sndfile().close};
    if (!file) {
      reject_data({path},
                  fmt::format("the WAV file is damaged: {}", base::printable(sndfile().strerror(nullptr))));
    }
    bits = sample_bits(info.format, path);
    require_packed();
    if (info.seekable != 0) require_whole(info.frames * info.channels);
  }

  int frame_bytes() const { return info.channels * bits / 8; }

  /// Some recorders give each 24-bit sample four bytes, and libsndfile then guesses at their meaning. Only
  /// the header's size of a frame tells, and that of a pipe cannot be read again.
  void require_packed() const {
    if (info.seekable == 0) {
      if (bits != 24 || (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAVEX) return;
      reject_data({path}, "in a pipe, this header leaves open whether 24-bit samples take 3 or 4 bytes",
                  {"give the file by name, or pipe it from ffmpeg, whose header gives their size"});
    }
    std::array<std::uint8_t, 16> format{};
    SF_CHUNK_INFO chunk{"fmt ", 4, format.size(), format.data()};
    const SF_CHUNK_ITERATOR* found = sndfile().find_chunk(file.get(), &chunk);
    if (found == nullptr || sndfile().chunk_data(found, &chunk) != SF_ERR_NO_ERROR) return;
    const auto field = (info.format & SF_FORMAT_ENDMASK) == SF_ENDIAN_BIG ? boost::endian::load_big_u16
                                                                          : boost::endian::load_little_u16;
    const int claimed_frame = field(&format[12]);
    const int claimed_bits = field(&format[14]);
    if (claimed_frame <= info.channels * base::ceil_div(claimed_bits, 8)) return;
    reject_data(
        {path},
        fmt::format("the header gives each {}-bit sample {} bytes, and does not say which of them count",
                    claimed_bits, claimed_frame / info.channels),
        {"save the sound with 16 or 32 bits to a sample, and no padding"});
  }

  /// libsndfile reads what there is of a file that breaks off.
  void require_whole(std::int64_t samples) const {
    SF_CHUNK_INFO chunk{"data", 4};
    const SF_CHUNK_ITERATOR* found = sndfile().find_chunk(file.get(), &chunk);
    if (found == nullptr || sndfile().chunk_size(found, &chunk) != SF_ERR_NO_ERROR) return;
    const std::size_t size = samples * bits / 8;
    // The chunk's size is rounded up to an even number.
    if (chunk.datalen <= size + size % 2 || chunk.datalen >= unknown_size) return;
    if (std::cmp_less(chunk.datalen - size, frame_bytes())) {
      reject_data({path},
                  fmt::format("the last frame of samples has fewer than its {} bytes", frame_bytes()));
    }
    reject_data({path}, fmt::format("the header claims {} bytes of samples, but the file has {}",
                                    chunk.datalen, size));
  }

  /// libsndfile also stops at what the header claims, which the sound in a pipe may pass.
  void require_nothing_more() const {
    if (char more = 0;
        info.seekable != 0 || samples_read * bits / 8 < unknown_size || ::read(descriptor, &more, 1) <= 0) {
      return;
    }
    base::fail("too-large", {path}, "the sound is longer than its WAV header can tell; pipe it as raw .pcm");
  }
};

WavDecoder::WavDecoder(FileBytes bytes, const std::string& path)
    : state_(new State{path, {std::move(bytes)}}) {
  require_wav_magic(base::as_text(state_->memory.bytes).substr(0, 4), path);
  state_->open();
}

WavDecoder::WavDecoder(int descriptor, const std::string& path)
    : state_(new State{.path = path, .descriptor = descriptor}) {
  // A pipe cannot be looked into, so libsndfile alone judges it.
  if (std::string magic(4, ' '); ::pread(descriptor, magic.data(), magic.size(), 0) >= 0) {
    require_wav_magic(magic, path);
  }
  state_->open();
}

WavDecoder::~WavDecoder() = default;

base::ElementType WavDecoder::type() const {
  using enum base::ElementType;
  return state_->bits == 8 ? S8 : state_->bits == 16 ? S16 : S32;
}

std::int64_t WavDecoder::channels() const { return state_->info.channels; }

int WavDecoder::sample_rate() const { return state_->info.samplerate; }

std::optional<std::int64_t> WavDecoder::sample_count() const {
  return state_->info.seekable != 0 ? std::optional(state_->info.frames * channels()) : std::nullopt;
}

std::size_t WavDecoder::read(Array& block) {
  constexpr std::size_t frames_at_once = 1 << 12;
  std::vector<int> wide(std::min<std::size_t>(block.size(), frames_at_once * channels()));
  const int shift = 32 - state_->bits;
  std::size_t filled = 0;
  while (filled < block.size()) {
    const auto wanted = static_cast<sf_count_t>(std::min(wide.size(), block.size() - filled));
    const sf_count_t count = sndfile().read_int(state_->file.get(), wide.data(), wanted);
    if (count <= 0) {
      state_->require_whole(state_->samples_read);
      state_->require_nothing_more();
      break;
    }
    visit_elements(block, [&]<class T>(std::span<T> samples) {
      std::transform(wide.begin(), wide.begin() + count, &samples[filled],
                     [shift](int sample) { return static_cast<T>(sample >> shift); });
    });
    filled += count;
    state_->samples_read += count;
  }
  return filled;
}

Data read_wav(FileBytes bytes, const std::string& path) {
  WavDecoder decoder(std::move(bytes), path);
  base::Shape shape{*decoder.sample_count() / decoder.channels()};
  if (decoder.channels() > 1) shape.push_back(decoder.channels());
  Array sound(decoder.type(), shape, FileBytes(decoded_size(decoder.type(), shape, path)));
  if (decoder.read(sound) < sound.size()) reject_data({path}, "the WAV file is damaged: it ends too early");
  return {.array = std::move(sound), .origin = {path}, .sample_rate = decoder.sample_rate()};
}

// libsndfile writes no WAV to a pipe, and integer samples need only these 44 bytes.
std::string wav_header(const Array& block, const Destination& to, std::optional<std::size_t> size) {
  constexpr std::size_t most = 0xFFFFFFFF;
  constexpr std::size_t riff_overhead = 36;
  constexpr int integer_format = 1;
  if (size > most - riff_overhead - 1) {
    base::fail("too-large", {to.path}, "a WAV file holds less than 4 GB; save the sound as raw .pcm");
  }
  const auto number = [](std::size_t value, std::size_t bytes) {
    return std::string(reinterpret_cast<const char*>(&value), bytes);
  };
  const std::size_t rate = to.sample_rate > 0 ? to.sample_rate : 48000;
  const std::size_t channels = block.shape().size() == 2 ? block.shape()[1] : 1;
  const std::size_t width = saved_sample_bytes(block);
  const std::string format = number(integer_format, 2) + number(channels, 2) + number(rate, 4) +
                             number(rate * channels * width, 4) + number(channels * width, 2) +
                             number(8 * width, 2);
  return "RIFF" + number(size ? riff_overhead + *size + *size % 2 : most, 4) + "WAVEfmt " +
         number(format.size(), 4) + format + "data" + number(size.value_or(most), 4);
}

std::size_t write_wav_samples(const Array& block, const Destination& to) {
  using enum base::ElementType;
  const int width = saved_sample_bytes(block);
  const base::ElementType type = width == 1 ? S8 : width == 2 ? S16 : S32;
  if (const std::optional index = first_outside(block, {min_of(type), max_of(type)})) {
    throw base::Error("value-range", {to.path},
                      fmt::format("the value {} at {} does not fit a signed sample of {} bits",
                                  block.get(*index), base::format_position(block.shape(), *index), 8 * width),
                      {"save it as .npy or .csv, which hold any value"});
  }
  if (width > 1 && width == size_of(block.type())) {
    to.sink(base::as_text(block.bytes()));
  } else {
    Array samples = converted(block, type);
    // Samples of 8 bits are stored unsigned.
    for (std::uint8_t& byte : samples.bytes()) byte ^= width == 1 ? 0x80 : 0;
    to.sink(base::as_text(samples.bytes()));
  }
  return block.size() * width;
}

void write_wav(const Array& array, const Destination& to) {
  to.sink(wav_header(array, to, array.size() * saved_sample_bytes(array)));
  if (write_wav_samples(array, to) % 2 != 0) to.sink({"\0", 1});
}

}  // namespace vcop::io
