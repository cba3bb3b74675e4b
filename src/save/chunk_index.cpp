#include "save/chunk_index.hpp"

#include <cstdlib>

#include "core/bytes.hpp"
#include "core/copy_on_write.hpp"
#include "save/missing_chunks.hpp"

namespace karst::detail {
namespace {

constexpr std::uint64_t bit_of(int way) { return std::uint64_t{1} << way; }

constexpr auto leave_unread = [](const auto& /*node*/, const auto& /*place*/) { return false; };

}  // namespace

std::size_t ChunkIndex::Ways::place_of(int way) const {
    return std::popcount(mask & (bit_of(way) - 1));
}

ChunkIndex::Slot& ChunkIndex::Ways::add(int way) {
    if (has(way)) return slots[place_of(way)];
    mask |= bit_of(way);
    is_changed = true;
    return *slots.emplace(slots.begin() + static_cast<std::ptrdiff_t>(place_of(way)));
}

// The list can be too long to end by recursion.
ChunkIndex::Dropped::~Dropped() {
    while (is_sole_owner(next)) next = std::shared_ptr(std::move(next->next));
}

int ChunkIndex::Place::way_to(ChunkPos position) const {
    const ChunkPos step = coarser<ChunkSpace>(position - corner, 2 * tier);
    return step.x + 4 * step.y + 16 * step.z;
}

ChunkIndex::Place ChunkIndex::Place::child(int way) const {
    const int side = 1 << 2 * tier;
    return {tier - 1, corner + ChunkPos{way % 4 * side, way / 4 % 4 * side, way / 16 * side}};
}

std::uint64_t ChunkIndex::Place::ways_into(const ChunkBox& other) const {
    const ChunkBox part = other & box();
    return mask_of(coarser<ChunkSpace>(ChunkBox{part.min - corner, part.max - corner}, 2 * tier));
}

ChunkIndex::ChunkIndex(Pager& pager, VolumeKeys keys, int level,
                       std::shared_ptr<const Palette> palette, const ChunkBox& extent,
                       bool is_stored)
    : stored_(new Stored{pager.source(), std::move(keys), level, std::move(palette), extent}),
      pager_(&pager),
      top_{0, extent.min},
      root_(std::make_shared<Node>(!is_stored)),
      is_all_loaded_(!is_stored) {
    while (!top_.box().contains(extent)) ++top_.tier;
    root_->is_changed = !is_stored;
}

ChunkIndex ChunkIndex::snapshot() const {
    ChunkIndex copy = *this;
    copy.pager_ = nullptr;
    return copy;
}

Result<> ChunkIndex::load(const ChunkBox& box, Depth depth) const {
    if (missing_ && depth == Depth::chunks) {
        if (auto known = require_known(box); !known) return known;
    }
    if (is_all_loaded_) return {};
    const ChunkBox part = box & extent();
    const auto is_loaded = [&](const Slot& slot, ChunkPos /*position*/) {
        if (depth != Depth::chunks || !slot.page) return true;
        // Or a box that takes several updates to read would lose its first chunks meanwhile.
        if (const std::int64_t now = source().clock(); slot.page->used != now)
            slot.page->used = now;
        return bool{slot.page->is_loaded};
    };
    if (part.empty() || walk(*root_, top_, part, depth, leave_unread, is_loaded)) return {};
    std::int64_t no_limit = INT64_MAX;
    if (pager_ == nullptr || pager_->may_wait()) return read(part, depth, no_limit);
    return pager_->request(part.count(), [index = snapshot(), part, depth](std::int64_t& left) {
        return index.read(part, depth, left);
    });
}

Result<> ChunkIndex::require_known(const ChunkBox& box) const {
    const bool is_as_is = pager_ != nullptr && pager_->takes_as_is();
    return missing_ && !is_as_is ? missing_->require(box) : Result<>{};
}

Result<> ChunkIndex::load_to_draw(const ChunkBox& box) const {
    if (missing_) missing_->wish_for(box);
    return load(box);
}

bool ChunkIndex::is_unknown(const ChunkBox& box) const {
    const bool is_as_is = pager_ != nullptr && pager_->takes_as_is();
    return missing_->any_in(box) ||
           (!is_as_is && (!missing_->is_listed(box) || missing_->is_rough(box & extent())));
}

MissingChunks& ChunkIndex::change_missing() { return writable(missing_); }

Result<bool> ChunkIndex::any_in(const ChunkBox& box) const {
    if (missing_ && is_unknown(box)) return true;
    if (const std::optional<bool> known = search(box)) return *known;
    if (auto loaded = load(box, Depth::nodes); !loaded) return loaded.error();
    return may_have(box);
}

Result<std::vector<ChunkPos>> ChunkIndex::positions_in(const ChunkBox& box) const {
    std::vector<ChunkPos> positions;
    if (auto loaded = load(box, Depth::nodes); !loaded) return loaded.error();
    walk(*root_, top_, box & extent(), Depth::nodes, leave_unread,
         [&](const Slot& /*slot*/, ChunkPos position) {
             positions.push_back(position);
             return true;
         });
    return positions;
}

Result<std::vector<CellPos>> ChunkIndex::cells_in(const ChunkBox& box) const {
    std::vector<CellPos> cells;
    const ChunkBox whole = grid().chunks_in(grid().cells_of(box));
    if (auto loaded = load(whole, Depth::cells); !loaded) return loaded.error();
    walk(*root_, top_, whole & extent(), Depth::cells, leave_unread,
         [&](const Slot& /*slot*/, ChunkPos position) {
             const CellPos cell = grid().cell_of(position);
             if (cells.empty() || cells.back() != cell) cells.push_back(cell);
             return true;
         });
    return cells;
}

Result<ChunkRef> ChunkIndex::chunk(ChunkPos position) const {
    if (auto loaded = load(ChunkBox::of(position)); !loaded) return loaded.error();
    return pinned(position);
}

Result<ChunkRef> ChunkIndex::peek(ChunkPos position) const {
    if (auto known = missing_ ? missing_->require(ChunkBox::of(position), {}) : Result<>{}; !known)
        return known.error();
    if (auto loaded = snapshot().load(ChunkBox::of(position), Depth::nodes); !loaded)
        return loaded.error();
    const Slot* slot = *find(position);
    if (slot == nullptr || !slot->page) return ChunkRef{};
    return slot->page->is_loaded ? slot->page->blob.chunk : read_page(*slot->page, position, false);
}

ChunkRef ChunkIndex::pinned(ChunkPos position) const {
    const std::optional<const Slot*> slot = find(position);
    if (slot && (*slot == nullptr || !(*slot)->page)) return {};
    if (!slot || !(*slot)->page->is_loaded) {
        // The caller has pinned too little. It must never get the base in the chunk's place.
        assert(false);
        ChunkIndex as_is = snapshot();
        as_is.missing_.reset();
        const Result<ChunkRef> late = as_is.chunk(position);
        if (!late) std::abort();
        return *late;
    }
    Page& page = *(*slot)->page;
    // Threads that read one chunk would take turns at its memory if each wrote to it.
    if (const std::int64_t now = source().clock(); page.used != now) page.used = now;
    return page.blob.chunk;
}

std::optional<ChunkIndex::Value> ChunkIndex::value(ChunkPos position) const {
    const Slot* slot = find(position).value_or(nullptr);
    return slot != nullptr ? std::optional(slot->value) : std::nullopt;
}

const ChunkIndex::Page* ChunkIndex::page(ChunkPos position) const {
    const Slot* slot = find(position).value_or(nullptr);
    return slot != nullptr && slot->page && slot->page->is_loaded ? slot->page.get() : nullptr;
}

std::optional<ChunkIndex::Value> ChunkIndex::set(ChunkPos position, std::optional<Value> value) {
    if (!value) return this->value(position) ? erase(root_, top_, position) : std::nullopt;
    std::optional<Value> before;
    slot_to_change(position, *value, before);
    return before;
}

std::optional<ChunkIndex::Value> ChunkIndex::set(ChunkPos position, Value value, ChunkRef chunk) {
    std::optional<Value> before;
    std::shared_ptr<Page>& page = slot_to_change(position, value, before).page;
    assert(!page || page->is_loaded);
    if (!is_sole_owner(page)) {
        page = std::make_shared<Page>();
        page->is_loaded.store(true, std::memory_order_relaxed);
    }
    page->blob = {Blob::State::sound, std::move(chunk)};
    page->used.store(source().clock(), std::memory_order_relaxed);
    return before;
}

void ChunkIndex::unload(ChunkPos position) {
    std::optional<Value> before;
    const Value same = *value(position);
    slot_to_change(position, same, before) = unloaded_slot(0, same);
    is_all_loaded_ = false;
}

void ChunkIndex::drop_nodes(std::int64_t recent, std::span<const ChunkPos> kept) {
    std::set<Place> ways_there{top_};
    for (const ChunkPos position : kept) {
        for (Place place = top_; place.tier > 0;)
            ways_there.insert(place = place.child(place.way_to(position)));
    }
    stored_->slots = drop_nodes(root_, top_, recent, ways_there);
    stored_->emptied.clear();
    if (dropped_->nodes.empty()) return;
    is_all_loaded_ = false;
    dropped_->next = std::make_shared<Dropped>();
    dropped_ = std::shared_ptr(dropped_->next);
}

std::int64_t ChunkIndex::drop_nodes(std::shared_ptr<Node>& node, const Place& place,
                                    std::int64_t recent, const std::set<Place>& kept) {
    if (!node->is_loaded) return 0;
    std::int64_t below = 0;
    std::size_t i = 0;
    for (std::uint64_t left = node->mask; place.tier > 0 && left != 0; left &= left - 1) {
        below += drop_nodes(writable(node).slots[i++].node, place.child(std::countr_zero(left)),
                            recent, kept);
    }
    const auto has_chunk = [](const Slot& slot) { return slot.page && slot.page->is_loaded; };
    if (below > 0 || node->used >= recent || kept.contains(place) ||
        std::ranges::any_of(node->slots, has_chunk))
        return below + std::ssize(node->slots);
    const std::shared_ptr<Node>& old = dropped_->nodes.emplace_back(std::move(node));
    node = std::make_shared<Node>();
    node->dropped = old;
    return 0;
}

void ChunkIndex::note_saved(ChunkPos position, Value value, std::optional<Blob> blob) {
    is_all_loaded_ = false;
    std::shared_ptr<Node>* node = &root_;
    for (Place place = top_;; place = place.child(place.way_to(position))) {
        // A worker may be about to fill it with what the storage had before.
        if (!*node || !(*node)->is_loaded) {
            *node = std::make_shared<Node>();
            return;
        }
        if (!(*node)->has(place.way_to(position))) ++stored_->slots;
        Slot& slot = writable(*node).add(place.way_to(position));
        if (place.tier == 0) {
            slot = unloaded_slot(0, value);
            if (!slot.page || !blob) return;
            slot.page->blob = *std::move(blob);
            slot.page->is_loaded = true;
            return;
        }
        node = &slot.node;
    }
}

void ChunkIndex::add_writes(std::vector<Storage::Write>& writes) const {
    for (const Place& place : stored_->emptied) writes.push_back({key_of(place), std::nullopt});
    add_writes(*root_, top_, writes);
}

std::optional<bool> ChunkIndex::search(const ChunkBox& box) const {
    const ChunkBox part = box & extent();
    return part.empty() ? false : search(*root_, top_, part);
}

std::optional<bool> ChunkIndex::search(const Node& node, const Place& place, const ChunkBox& box) {
    if (!node.is_loaded) return {};
    std::optional<bool> answer = false;
    if (node.mask == 0) return answer;
    for (std::uint64_t left = node.mask & place.ways_into(box); left != 0; left &= left - 1) {
        const int way = std::countr_zero(left);
        const Place child = place.child(way);
        if (place.tier == 0 || box.contains(child.box())) return true;
        const std::optional<bool> below = search(*node.slots[node.place_of(way)].node, child, box);
        if (below == true) return true;
        if (!below) answer.reset();
    }
    return answer;
}

std::optional<const ChunkIndex::Slot*> ChunkIndex::find(ChunkPos position) const {
    if (!extent().contains(position)) return nullptr;
    const Node* node = root_.get();
    for (Place place = top_; node->is_loaded;) {
        const int way = place.way_to(position);
        if (!node->has(way)) return nullptr;
        const Slot& slot = node->slots[node->place_of(way)];
        if (place.tier == 0) return &slot;
        node = slot.node.get();
        place = place.child(way);
    }
    return {};
}

ChunkIndex::Slot& ChunkIndex::slot_to_change(ChunkPos position, Value value,
                                             std::optional<Value>& before) {
    assert(extent().contains(position) && find(position));
    Node* node = &writable(root_);
    Place place = top_;
    for (; place.tier > 0; place = place.child(place.way_to(position))) {
        std::shared_ptr<Node>& child = node->add(place.way_to(position)).node;
        if (!child) {
            child = std::make_shared<Node>(true);
            ++stored_->slots;
        }
        node = &writable(child);
    }
    const bool is_new = !node->has(place.way_to(position));
    Slot& slot = node->add(place.way_to(position));
    if (is_new) ++stored_->slots;
    if (!is_new) before = slot.value;
    node->is_changed = node->is_changed || value != slot.value;
    slot.value = value;
    return slot;
}

std::optional<ChunkIndex::Value> ChunkIndex::erase(std::shared_ptr<Node>& node, const Place& place,
                                                   ChunkPos position) {
    Node& own = writable(node);
    const int way = place.way_to(position);
    const auto slot = own.slots.begin() + static_cast<std::ptrdiff_t>(own.place_of(way));
    const std::optional<Value> before =
        place.tier == 0 ? slot->value : erase(slot->node, place.child(way), position);
    if (place.tier > 0 && slot->node->mask != 0) return before;
    if (place.tier > 0) stored_->emptied.insert(place.child(way));
    own.slots.erase(slot);
    own.mask &= ~bit_of(way);
    own.is_changed = true;
    return before;
}

void ChunkIndex::add_writes(const Node& node, const Place& place,
                            std::vector<Storage::Write>& out) const {
    if (!node.is_loaded) return;
    ByteWriter bytes;
    bytes.fixed(node.mask);
    for (std::uint64_t left = node.mask; left != 0; left &= left - 1) {
        const int way = std::countr_zero(left);
        const Slot& slot = node.slots[node.place_of(way)];
        if (place.tier == 0) bytes.natural(slot.value);
        if (slot.node) add_writes(*slot.node, place.child(way), out);
    }
    if (node.is_changed) out.push_back(sealed(key_of(place), bytes.take()));
}

}  // namespace karst::detail
