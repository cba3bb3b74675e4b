#pragma once

#include <set>

#include "save/format.hpp"
#include "save/pager.hpp"

namespace karst::detail {

/// What a world must know of a volume's stored edits without reading them.
struct Tally {
    bool has_index = false;  ///< Whether any chunk was ever stored.
    std::int64_t chunks = 0, plants = 0;
    std::uint64_t hash = 0;           ///< The sum of the chunks'.
    std::set<std::string> materials;  ///< That any chunk has, or had.
};

Storage::Write tally_write(const Shelf& shelf, const Tally& tally);

/// None unless the blob is sound.
std::optional<Tally> decode_tally(const Blob& blob);

/// Of a shelf that has been written. If the tally is damaged, this reports that and counts again.
Result<Tally> tally_in(const Blob& blob, Pager& pager, const Shelf& shelf, const Palette& palette);

/// From the chunks and plants themselves, less those that are damaged.
Result<Tally> recount(Storage& storage, const Shelf& shelf, const Palette& palette);

/// Adds the names of the chunk's materials.
void add_materials(Tally& tally, const Chunk& chunk, const Palette& palette);

/// The volume's first that holds nothing, from a slot on.
Result<Shelf> free_shelf(Storage& storage, const std::string& volume, std::uint32_t first = 0);

}  // namespace karst::detail
