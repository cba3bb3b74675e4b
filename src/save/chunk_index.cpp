#include "save/chunk_index.hpp"

#include <bit>

#include "core/bytes.hpp"
#include "core/checks.hpp"

namespace karst::detail {
namespace {

constexpr int ways = 64;

constexpr std::uint64_t bit_of(int way) { return std::uint64_t{1} << way; }
int count_before(std::uint64_t mask, int way) { return std::popcount(mask & (bit_of(way) - 1)); }

}  // namespace

ChunkIndex::Slot& ChunkIndex::Node::at(int way) { return slots[count_before(mask, way)]; }

ChunkIndex::Slot& ChunkIndex::Node::add(int way) {
    if (has(way)) return at(way);
    mask |= bit_of(way);
    is_changed = true;
    return *slots.emplace(slots.begin() + count_before(mask, way));
}

void ChunkIndex::Node::remove(int way) {
    slots.erase(slots.begin() + count_before(mask, way));
    mask &= ~bit_of(way);
    is_changed = true;
}

int ChunkIndex::Place::way_to(ChunkPos position) const {
    const ChunkPos step = coarser<ChunkSpace>(position - corner, 2 * tier);
    return step.x + 4 * step.y + 16 * step.z;
}

ChunkIndex::Place ChunkIndex::Place::child(int way) const {
    const int side = 1 << 2 * tier;
    return {tier - 1, corner + ChunkPos{way % 4 * side, way / 4 % 4 * side, way / 16 * side}};
}

// The product spreads the bits of a row over the rows and the slices, with no carry.
std::uint64_t ChunkIndex::Place::ways_into(const ChunkBox& other) const {
    const ChunkBox part = other & box();
    const ChunkBox steps =
        coarser<ChunkSpace>(ChunkBox{part.min - corner, part.max - corner}, 2 * tier);
    std::uint64_t mask = 1;
    for (int axis = 0; axis < 3; ++axis) {
        std::uint64_t along = 0;
        for (int i = steps.min[axis]; i < steps.max[axis]; ++i) along |= bit_of(i << 2 * axis);
        mask *= along;
    }
    return mask;
}

ChunkIndex::ChunkIndex(Pager& pager, const VolumeKeys& volume_keys, int level,
                       const ChunkBox& extent, bool is_stored, Salvage salvage)
    : pager_(pager),
      volume_keys_(volume_keys),
      level_(level),
      extent_(extent),
      salvage_(std::move(salvage)),
      top_{0, extent.min} {
    while (!top_.box().contains(extent)) ++top_.tier;
    if (!is_stored) root_.node = std::make_unique<Node>(Node{.is_changed = true});
}

std::optional<ChunkIndex::Value> ChunkIndex::find(ChunkPos position) const {
    if (!extent_.contains(position)) return {};
    Slot* slot = &root_;
    for (Place place = top_; place.tier >= 0;) {
        Node* node = open(*slot, place);
        const int way = place.way_to(position);
        if (node == nullptr || !node->has(way)) return {};
        slot = &node->at(way);
        place = place.child(way);
    }
    return slot->value;
}

bool ChunkIndex::any_in(const ChunkBox& box) const { return any_in(root_, top_, box & extent_); }

std::vector<ChunkPos> ChunkIndex::positions_in(const ChunkBox& box) const {
    std::vector<ChunkPos> positions;
    list(root_, top_, box & extent_, positions);
    return positions;
}

std::optional<ChunkIndex::Value> ChunkIndex::set(ChunkPos position, std::optional<Value> value) {
    assert(extent_.contains(position));
    return set(root_, top_, position, value);
}

void ChunkIndex::note(ChunkPos position, Value value) {
    Slot* slot = &root_;
    for (Place place = top_; place.tier >= 0; place = place.child(place.way_to(position))) {
        if (!slot->node) return;
        slot = &slot->node->add(place.way_to(position));
    }
    slot->value = value;
}

void ChunkIndex::add_writes(std::vector<Storage::Write>& writes) const {
    for (const Place& place : emptied_) writes.push_back({key_of(place), std::nullopt});
    if (root_.node) add_writes(*root_.node, top_, writes);
}

ChunkIndex::Node* ChunkIndex::open(Slot& slot, const Place& place) const {
    if (slot.node) return slot.node.get();
    const std::optional<Blob> blob = pager_.read(key_of(place));
    if (!blob) return nullptr;
    slot.node = decode(*blob, place);
    if (!slot.node) slot.node = rebuild(place);
    return slot.node.get();
}

std::unique_ptr<ChunkIndex::Node> ChunkIndex::decode(const Blob& blob, const Place& place) {
    if (blob.state != Blob::State::sound) return {};
    ByteReader in(blob.bytes);
    auto node = std::make_unique<Node>(Node{.mask = in.fixed()});
    node->slots.resize(std::popcount(node->mask));
    for (Slot& slot : node->slots) slot.value = place.tier == 0 ? in.natural() : 0;
    return in.done() ? std::move(node) : nullptr;
}

std::unique_ptr<ChunkIndex::Node> ChunkIndex::rebuild(const Place& place) const {
    const Pager::Impatience patience(pager_, false);
    const Pager::Watch watch(pager_);
    auto node = std::make_unique<Node>(Node{.is_changed = true});
    for (int way = 0; way < ways; ++way) {
        if ((place.ways_into(extent_) & bit_of(way)) == 0) continue;
        if (place.tier == 0) {
            if (const auto value = salvage_(place.child(way).corner)) node->add(way).value = *value;
        } else if (const auto blob = pager_.read(key_of(place.child(way)));
                   blob && blob->state != Blob::State::missing) {
            node->add(way);
        }
    }
    if (watch.missed()) return {};
    pager_.report({SaveEvent::Kind::damaged, volume_keys_.volume(),
                   damaged_save("the index of volume " + in_quotes(volume_keys_.volume()) +
                                " had to be made again from its chunks")
                       .message});
    return node;
}

bool ChunkIndex::any_in(Slot& slot, const Place& place, const ChunkBox& box) const {
    Node* node = open(slot, place);
    if (node == nullptr) return true;
    if (node->mask == 0) return false;
    for (std::uint64_t left = node->mask & place.ways_into(box); left != 0; left &= left - 1) {
        if (place.tier == 0) return true;
        const int way = std::countr_zero(left);
        const Place child = place.child(way);
        if (box.contains(child.box()) || any_in(node->at(way), child, box)) return true;
    }
    return false;
}

void ChunkIndex::list(Slot& slot, const Place& place, const ChunkBox& box,
                      std::vector<ChunkPos>& out) const {
    Node* node = open(slot, place);
    if (node == nullptr) return;
    for (std::uint64_t left = node->mask & place.ways_into(box); left != 0; left &= left - 1) {
        const int way = std::countr_zero(left);
        if (place.tier == 0) {
            out.push_back(place.child(way).corner);
        } else {
            list(node->at(way), place.child(way), box, out);
        }
    }
}

std::optional<ChunkIndex::Value> ChunkIndex::set(Slot& slot, const Place& place, ChunkPos position,
                                                 std::optional<Value> value) {
    Node* node = open(slot, place);
    const int way = place.way_to(position);
    if (node == nullptr || (!value && !node->has(way))) return {};
    if (place.tier == 0) {
        const auto before = node->has(way) ? std::optional(node->at(way).value) : std::nullopt;
        node->is_changed = node->is_changed || value != before;
        if (value) node->add(way).value = *value;
        if (!value) node->remove(way);
        return before;
    }
    if (!node->has(way)) node->add(way).node = std::make_unique<Node>();
    Slot& child = node->at(way);
    const std::optional<Value> before = set(child, place.child(way), position, value);
    if (child.node && child.node->mask == 0) {
        emptied_.insert(place.child(way));
        node->remove(way);
    }
    return before;
}

void ChunkIndex::add_writes(Node& node, const Place& place,
                            std::vector<Storage::Write>& writes) const {
    ByteWriter out;
    out.fixed(node.mask);
    for (std::uint64_t left = node.mask; left != 0; left &= left - 1) {
        const int way = std::countr_zero(left);
        const Slot& slot = node.at(way);
        if (place.tier == 0) out.natural(slot.value);
        if (slot.node) add_writes(*slot.node, place.child(way), writes);
    }
    if (node.is_changed) writes.push_back(sealed(key_of(place), out.take()));
}

void ChunkIndex::copy_from(const ChunkIndex& other) {
    root_ = copy_of(other.root_);
    emptied_ = other.emptied_;
}

ChunkIndex::Slot ChunkIndex::copy_of(const Slot& slot) {
    Slot copy{slot.value};
    if (!slot.node) return copy;
    copy.node = std::make_unique<Node>();
    copy.node->mask = slot.node->mask;
    copy.node->is_changed = slot.node->is_changed;
    for (const Slot& way : slot.node->slots) copy.node->slots.push_back(copy_of(way));
    return copy;
}

}  // namespace karst::detail
