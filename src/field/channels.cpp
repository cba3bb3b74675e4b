#include "field/channels.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

template <class Value>
void carry(const Chunk& before, const std::vector<Value>& from, const Chunk& after,
           std::vector<Value>& to) {
    to = from;
    for (std::size_t i = 0; i < to.size(); ++i) {
        if (before.material[i] != after.material[i]) to[i] = {};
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
    carry(before, before.wear, after, after.wear);
    carry(before, before.blend, after, after.blend);
    drop_unused_channels(after);
}

void drop_unused_channels(Chunk& chunk) {
    drop_if_unused(chunk.wear);
    drop_if_unused(chunk.blend);
}

void copy_voxel(const Chunk& from, std::size_t index, Chunk& to) {
    to.distance[index] = from.distance[index];
    to.material[index] = from.material[index];
    set(to.wear, index, from.wear_at(index));
    set(to.blend, index, from.blend_at(index));
}

}  // namespace karst::detail
