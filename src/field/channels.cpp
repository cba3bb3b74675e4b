#include "field/channels.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

template <class Plane, class Value>
void carry(const Plane& before, const std::vector<Value>& from, const Plane& after,
           std::vector<Value>& to) {
    to = from;
    for (std::size_t i = 0; i < to.size(); ++i) {
        if (before[i] != after[i]) to[i] = {};
    }
}

template <class Value>
void drop_if_unused(std::vector<Value>& channel) {
    if (std::ranges::all_of(channel, [](const Value& value) { return value == Value{}; })) {
        channel = std::vector<Value>();
    }
}

template <class Value>
void set(std::vector<Value>& channel, std::size_t index, const Value& value) {
    if (channel.empty() && value == Value{}) return;
    channel.resize(chunk_voxels);
    channel[index] = value;
}

}  // namespace

void carry_channels(const Chunk& before, Chunk& after) {
    carry(before.material, before.wear, after.material, after.wear);
    carry(before.material, before.blend, after.material, after.blend);
    carry(before.distance, before.sculpted, after.distance, after.sculpted);
    drop_unused_channels(after);
}

void mark_sculpted(const Chunk& base, const Chunk& before, Chunk& after) {
    after.sculpted.resize(chunk_voxels);
    std::uint8_t* const marks = after.sculpted.data();
    for (std::size_t i = 0; i < chunk_voxels; ++i) {
        const Steps steps = after.distance[i];
        const bool moved = steps != before.distance[i];
        const bool is_new = steps != base.distance[i];
        marks[i] |= static_cast<std::uint8_t>(moved && is_new && !is_deep(steps));
    }
    drop_if_unused(after.sculpted);
}

void drop_unused_channels(Chunk& chunk) {
    drop_if_unused(chunk.wear);
    drop_if_unused(chunk.blend);
    drop_if_unused(chunk.sculpted);
}

void copy_voxel(const Chunk& from, std::size_t index, Chunk& to) {
    to.distance[index] = from.distance[index];
    to.material[index] = from.material[index];
    set(to.wear, index, from.wear_at(index));
    set(to.blend, index, from.blend_at(index));
    set(to.sculpted, index, static_cast<std::uint8_t>(from.is_sculpted(index)));
}

}  // namespace karst::detail
