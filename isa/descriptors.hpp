// Cuts the window of a FETCH or a DRAIN into the descriptors that DMA runs.
#pragma once

#include <cstddef>
#include <vector>

#include "isa/program.hpp"

namespace vcop::isa {

/// The descriptors that a FETCH or DRAIN becomes, in the order in which they run. The frame's end names the
/// frame or view that the transfer names. A replicated border reads the frame's edge again, with strides of
/// 0.
std::vector<Descriptor> descriptors(const Program& program, const Transfer& transfer, std::size_t tile = 0);

/// Replaces what is in `list` with the descriptors of any window of a transfer.
void cut_into_descriptors(const Program& program, const Transfer& transfer, const Window& window,
                          std::vector<Descriptor>& list);

}  // namespace vcop::isa
