#include "ground/heights.hpp"

#include "core/hash.hpp"
#include "ground/octaves.hpp"

namespace karst::detail {
namespace {

class Raised final : public Heights {
public:
    Raised(std::shared_ptr<const Heights> ground, std::shared_ptr<const Heights> detail,
           double level)
        : ground_(std::move(ground)), detail_(std::move(detail)), level_(level) {}

    void sample(std::span<const double> xs, std::span<const double> zs,
                std::span<float> out) const override {
        ground_->sample(xs, zs, out);
        std::vector<float> detail(out.size());
        detail_->sample(xs, zs, detail);
        for (std::size_t i = 0; i < out.size(); ++i)
            out[i] = static_cast<float>(level_ + out[i] + detail[i]);
    }

    HeightRange range(const Area& area) const override {
        const HeightRange ground = ground_->range(area);
        const HeightRange detail = detail_->range(area);
        const double rounding = 1e-6 * (std::abs(ground.least) + std::abs(ground.most));
        return {level_ + ground.least + detail.least - rounding,
                level_ + ground.most + detail.most + rounding};
    }

private:
    std::shared_ptr<const Heights> ground_, detail_;
    double level_;
};

}  // namespace

std::shared_ptr<const Heights> make_heights(const Terrain& terrain, Vec3 size,
                                            std::shared_ptr<const Heights> ground) {
    if (!ground) {
        ground = terrain.heightmap
                     ? make_mapped_heights(terrain.heightmap, terrain.height_scale.value_or(1),
                                           terrain.height_offset.value_or(0), size)
                     : make_preset(terrain.preset, terrain.seed, landscape_of(terrain, size));
    }
    const Detail& bumps = terrain.detail;
    if (terrain.base_level == 0 && bumps.height == 0) return ground;
    // Four octaves add up to 1.58 times the first.
    auto detail = make_swell(combine(terrain.seed, 2), bumps.height / 1.58, bumps.size,
                             bumps.height > 0 ? 4 : 0);
    return std::make_shared<Raised>(std::move(ground), std::move(detail), terrain.base_level);
}

}  // namespace karst::detail
