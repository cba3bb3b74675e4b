#pragma once

#include "save/catalogue.hpp"
#include "save/leases.hpp"
#include "save/pager.hpp"

namespace karst::detail {

/// The volumes that a shard starts with.
struct ShardClaims {
    std::vector<std::size_t> of_layout;  ///< By their places in it.
    std::vector<std::string> others;     ///< From the save, in their order; fragments last.
    /// The shard that saved the layout's volumes last, if this one goes on in its place.
    std::optional<std::string> predecessor;
};

/// Takes their leases, and reports to the pager those that another shard has. With no shard's
/// name, all of the save is its own.
Result<ShardClaims> claim_volumes(std::span<const VolumeDef> layout, const std::string& shard,
                                  const SavedVolumeStates& standings, Leases& leases, Pager& pager);

}  // namespace karst::detail
