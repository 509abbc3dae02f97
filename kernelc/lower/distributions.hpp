// The methods that choose the distribution of a load or a store.
#pragma once

#include <optional>

#include "base/element_type.hpp"
#include "isa/instruction.hpp"
#include "kernelc/lower/command_builder.hpp"

namespace vcop::kernelc {

/// `method` is null for an access that has none. Each throws base::Error if there is no such method, if its
/// arguments are wrong, or if it does not suit the type or the kind of command.
isa::LoadDistribution load_distribution(const ast::Expression* method, base::ElementType type,
                                        const std::optional<Marker>& marker);
isa::StoreDistribution store_distribution(const ast::Expression* method, base::ElementType type,
                                          const std::optional<Marker>& marker);

}  // namespace vcop::kernelc
