#include "ground/spline_carver.hpp"

// The ground is clamped between two surfaces, which are one on the bed and part along the banks:
// all under the lower becomes rock, and all over the upper air. Lengths here are in voxels.
namespace karst::detail {
namespace {

/// A surface over one column.
struct BankPlane {
    double height = 0;
    double rise = 1;  ///< The Y of its normal.

    double distance_at(double y) const { return (y - height) * rise; }
};

/// What rounds the crease between the ground and a bank. It fades to 0 before either distance is
/// clamped. `over` is measured straight up from the bank.
double fillet(double ground, double bank, double over, double size) {
    const double overlap = size - std::abs(ground - bank);
    if (overlap <= 0) return 0;
    const auto fade = [](double part) { return std::max(1 - part * part, 0.0); };
    constexpr double deep = to_voxels(deep_air);
    return overlap * overlap / (4 * size) * fade(ground / deep) *
           fade(std::max(std::abs(bank) / deep, std::abs(over) / SplineCarver::sign_reach));
}

/// Works one column from the top down.
class ColumnCarver {
public:
    ColumnCarver(const SplineCarver& carver, const PavedSpline& spline, const SplineColumn& column,
                 VoxelPos place, const BankPlane& fill, const BankPlane& cut)
        : carver_(carver),
          paving_(spline.paving),
          place_(place),
          fill_(fill),
          cut_(cut),
          edge_(column.edge / carver.gauge.voxel_size),
          half_width_(column.half_width / carver.gauge.voxel_size) {
        const Spline& def = spline.shape->def();
        past_wall_ = edge_ - def.bank_width / carver.gauge.voxel_size;
        is_tunnel_ = def.kind == SplineKind::tunnel;
        if (is_tunnel_ && edge_ < band && carver.bores(def))
            bore_height_ = def.height / carver.gauge.voxel_size;
        const double covered = std::min(0.5 - edge_, 2 * half_width_);
        if (paving_ != 0) paved_ = floor_to_grid(255 * std::clamp(covered, 0.0, 1.0) + 0.5);
    }

    /// `least` is what the volume's sides allow, if they are near.
    void run(const GridView& grid, const Steps* least, bool dresses) {
        const auto width = static_cast<std::size_t>(grid.box.size().x);
        std::size_t i = grid.box.index({place_.x, grid.box.max.y, place_.z});
        for (std::int32_t row = grid.box.max.y; row-- > grid.box.min.y;) {
            i -= width;
            const double y = row + 0.5;
            if (y < carver_.floor) return;
            const Steps before = grid.distance[i];
            const Steps after =
                std::max(steps_at(y, before), least != nullptr ? least[i] : deep_rock);
            grid.distance[i] = after;
            if (!dresses) continue;
            if (after < 0) dress(grid, i, y, before);
            if (after >= 0 && before < 0) grid.paint(i, 0);
        }
    }

private:
    Steps steps_at(double y, Steps before) {
        const double ground = to_voxels(before);
        double filled = std::max(fill_.distance_at(y), past_wall_);
        if (y <= fill_.height) {
            // Air that lies under solid ground is a cave.
            firmest_ = std::min(firmest_, ground);
            filled = std::max(filled, std::min(-2.1 * (firmest_ + 1), 4 * (ground - firmest_) - 2));
        }
        const double opened =
            std::min(is_tunnel_ ? -bore_at(y) : std::min(cut_.distance_at(y), -past_wall_),
                     y - carver_.floor);
        if ((filled >= band || before == deep_rock) && opened <= -band) return before;
        if (filled >= band && before == deep_air) return before;

        const double size =
            std::min<double>((fill_.distance_at(y) - cut_.distance_at(y)) / 2, band);
        double distance = std::min(ground, filled) - fillet(ground, filled, y - fill_.height, size);
        distance = std::max(distance, opened) +
                   (is_tunnel_ ? 0 : fillet(distance, opened, y - cut_.height, size));
        return to_steps(static_cast<float>(std::clamp<double>(distance, -band, band)));
    }

    /// Negative in the bore, which has upright walls under round shoulders.
    double bore_at(double y) const {
        if (bore_height_ == 0) return band;
        const double bed = (fill_.height + cut_.height) / 2;
        const double radius = std::min(half_width_, 0.75 * bore_height_);
        const double out = edge_ + radius;
        const double up = y - bed - bore_height_ + radius;
        const double to_arch = length({std::max(out, 0.0), std::max(up, 0.0), 0}) +
                               std::min(std::max(out, up), 0.0) - radius;
        return std::max(to_arch, bed - y);
    }

    void dress(const GridView& grid, std::size_t i, double y, Steps before) {
        // A surface that has hardly moved keeps its own materials, and its soft paint.
        constexpr int slight = steps_per_voxel / 8;
        const int moved = grid.distance[i] - before;
        if (before >= 0 || moved < -slight) {
            const bool is_top = is_top_layer(fill_, y);
            grid.paint(i, is_top ? surface_of(fill_, fill_surface_)
                                 : carver_.strata.at(static_cast<float>(fill_.height - y)));
        } else if (moved > slight && !is_tunnel_ && y < cut_.height && is_top_layer(cut_, y)) {
            grid.paint(i, surface_of(cut_, cut_surface_));
        }
        if (paved_ == 0 || y > cut_.height || fill_.distance_at(y) < -band) return;
        const std::uint8_t under = grid.material[i];
        const auto byte = [](int weight) { return static_cast<std::uint8_t>(weight); };
        if (paved_ == 255 || under == paving_) {
            grid.paint(i, paving_);
        } else if (paved_ > 127) {
            grid.paint(i, paving_, {{under}, {byte(255 - paved_)}});
        } else {
            grid.paint(i, under, {{paving_}, {byte(paved_)}});
        }
    }

    bool is_top_layer(const BankPlane& plane, double y) const {
        const auto& layers = carver_.strata.layers;
        return plane.distance_at(y) >= -SurfaceLayer::min_depth ||
               (!layers.empty() && plane.height - y <= layers[0].depth);
    }

    std::uint8_t surface_of(const BankPlane& plane, std::uint8_t& known) const {
        if (known == 0) {
            known = carver_.ground
                        ->surface_material({place_.x, floor_to_grid(plane.height), place_.z},
                                           static_cast<float>(plane.rise))
                        .value;
        }
        return known != 0 ? known : carver_.strata.at(0);
    }

    const SplineCarver& carver_;
    std::uint8_t paving_;
    VoxelPos place_;
    BankPlane fill_, cut_;
    double edge_, half_width_;
    double past_wall_ = 0;
    bool is_tunnel_ = false;
    double bore_height_ = 0;
    int paved_ = 0;          ///< The part of the column that lies on the bed, of 255.
    double firmest_ = band;  ///< The least distance of the ground so far under the fill's top.
    std::uint8_t fill_surface_ = 0, cut_surface_ = 0;
};

/// Empty if no side is near.
std::vector<Steps> least_distances(const Base& ground, const VoxelBox& box) {
    if (box.empty() || ground.bounds().grown(-band).contains(box)) return {};
    std::vector<Steps> least(static_cast<std::size_t>(box.count()), deep_rock);
    clip_distances(ground.sides(), box, least.data());
    return least;
}

}  // namespace

bool SplineCarver::bores(const Spline& spline) const {
    return !is_coarse || 2 * gauge.voxel_size <= std::min(spline.width, spline.height);
}

void SplineCarver::carve(const PavedSpline& spline, const GridView& above,
                         const GridView& out) const {
    // One more column on each side gives the slopes.
    const VoxelBox wide = out.box.grown(1);
    const SplineShape& shape = *spline.shape;
    const SplineShape::Columns columns =
        shape.columns(gauge.along(0, wide), gauge.along(2, wide),
                      shape.def().bank_width + margin * gauge.voxel_size);
    std::vector<double> fills(columns.size()), cuts(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!columns[i]) continue;
        const double bed = shape.bed_at(*columns[i]) / gauge.voxel_size + gauge.centre.y;
        const double bank = shape.bank_at(columns[i]->edge) / gauge.voxel_size;
        fills[i] = bed - bank;
        cuts[i] = bed + bank;
    }
    const auto stride = static_cast<std::size_t>(wide.size().x);
    const auto plane_at = [&](const std::vector<double>& heights, std::size_t i) {
        const auto at = [&](std::size_t other) { return heights[columns[other] ? other : i]; };
        const Vec3 normal{(at(i - 1) - at(i + 1)) / 2, 1, (at(i - stride) - at(i + stride)) / 2};
        return BankPlane{heights[i], std::max(1 / length(normal), band / (distance_reach - 1))};
    };

    const std::vector<Steps> least_above = least_distances(*ground, above.box);
    const std::vector<Steps> least = least_distances(*ground, out.box);
    const double reach = shape.def().bank_width + band * gauge.voxel_size;
    for (std::int32_t z = out.box.min.z; z < out.box.max.z; ++z) {
        std::size_t i = static_cast<std::size_t>(z - wide.min.z) * stride + 1;
        for (std::int32_t x = out.box.min.x; x < out.box.max.x; ++x, ++i) {
            if (!columns[i] || columns[i]->edge >= reach) continue;
            ColumnCarver column(*this, spline, *columns[i], {x, 0, z}, plane_at(fills, i),
                                plane_at(cuts, i));
            column.run(above, least_above.empty() ? nullptr : least_above.data(), false);
            column.run(out, least.empty() ? nullptr : least.data(), true);
        }
    }
}

}  // namespace karst::detail
