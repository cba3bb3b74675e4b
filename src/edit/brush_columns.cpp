#include "edit/brush_columns.hpp"

#include "core/maths.hpp"
#include "edit/brush_image.hpp"
#include "erosion/column_voxels.hpp"
#include "erosion/runoff.hpp"
#include "erosion/slump.hpp"
#include "erosion/terraces.hpp"

namespace karst::detail {
namespace {

/// As `ease_in` of the other brushes.
double cosine_ease(double t) {
    const double u = std::clamp(t, 0.0, 1.0) - 0.5;
    return 0.5 + u * (1.5703125 + u * u * (-2.5625 + u * u * 1.125));
}

int longest_axis(Vec3 v) {
    if (std::abs(v.y) >= std::max(std::abs(v.x), std::abs(v.z))) return 1;
    return std::abs(v.x) >= std::abs(v.z) ? 0 : 2;
}

/// Heights count from the stroke's centre, in voxels along the columns.
class ColumnPass {
public:
    ColumnPass(const Stroke& stroke, const Palette& palette, BrushGrid& grid)
        : stroke_(stroke),
          palette_(palette),
          grid_(grid),
          box_(grid.box()),
          up_(direction_of(stroke.up)),
          y_(longest_axis(up_)),
          x_(y_ == 0 ? 1 : 0),
          z_(y_ == 2 ? 1 : 2),
          upright_(std::abs(parts(up_)[y_])),
          sign_(parts(up_)[y_] < 0 ? -1 : 1),
          top_(box_.size()[x_], box_.size()[z_],
               {static_cast<float>(parts(up_)[x_] / upright_),
                static_cast<float>(parts(up_)[z_] / upright_)}),
          field_(*top_.field()),
          bottom_(static_cast<float>(dot(offset_of(0, 0, 0), up_) / upright_)) {}

    void survey() {
        top_.allocate();
        weights_.resize(field_.size());
        has_rock_.resize(field_.size());
        for_each_column([&](std::size_t i, int x, int z) {
            const VoxelColumn column = column_at(x, z);
            const float height = top_of(column, grid_.distance());
            if (height == far_height) return;
            // Ground that is out of reach below still takes what falls.
            has_rock_[i] = !std::isnan(height);
            field_.height[i] = has_rock_[i] ? height : column.bottom;
            weights_[i] =
                weight_at(offset_of(x, 0, z), field_.height[i] - column.bottom, has_rock_[i]);
        });
        Stages stages;
        top_.add_reach(stages, 1, 1);
        stages.add(1, 1, [&](int /*turn*/) {
            for_each_column([&](std::size_t i, int x, int z) {
                if (has_rock_[i])
                    top_.look_under(i, column_at(x, z), grid_.distance(), grid_.material(),
                                    palette_);
            });
        });
        top_.add_limits(stages, far_height);
        stages.run(HUGE_VAL);
    }

    void move_heights() {
        const auto most = static_cast<float>(std::abs(1.0 * stroke_.step) / Stroke::step_unit);
        if (stroke_.kind == Stroke::Kind::slump) {
            slump_once(field_, static_cast<float>(in_voxels(stroke_.slope)), most, weights_);
        } else if (stroke_.kind == Stroke::Kind::terrace) {
            terrace_once(field_,
                         {static_cast<float>(in_voxels(stroke_.levels[0]) / upright_),
                          static_cast<float>(in_voxels(stroke_.rise) / upright_)},
                         most, weights_);
        } else {
            Runoff runoff(top_.field(),
                          {.cut = most,
                           .sediment = 0.5F,
                           .seed = stroke_.seed,
                           .x = box_.min[x_] + stroke_.origin[0],
                           .z = box_.min[z_] + stroke_.origin[1]},
                          weights_);
            for (int turn = 0; turn < runoff.turns(); ++turn) runoff.run(turn);
        }
    }

    void write(float dither, const Base& base) {
        struct Moved {
            int x, z;
            ColumnChange change;
        };
        std::vector<Moved> moved;
        for_each_column([&](std::size_t i, int x, int z) {
            if (!has_rock_[i] || weights_[i] == 0 ||
                !grid_.part().contains(voxel_of(x, Stroke::margin, z)))
                return;
            const ColumnChange change = top_.change_at(i);
            if (change.share == 0) return;
            move_column(part_of(column_at(x, z)), change, dither, nullptr, grid_.distance(),
                        grid_.next());
            moved.push_back({x, z, change});
        });
        grid_.commit();
        for (const auto& [x, z, change] : moved) cover(x, z, change, base);
    }

private:
    template <class Visit>
    void for_each_column(Visit&& visit) const {
        for (int z = 0; z < field_.depth; ++z) {
            for (int x = 0; x < field_.width; ++x) visit(field_.index(x, z), x, z);
        }
    }

    VoxelPos voxel_of(int x, int n, int z) const {
        VoxelPos voxel = box_.min;
        voxel[x_] += x;
        voxel[z_] += z;
        voxel[y_] = sign_ > 0 ? box_.min[y_] + n : box_.max[y_] - 1 - n;
        return voxel;
    }
    Vec3 offset_of(int x, int n, int z) const {
        return centre_of(voxel_of(x, n, z)) - in_voxels(stroke_.centre);
    }
    VoxelColumn column_at(int x, int z) const {
        return {box_.index(voxel_of(x, 0, z)), grid_.strides()[y_] * sign_, box_.size()[y_],
                bottom_ + top_.tilt_at(x, z)};
    }
    static VoxelColumn part_of(const VoxelColumn& column) {
        return {column.index(Stroke::margin), column.stride, column.count - 2 * Stroke::margin,
                column.height(Stroke::margin)};
    }

    /// Of the point that is `above` a column's first voxel.
    float weight_at(Vec3 first, float above, bool fades_with_height) const {
        const Vec3 offset = first + (offset_of(0, 1, 0) - offset_of(0, 0, 0)) * above;
        const double height = dot(offset, up_);
        const double radius = in_voxels(stroke_.radius);
        const double ends =
            fades_with_height
                ? cosine_ease((in_voxels(stroke_.half_height) - std::abs(height)) * 2 / radius)
                : 1;
        if (stroke_.image) return stroke_.image->weight_at(offset) * static_cast<float>(ends);
        const double fade = std::max(radius * stroke_.falloff / 255, 1.0);
        return static_cast<float>(cosine_ease((radius - length(offset - up_ * height)) / fade) *
                                  ends);
    }

    void cover(int x, int z, const ColumnChange& change, const Base& base) {
        const VoxelColumn whole = column_at(x, z);
        const int before = whole.from(change.before.height);
        const int after = whole.from(change.after.height);
        const ColumnCover cover{
            surface_material_after(change, base, palette_, voxel_of(x, before, z),
                                   voxel_of(x, after, z)),
            after > before ? stroke_.material.value : std::uint8_t{0}};
        const VoxelColumn column = part_of(whole);
        for (int n = column.from(change.lowest()), end = column.from(change.after.height); n < end;
             ++n) {
            const std::uint8_t material = grid_.material()[column.index(n)];
            if (material == 0) continue;
            grid_.repaint(column.index(n),
                          material_after(change, cover, palette_, column.height(n), material));
        }
    }

    const Stroke& stroke_;
    const Palette& palette_;
    BrushGrid& grid_;
    VoxelBox box_;
    Vec3 up_;
    int y_, x_, z_;   ///< The volume's axes along the columns and across them.
    double upright_;  ///< The cosine between the columns and up.
    int sign_;
    GroundTop top_;
    HeightField& field_;
    float bottom_;  ///< Of the first column.
    std::vector<float> weights_;
    std::vector<bool> has_rock_;
};

}  // namespace

void run_column_pass(const Stroke& stroke, float dither, const Base& base, const Palette& palette,
                     BrushGrid& brush_grid) {
    ColumnPass pass(stroke, palette, brush_grid);
    pass.survey();
    pass.move_heights();
    pass.write(dither, base);
}

}  // namespace karst::detail
