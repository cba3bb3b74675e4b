#pragma once

#include <set>

#include "save/format.hpp"
#include "save/pager.hpp"

namespace karst::detail {

/// What a world must know of a volume's stored edits without reading them.
struct EditTotals {
    bool has_index = false;  ///< Whether any chunk was ever stored.
    std::int64_t chunks = 0, plants = 0;
    std::uint64_t hash = 0;           ///< The sum of the chunks'.
    std::set<std::string> materials;  ///< That any chunk has, or had.
};

Storage::Write totals_write(const VolumeKeys& volume_keys, const EditTotals& totals);

/// None unless the blob is sound.
std::optional<EditTotals> decode_totals(const Blob& blob);

/// Of a slot that has been written. If the totals are damaged, this reports that and counts again.
Result<EditTotals> totals_in(const Blob& blob, Pager& pager, const VolumeKeys& volume_keys,
                             const Palette& palette);

/// From the chunks and plants themselves, less those that are damaged.
Result<EditTotals> recount(Storage& storage, const VolumeKeys& volume_keys, const Palette& palette);

/// Adds the names of the chunk's materials.
void add_materials(EditTotals& totals, const Chunk& chunk, const Palette& palette);

/// The volume's first that holds nothing, from a slot on.
Result<VolumeKeys> free_keys(Storage& storage, const std::string& volume, std::uint32_t first = 0);

}  // namespace karst::detail
