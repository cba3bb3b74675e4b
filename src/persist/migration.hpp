#pragma once

#include "save/catalogue.hpp"
#include "save/leases.hpp"
#include "save/pager.hpp"
#include "volume/blueprint.hpp"

namespace karst::detail {

/// Lays what was changed in a stored volume over other ground, about their centres and along their
/// own axes, and gives the new slot that holds the result. The old one is only read.
Result<std::uint32_t> migrate(const Head& from, const Blueprint& to, Pager& pager,
                              const Leases& leases);

}  // namespace karst::detail
