#include "edit/brush_grid.hpp"

#include <cstring>

#include "edit/ground_around.hpp"
#include "edit/stroke.hpp"

namespace karst::detail {
namespace {

/// Gives each voxel the value of its neighbour toward the rock's outermost layer.
void spread_from_surface(const Steps* distance, const std::array<std::ptrdiff_t, 3>& strides,
                         std::ptrdiff_t size, const std::uint8_t* from, std::uint8_t* to) {
    const auto [x, y, z] = strides;
    const std::array offsets = {-x, x, -y, y, -z, z};
    // A row's ends see the rows before and after it. That spoils only the margin, a voxel a sweep.
    for (std::ptrdiff_t i = z, last = size - z; i < last; ++i) {
        const auto flip = static_cast<Steps>(distance[i] < 0 ? -1 : 0);
        auto nearest = static_cast<Steps>(distance[i] ^ flip);
        const std::uint8_t own = from[i];
        std::uint8_t value = own;
        const auto consider = [&](std::ptrdiff_t at) {
            const auto other = static_cast<Steps>(distance[at] ^ flip);
            const std::uint8_t theirs = from[at];
            value = other < nearest ? theirs : value;
            nearest = other < nearest ? other : nearest;
        };
        for (const std::ptrdiff_t offset : offsets) consider(i + offset);
        to[i] = static_cast<Steps>(nearest & flip) < 0 ? own : value;
    }
}

}  // namespace

BrushGrid::BrushGrid(const Field& field, const VoxelBox& part, const Palette& palette, int hardest)
    : part_(part), palette_(palette) {
    grid_.reset(part.grown(Stroke::margin));
    field.read(grid_.view());
    next_.assign(distance(), distance() + size() + GridView::slack);
    floor_.assign(next_.size(), deep_air);
    for (std::size_t id = 1; id <= palette.materials().size(); ++id) {
        const int hardness = palette.hardness(static_cast<std::uint8_t>(id));
        const bool moves = hardness != 0 && hardness <= hardest;
        resistance_of_[id] = moves ? static_cast<std::uint8_t>(hardness - 1) : fixed;
        if (moves && spare_material_ == 0) spare_material_ = static_cast<std::uint8_t>(id);
    }
    find_most_resistance();
}

void BrushGrid::find_most_resistance() {
    if (palette_.yields_to(1)) return;
    for (const std::uint8_t id : std::span(grid_.material(), size())) {
        most_resistance_ = std::max(most_resistance_, resistance_of_[id]);
    }
}

void BrushGrid::fill_beyond_sides(const Field& field, const GroundAround& around,
                                  std::span<const Solid> dug) {
    to_sides_.assign(next_.size(), deep_rock);
    field.base().clip(box(), to_sides_.data());
    std::vector<Steps> to_dug(next_.size(), deep_air);
    for (const Solid& solid : dug) add_solid(solid, box(), to_dug.data());
    JoinedField joined({field, around.frame, palette_, {}, around.has_cut_sides}, box());
    for (const GroundPart& neighbour : around.neighbours) joined.add(neighbour);

    const GridView voxels = grid_.view();
    std::size_t next_index = 0;
    box().for_each([&](VoxelPos voxel) {
        const std::size_t i = next_index++;
        const bool is_inside = to_sides_[i] < 0;
        if (to_sides_[i] == deep_rock || (is_inside && voxels.distance[i] > to_sides_[i])) return;
        const Steps ground = std::max(joined.ground_at(voxel), static_cast<Steps>(~to_dug[i]));
        next_[i] = voxels.distance[i] = std::min(voxels.distance[i], ground);
        if (!is_inside && ground < 0) voxels.material[i] = joined.material_at(voxel);
    });
    at_first_ = next_;
    find_most_resistance();
}

void BrushGrid::allow_growth(MaterialId material, const Base& base, std::span<const Solid> clips) {
    if (spare_material_ == 0) return;
    material_ = palette_.is_bedrock(material.value) ? std::uint8_t{0} : material.value;
    for (const Solid& clip : clips) add_solid(clip, box(), floor_.data());
    for (Steps& steps : floor_) steps = static_cast<Steps>(~steps);
    if (to_sides_.empty()) base.clip(box(), floor_.data());
}

std::array<std::ptrdiff_t, 3> BrushGrid::strides() const {
    const VoxelPos sides = box().size();
    return {1, sides.x, std::ptrdiff_t{sides.x} * sides.y};
}

const std::uint8_t* BrushGrid::find_resistance() {
    if (most_resistance_ == 0) return nullptr;
    resistance_.resize(next_.size());
    std::ranges::transform(std::span(grid_.material(), size()), resistance_.begin(),
                           [table = resistance_of_.data()](std::uint8_t id) { return table[id]; });
    spread_ = resistance_;
    for (int sweep = 0; sweep < Stroke::margin; ++sweep) {
        spread_from_surface(distance(), strides(), static_cast<std::ptrdiff_t>(size()),
                            resistance_.data(), spread_.data());
        resistance_.swap(spread_);
    }
    return resistance_.data();
}

void BrushGrid::commit() {
    const GridView voxels = grid_.view();
    const auto width = static_cast<std::size_t>(part_.size().x);
    const Steps* const floor = floor_.data();
    const Steps* const now = voxels.distance;
    Steps* const next = next_.data();
    const bool has_fixed = most_resistance_ == fixed;
    for_each_row(part_, [&](VoxelPos row) {
        const std::size_t first = box().index(row);
        const std::size_t last = first + width;
        if (std::memcmp(next + first, now + first, width) == 0) return;
        for (std::size_t i = first; i < last; ++i) {
            next[i] = std::max(next[i], std::min(now[i], floor[i]));
        }
        for (std::size_t i = first; i < last; ++i) {
            if (has_fixed && next[i] > now[i]) hold_fixed_rock(i);
            if ((next[i] & ~now[i]) < 0) grown_.push_back(i);
        }
    });
    give_materials();
    for_each_row(part_, [&](VoxelPos row) {
        const std::size_t first = box().index(row);
        if (std::memcmp(next + first, now + first, width) == 0) return;
        changed_ = true;
        std::uint8_t* const material = voxels.material;
        for (std::size_t i = first, last = first + width; i < last; ++i) {
            material[i] = next[i] < 0 ? material[i] : std::uint8_t{0};
        }
        std::memcpy(voxels.distance + first, next + first, width);
    });
}

std::array<std::size_t, 6> BrushGrid::neighbours(std::size_t i) const {
    const auto [x, y, z] = strides();
    return {i - x, i + x, i - y, i + y, i - z, i + z};
}

bool BrushGrid::is_fixed(std::size_t i) const {
    return resistance_of_[grid_.material()[i]] == fixed;
}

// The surface crosses an edge where its two distances say, so both ends must keep theirs.
void BrushGrid::hold_fixed_rock(std::size_t i) {
    constexpr Steps half_out = steps_per_voxel / 2 - 1;
    constexpr Steps half_in = ~half_out;
    const Steps* const now = distance();
    const auto highest = [&](std::size_t rock) {
        const bool bare =
            std::ranges::any_of(neighbours(rock), [&](std::size_t at) { return now[at] >= 0; });
        return bare ? now[rock] : std::max(now[rock], half_in);
    };
    if (is_fixed(i)) {
        next_[i] = std::min(next_[i], highest(i));
        return;
    }
    if (next_[i] < 0) return;
    for (const std::size_t other : neighbours(i)) {
        if (!is_fixed(other)) continue;
        // A face that is laid bare lies halfway, wherever the last pass happened to stop.
        next_[i] = now[i] < 0 ? half_out : now[i];
        if (now[i] < 0) next_[other] = highest(other);
    }
}

/// That of the deepest neighbour that is not bedrock, or none.
std::uint8_t BrushGrid::material_beside(std::size_t i) const {
    std::uint8_t found = 0;
    int deepest = deep_air + 1;
    for (const std::size_t other : neighbours(i)) {
        const std::uint8_t id = grid_.material()[other];
        if (id == 0 || palette_.is_bedrock(id) || distance()[other] >= deepest) continue;
        found = id;
        deepest = distance()[other];
    }
    return found;
}

// An amount can fill a whole sphere in one pass, so materials spread inward from the old rock.
void BrushGrid::give_materials() {
    std::uint8_t* const material = grid_.view().material;
    std::vector<std::size_t> reached;
    for (const std::size_t i : grown_) {
        if (material_ == 0 && material_beside(i) != 0) reached.push_back(i);
    }
    for (std::size_t turn = 0; turn < reached.size(); ++turn) {
        const std::size_t i = reached[turn];
        if (material[i] != 0) continue;
        material[i] = material_beside(i);
        for (const std::size_t other : neighbours(i)) {
            if (next_[other] < 0 && material[other] == 0) reached.push_back(other);
        }
    }
    for (const std::size_t i : grown_) {
        if (material[i] == 0) material[i] = material_ != 0 ? material_ : spare_material_;
        most_resistance_ = std::max(most_resistance_, resistance_of_[material[i]]);
    }
    grown_.clear();
}

void BrushGrid::write_to(Draft& draft, EditSource shaper) const {
    if (!changed_) return;
    if (to_sides_.empty()) return draft.write(grid_, part_, shaper);
    const VoxelBox own = part_ & draft.extent();
    Grid cut;
    cut.reset(own);
    const GridView voxels = cut.view();
    draft.read(voxels);
    own.for_each([&](VoxelPos voxel) {
        const std::size_t from = box().index(voxel);
        if (distance()[from] == at_first_[from]) {
            // A pass may have repainted it.
            std::uint8_t& material = voxels.material[own.index(voxel)];
            if (material != 0 && grid_.material()[from] != 0) material = grid_.material()[from];
            return;
        }
        const Steps steps = std::max(distance()[from], to_sides_[from]);
        voxels.distance[own.index(voxel)] = steps;
        voxels.material[own.index(voxel)] = steps < 0 ? grid_.material()[from] : std::uint8_t{0};
    });
    draft.write(cut, own, shaper);
}

}  // namespace karst::detail
