#include "ground/generated_base.hpp"

namespace karst::detail {
namespace {

/// Keeps the squares of differences finite. NaN is air.
float tamed(float density) {
    constexpr float most = 1e15F;
    return density < most ? std::max(density, -most) : most;
}

}  // namespace

Sides coarser_with_floor(const Sides& sides, int level) {
    Sides cut = sides.coarser(level);
    cut.min.y = std::floor(sides.min.y / (1 << level) - 0.5) - 0.5;
    return cut;
}

std::shared_ptr<const Base> GeneratedBase::coarser(int level) const {
    return std::make_shared<GeneratedBase>(coarser_with_floor(sides(), level),
                                           gauge_.coarser(level), source_,
                                           dressing_.coarser(level));
}

Side GeneratedBase::unbounded_side(const VoxelBox& box) const {
    const Vec3 level{.y = source_.level};
    const auto holds = source_.generator->holds(gauge_.metres_at(box.min) - level,
                                                gauge_.metres_at(box.max - 1) - level);
    if (holds == Generator::Holds::either) return Side::either;
    return holds == Generator::Holds::air ? Side::air : Side::rock;
}

// One more voxel on each side gives the gradient, which turns any density into a distance.
void GeneratedBase::sample_unbounded(const GridView& out) const {
    const VoxelBox wide = out.box.grown(1);
    std::vector<float> density(static_cast<std::size_t>(wide.count()));
    std::vector<MaterialId> chosen(density.size());
    source_.generator->generate({gauge_.along(0, wide), gauge_.along(1, wide, 1, -source_.level),
                                 gauge_.along(2, wide), density, chosen});
    std::ranges::transform(density, density.begin(), tamed);
    const std::vector<Shares> mapped =
        dressing_.mapped(gauge_.along(0, out.box), gauge_.along(2, out.box));

    const std::ptrdiff_t row = wide.size().x;
    const std::ptrdiff_t slice = row * wide.size().y;
    std::size_t i = 0;
    out.box.for_each([&](VoxelPos voxel) {
        const float* const at = &density[wide.index(voxel)];
        const float x = at[1] - at[-1];
        const float y = at[row] - at[-row];
        const float z = at[slice] - at[-slice];
        const float slope = std::max(std::sqrt(x * x + y * y + z * z), 1e-18F);
        const float distance = std::max(2 * std::abs(*at) / slope, 1e-6F);
        out.distance[i] = to_steps(*at < 0 ? -distance : distance);
        SurfaceLayer rock{*at < 0 ? chosen[wide.index(voxel)].value : std::uint8_t{0}};
        if (*at < 0 && (rock.material == 0 || rock.material > source_.materials)) {
            const VoxelPos column = voxel - out.box.min;
            const std::size_t place =
                static_cast<std::size_t>(column.z) * out.box.size().x + column.x;
            rock = dress(mapped.empty() ? nullptr : &mapped[place], voxel.y, distance, y / slope);
        }
        out.paint(i++, rock.material, rock.blend);
    });
}

SurfaceLayer GeneratedBase::dress(const Shares* mapped, std::int32_t y, float depth,
                                  float rise) const {
    const SurfaceLayer coat =
        dressing_.coat(rise > 0 ? mapped : nullptr, gauge_.metres_at(1, y), rise);
    if (coat.material != 0 && depth <= coat.depth) return coat;
    return {rise > 0 ? dressing_.strata().at(depth / rise) : dressing_.strata().fill};
}

}  // namespace karst::detail
