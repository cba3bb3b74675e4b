#include <algorithm>

#include <karst/generator.hpp>

namespace karst {
namespace {

class PointGenerator final : public Generator {
public:
    PointGenerator(std::function<double(Vec3)> density, std::function<MaterialId(Vec3)> material,
                   double steepness)
        : density_(std::move(density)), material_(std::move(material)), steepness_(steepness) {}

    void generate(const Points& points) const override {
        std::size_t i = 0;
        for (const double z : points.zs) {
            for (const double y : points.ys) {
                for (const double x : points.xs) {
                    points.density[i] =
                        static_cast<float>(std::clamp(density_({x, y, z}), -1e30, 1e30));
                    if (material_ && points.density[i] < 0)
                        points.material[i] = material_({x, y, z});
                    ++i;
                }
            }
        }
    }

    Holds holds(Vec3 min, Vec3 max) const override {
        if (!(steepness_ > 0)) return Holds::either;
        const double density = density_((min + max) / 2);
        const double change = steepness_ * length(max - min) / 2;
        if (density > change) return Holds::air;
        return density < -change - 1e-30 ? Holds::rock : Holds::either;
    }

private:
    std::function<double(Vec3)> density_;
    std::function<MaterialId(Vec3)> material_;
    double steepness_;
};

}  // namespace

std::shared_ptr<const Generator> make_generator(std::function<double(Vec3)> density,
                                                std::function<MaterialId(Vec3)> material,
                                                double steepness) {
    if (!density) return {};
    return std::make_shared<PointGenerator>(std::move(density), std::move(material), steepness);
}

}  // namespace karst
