#include "suite/item_threads.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "driver/inputs.hpp"
#include "suite/pipeline.hpp"

namespace vcop::suite {
namespace {

/// For all the items that are under way.
constexpr std::int64_t max_pipeline_bytes = std::int64_t{512} << 20;

/// Ends the work on an item that nobody will ask for.
struct Abandoned : std::exception {};

/// An item on its way through the pipeline.
struct ItemJob {
  ExecutedItem item;
  PendingItem inputs{};
  /// With `state`, each item hands its run to the next. One that fails or faults breaks its promise instead.
  std::future<std::shared_ptr<const driver::Run>> previous{};
  std::promise<std::shared_ptr<const driver::Run>> executed{};
};

void work_on(ItemJob& job, const ItemThreads& plan, const driver::Stream& stream,
             const std::stop_token& stop) {
  ExecutedItem& item = job.item;
  std::promise executed = std::move(job.executed);
  if (!item.run) {
    item.run = for_item(item.number, [&] {
      driver::Inputs inputs = std::move(job.inputs).decode();
      item.input_warnings = driver::warnings_of(inputs);
      return std::make_shared<driver::Run>(job.previous.valid()
                                               ? stream.after(*job.previous.get(), std::move(inputs))
                                               : stream.start(std::move(inputs)));
    });
  }
  if (plan.keeps_starts) item.start = std::make_shared<const driver::Run>(item.run->copy());
  item.run->execute({}, [&stop](double /*share*/) {
    if (stop.stop_requested()) throw Abandoned();
  });
  if (item.run->faulted()) return;
  executed.set_value(item.run);
  item.writes =
      for_item(item.number, [&] { return plan.outputs.prepare(item.number - plan.first_item, *item.run); });
}

}  // namespace

bool ItemThreads::execute(std::int64_t number, driver::Run& run,
                          const std::function<bool(const ExecutedItem&)>& take) const {
  const std::size_t depth = std::min<std::size_t>(2 * threads + 2, max_pipeline_bytes / item_bytes);
  if (depth < 2) return false;
  const std::size_t workers = std::min(threads, depth);
  const bool has_state = driver::has_state(run.program());
  std::vector<driver::Stream> streams;
  while (!has_state && streams.size() < workers) streams.push_back(stream.for_one_thread());

  std::shared_ptr<driver::Run> last;
  bool goes_on = true;
  const auto work_for = [&](const std::shared_ptr<ItemJob>& job) -> Pipeline::Work {
    return [&, job](std::size_t worker, const std::stop_token& stop) -> Pipeline::Finish {
      work_on(*job, *this, has_state ? stream : streams[worker], stop);
      return [&, job] {
        goes_on = take(job->item);
        last = job->item.run;
      };
    };
  };
  // The reader may outlive this call, so it holds its own state. The work that it then makes is never done.
  auto first = std::make_shared<ItemJob>();
  first->item = {.number = number, .run = std::make_shared<driver::Run>(run.copy())};
  auto read = [work_for, has_state, sources = inputs, job = std::move(first), number,
               previous = std::make_shared<decltype(ItemJob::previous)>()]() mutable -> Pipeline::Work {
    if (!job) {
      std::optional<PendingItem> next = sources->read_next();
      if (!next) return {};
      job = std::make_shared<ItemJob>();
      job->item.number = ++number;
      job->inputs = std::move(*next);
    }
    if (has_state) job->previous = std::exchange(*previous, job->executed.get_future());
    return work_for(std::exchange(job, nullptr));
  };

  const bool reads_a_pipe = std::ranges::any_of(inputs->sources(), &StreamSource::is_pipe);
  std::unique_ptr<Pipeline> pipeline = Pipeline::start({workers, depth, reads_a_pipe}, std::move(read));
  if (!pipeline) return false;
  while (const Pipeline::Finish finish = goes_on ? pipeline->next() : nullptr) finish();
  pipeline.reset();
  run = std::move(*last);
  return true;
}

}  // namespace vcop::suite
