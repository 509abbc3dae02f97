#pragma once

#include <string>

#include "console/profile/view.hpp"

namespace vcop::cli {

/// A run's place under the roofline. Work is in lane operations: 8 for each operation or table lookup. Rates
/// are for one VCOP cycle.
struct Roofline {
  static constexpr double peak_work = 2.0 * isa::lane_count;

  double intensity = 0;      ///< work for each byte of DDR traffic
  double achieved = 0;       ///< work, over the whole run
  double peak_bytes = 0;     ///< of DDR
  double work_ceiling = 0;   ///< work, while VCOP is busy
  double bytes_ceiling = 0;  ///< DDR bytes, while DMA is busy
  bool compute_bound = false;

  explicit Roofline(const Profile& profile);

  std::string_view verdict() const { return compute_bound ? "compute-bound" : "transfer-bound"; }
  std::string svg(std::string_view title) const;
};

}  // namespace vcop::cli
