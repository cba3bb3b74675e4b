#include "erosion/ground_top.hpp"

namespace karst::detail {
namespace {

/// The voxels over the centre of a cave's or bedrock's highest whose distances shape that, and
/// those that are left standing over it.
constexpr float cave_band = 1.75F, least_roof = 3;

}  // namespace

float top_of(const VoxelColumn& column, const Steps* distance) {
    for (int n = column.count - 1; n >= 0; --n) {
        const Steps rock = distance[column.index(n)];
        if (rock >= 0) continue;
        if (n == column.count - 1) return far_height;
        const double air = to_voxels(distance[column.index(n + 1)]);
        return column.height(n) + static_cast<float>(to_voxels(rock) / (to_voxels(rock) - air));
    }
    return no_height;
}

float ColumnChange::lowest() const {
    const float changed =
        std::min(before.height - band / before.rise, after.height - band / after.rise);
    return std::max(changed, std::min(kept, std::min(before.height, after.height)));
}

float ColumnChange::highest() const {
    return std::max(before.height + band / before.rise, after.height + band / after.rise);
}

GroundTop::GroundTop(int width, int depth, std::array<float, 2> tilt)
    : field_(std::make_shared<HeightField>(width, depth)), tilt_(tilt) {}

void GroundTop::allocate() {
    field_->allocate();
    columns_.assign(field_->size(), {});
}

void GroundTop::release() {
    *field_ = HeightField(0, 0);
    before_ = std::vector<float>();
    columns_ = std::vector<Column>();
}

void GroundTop::add_reach(Stages& stages, float slope, float depth) {
    HeightField& field = *field_;
    stages.add(field.depth, 4.0 * field.width, [this, &field, depth](int row) {
        if (row == 0) before_ = field.height;
        field.for_each_in(row, [&](std::size_t i) {
            columns_[i].kept = field.height[i] - depth - 2 * least_roof;
        });
    });
    // With no more than 45°, a cliff is searched down to its foot.
    stages.add(2 * field.depth, 15.0 * field.width,
               [this, &field, rise = std::min(slope, 1.0F)](int turn) {
                   field.sweep(turn, [&](std::size_t i, std::size_t other, float length) {
                       columns_[i].kept =
                           std::min(columns_[i].kept, columns_[other].kept + rise * length);
                   });
               });
}

void GroundTop::look_under(std::size_t i, const VoxelColumn& column, const Steps* distance,
                           const std::uint8_t* material, const Palette& palette) {
    Column& own = columns_[i];
    auto& [first, hardest] = field_->limits[i].hard;
    const float height = field_->height[i];
    int top = std::min(column.from(height), column.count - 1);
    while (top > 0 && distance[column.index(top)] >= 0) --top;
    own.top = material[column.index(top)];
    // No edit places bedrock, so what lands on it is of the first material that is none.
    for (std::size_t id = 1; id <= palette.materials().size() && palette.is_bedrock(own.top); ++id)
        own.top = static_cast<std::uint8_t>(id);
    if (palette.is_bedrock(own.top)) pin(i);
    own.under = own.top;
    own.kept = std::max(own.kept, column.bottom);
    bool is_over_bedrock = true;
    for (int n = top, last = column.from(own.kept); n >= last; --n) {
        const std::uint8_t id = material[column.index(n)];
        const auto hardness = static_cast<float>(palette.hardness(id));
        if (is_over_bedrock && (id == 0 || hardness == 0)) own.kept = column.height(n) + cave_band;
        is_over_bedrock = is_over_bedrock && hardness != 0;
        if (id == 0) {
            own.cave = column.height(n);
            break;
        }
        if (!is_over_bedrock) continue;
        if (own.under == own.top && n >= top - 3 &&
            palette.hardness(id) <= palette.hardness(own.top))
            own.under = id;
        if (hardness <= hardest.hardness) continue;
        hardest = {n == top ? height : column.height(n) + 0.5F, hardness};
        if (first.hardness == 1) first = hardest;
    }
}

void GroundTop::keep_caves_beside(std::size_t i) {
    const HeightField& field = *field_;
    const float cave = columns_[i].cave;
    if (cave == -far_height) return;
    const std::size_t row = field.offsets[5];
    for (std::size_t z = 0; z < 5; ++z) {
        for (std::size_t x = 0; x < 5; ++x) {
            const std::size_t other = i + (z - 2) * row + x - 2;
            if (!field.has(other)) continue;
            Column& beside = columns_[other];
            const float height = field.height[other];
            beside.kept = std::max(beside.kept, cave + cave_band);
            beside.may_sink = std::min(beside.may_sink, std::max(height - cave - least_roof, 0.0F));
            if (height < cave) beside.may_rise = 0;
        }
    }
}

void GroundTop::add_limits(Stages& stages, float ceiling) {
    HeightField& field = *field_;
    stages.add(field.depth, 5.0 * field.width, [this, &field](int row) {
        field.for_each_in(row, [&](std::size_t i) { keep_caves_beside(i); });
    });
    // What is kept would otherwise stand as a wall in what is not.
    stages.add(2 * field.depth, 20.0 * field.width, [this, &field](int turn) {
        field.sweep(turn, [&](std::size_t i, std::size_t other, float length) {
            Column& own = columns_[i];
            own.may_sink = std::min(own.may_sink, columns_[other].may_sink + length / 2);
            own.may_rise = std::min(own.may_rise, columns_[other].may_rise + length / 2);
        });
    });
    stages.add(field.depth, 5.0 * field.width, [this, &field, ceiling](int row) {
        field.for_each_in(row, [&](std::size_t i) {
            const Column& own = columns_[i];
            const float height = field.height[i];
            const float highest = ceiling + tilt_at(static_cast<int>(i - field.index(0, row)), row);
            ColumnLimits& limits = field.limits[i];
            limits.start = height;
            limits.floor = std::min(
                height, std::max(height - own.may_sink, own.kept + least_roof - cave_band));
            limits.ceiling = std::max(height, std::min(height + own.may_rise, highest));
        });
    });
}

ColumnSurface GroundTop::surface_at(const std::vector<float>& heights, std::size_t i) const {
    const float height = heights[i];
    float covered = height - 1;
    float squares = 1;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const float earlier = heights[i + field_->offsets[axis]] + tilt_[axis];
        const float later = heights[i + field_->offsets[axis + 4]] - tilt_[axis];
        covered = earlier < covered ? earlier : covered;
        covered = later < covered ? later : covered;
        float slope = (later - earlier) / 2;
        if (std::isnan(slope)) slope = std::isnan(later) ? height - earlier : later - height;
        if (!std::isnan(slope)) squares += slope * slope;
    }
    return {height, 1 / std::sqrt(squares), covered};
}

ColumnChange GroundTop::change_at(std::size_t i) const {
    const HeightField& field = *field_;
    float moved = std::abs(field.height[i] - before_[i]);
    for (const std::size_t way : {0U, 1U, 4U, 5U}) {
        const std::size_t other = i + field.offsets[way];
        if (field.has(other))
            moved = std::max(moved, std::abs(field.height[other] - before_[other]));
    }
    if (moved == 0) return {};
    const Column& own = columns_[i];
    return {surface_at(before_, i),
            surface_at(field.height, i),
            std::min(2 * moved, 1.0F),
            own.kept,
            own.top,
            own.under};
}

}  // namespace karst::detail
