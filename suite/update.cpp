#include "suite/update.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "io/output.hpp"
#include "suite/pool.hpp"

namespace vcop::suite {
namespace {

/// The same for every name of a file, even of one that does not exist yet.
std::string golden_key(const std::string& name) {
  const std::string path = io::path_of(name);
  std::error_code error;
  const std::string key = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : key;
}

/// What a golden file would become.
struct Proposal {
  std::size_t author = 0;  ///< the case that gave it
  std::string path;
  std::string bytes;
  std::optional<NewGolden> stream{};  ///< in place of the bytes
};

/// The items along a first axis; nothing for lists, which differ in length.
std::optional<io::Data> stacked(const std::vector<io::Array>& items, const std::string& path) {
  std::vector<std::uint8_t> bytes;
  base::Shape shape = items.front().shape();
  for (const io::Array& item : items) {
    if (item.shape() != shape) return std::nullopt;
    bytes.insert(bytes.end(), item.bytes().begin(), item.bytes().end());
  }
  shape.insert(shape.begin(), std::ssize(items));
  return io::Data{{items.front().type(), shape, std::move(bytes)}, {path}};
}

void save_proposal(const Proposal& proposal) {
  io::OutputSet files;
  if (proposal.stream) {
    io::StreamTarget target = *proposal.stream->stream;
    target.may_replace = io::Purpose::Golden;
    const std::unique_ptr<io::StreamWriter> writer = io::open_stream(target, files);
    for (const io::Array& item : proposal.stream->items) writer->write({item});
    writer->finish();
  } else {
    files.open(io::path_of(proposal.path), io::Purpose::Golden).write(proposal.bytes);
  }
  files.commit();
}

class Update {
 public:
  Update(std::span<const TestCase> cases, std::span<Outcome> outcomes, std::span<const TestCase> others,
         std::size_t threads)
      : cases_(cases), outcomes_(outcomes), others_(others), threads_(threads) {}

  void run() {
    if (std::ranges::all_of(outcomes_, [](const Outcome& outcome) { return outcome.new_goldens.empty(); })) {
      return;
    }
    for (const TestCase& test : others_) test.spec.protect_sources();
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      if (!outcomes_[index].loaded) cases_[index].spec.protect_sources();
    }
    for (std::size_t index = 0; index < cases_.size(); ++index) collect(index);
    withdraw_disputed();
    save_and_run_again();
    for (const auto& [index, complaint] : complaints_) outcomes_[index].complaints.push_back(complaint);
  }

 private:
  /// The strictest case has the say, since its result may suit the others too.
  void collect(std::size_t index) {
    const RunSpec& spec = cases_[index].spec;
    Outcome& outcome = outcomes_[index];
    for (const auto& [buffer, golden] : std::exchange(outcome.new_goldens, {})) {
      const std::string& path = spec.expectations.at(buffer).path;
      if (io::was_read(io::path_of(path), io::Purpose::Golden)) {
        for (WrongBuffer& wrong : outcome.wrong_buffers) wrong.left_by_update |= wrong.name == buffer;
        continue;
      }
      const auto rival = proposals_.find(golden_key(path));
      if (rival != proposals_.end() && cases_[rival->second.author].spec.tolerance <= spec.tolerance) {
        continue;
      }
      attempt(index, [&, &wanted = golden] {
        proposals_[golden_key(path)] =
            wanted.stream
                ? Proposal{index, path, "", wanted}
                : Proposal{index, path, io::encode_data(wanted.items.front(), path, wanted.sample_rate)};
      });
    }
  }

  const Proposal* proposal_for(const DataSource& expected) const {
    const auto found = expected.literal ? proposals_.end() : proposals_.find(golden_key(expected.path));
    return found == proposals_.end() ? nullptr : &found->second;
  }

  /// `index` counts through the chosen cases, and then through the others.
  const TestCase& case_at(std::size_t index) const {
    return index < cases_.size() ? cases_[index] : others_[index - cases_.size()];
  }

  /// Tries each case against the proposals for its files. Nothing is written for those that disagree.
  void withdraw_disputed() {
    std::map<const Proposal*, int> users;
    for (std::size_t index = 0; index < cases_.size() + others_.size(); ++index) {
      for (const auto& [buffer, expected] : case_at(index).spec.expectations) ++users[proposal_for(expected)];
    }
    std::set<std::size_t> disputants;
    for (std::size_t index = 0; index < cases_.size() + others_.size(); ++index) {
      for (const auto& [buffer, expected] : case_at(index).spec.expectations) {
        const Proposal* proposal = proposal_for(expected);
        if (proposal == nullptr || users[proposal] == 1 || accepts(case_at(index), buffer, *proposal)) {
          continue;
        }
        const std::string complaint = fmt::format("{} is not updated, since {} and {} disagree about it",
                                                  proposal->path, title(proposal->author), title(index));
        for (const std::size_t party : {proposal->author, index}) {
          disputants.insert(party);
          if (party < cases_.size()) complaints_.emplace(party, complaint);
        }
      }
    }
    for (const std::size_t index : disputants) {
      for (const auto& [buffer, expected] : case_at(index).spec.expectations) {
        proposals_.erase(golden_key(expected.path));
      }
    }
  }

  /// A case that fails before it compares anything has no objection.
  static bool accepts(TestCase test, const std::string& buffer, const Proposal& proposal) {
    // Its own name for the file may give another format than the author's does.
    const std::string name = test.spec.expectations.at(buffer).path;
    std::optional<io::Data> data;
    try {
      data = proposal.stream ? stacked(proposal.stream->items, name)
                             : io::decode_data(base::as_bytes(proposal.bytes), name);
    } catch (const base::Error&) {
      return false;
    }
    if (!data) return true;
    test.spec.expectations = {{buffer, {name, data}}};
    const Outcome outcome = run_cases({&test, 1}, 1, Goal::Judge).front();
    return outcome.wrong_buffers.empty() &&
           std::ranges::none_of(outcome.errors,
                                [&](const base::Diagnostic& error) { return error.place == data->origin; });
  }

  std::string title(std::size_t index) const {
    const TestCase& test = case_at(index);
    return fmt::format("'{}' ({}:{})", test.name, test.file, test.line);
  }

  void save_and_run_again() {
    std::vector<std::size_t> indices;
    std::vector<TestCase> affected;
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      const auto is_proposed = [this](const auto& entry) { return proposal_for(entry.second) != nullptr; };
      if (std::ranges::none_of(cases_[index].spec.expectations, is_proposed)) continue;
      indices.push_back(index);
      affected.push_back(cases_[index]);
    }
    std::multimap<std::size_t, std::string> saved;
    for (const auto& entry : proposals_) {
      const Proposal& proposal = entry.second;
      attempt(proposal.author, [&] {
        save_proposal(proposal);
        saved.emplace(proposal.author, io::path_of(proposal.path));
      });
    }
    run_cases(affected, threads_, Goal::Judge,
              [&](std::size_t n, const Outcome& outcome) { outcomes_[indices[n]] = outcome; });
    for (const auto& [index, path] : saved) outcomes_[index].updated_files.push_back(path);
  }

  template <class Action>
  void attempt(std::size_t index, const Action& action) {
    try {
      action();
    } catch (const base::Error& error) {
      complaints_.emplace(index,
                          fmt::format("{} is not updated: {}", error.location.place.file, error.message));
    }
  }

  std::span<const TestCase> cases_;
  std::span<Outcome> outcomes_;
  std::span<const TestCase> others_;
  std::size_t threads_;
  std::map<std::string, Proposal> proposals_;                 ///< by golden_key()
  std::set<std::pair<std::size_t, std::string>> complaints_;  ///< each with the index of its case
};

}  // namespace

void update_goldens(std::span<const TestCase> cases, std::span<Outcome> outcomes,
                    std::span<const TestCase> others, std::size_t threads) {
  Update(cases, outcomes, others, threads).run();
}

}  // namespace vcop::suite
