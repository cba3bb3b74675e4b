#include "ground/mesh_base.hpp"

#include <map>
#include <mutex>

#include "core/checks.hpp"
#include "core/hash.hpp"
#include "ground/step_grid.hpp"
#include "ground/thicken.hpp"
#include "ground/voxelize.hpp"

namespace karst::detail {
namespace {

/// In voxels. A sheet of the least has voxels that touch face to face, whichever way it lies.
constexpr double least_thickness = 1.8, most_thickness = 8;

double thickness_of(double voxels) { return voxels > 0 ? std::max(voxels, least_thickness) : 0; }

/// The mesh in the voxels of one level.
struct Source {
    std::shared_ptr<const TriangleMesh> mesh;
    Vec3 middle;       ///< Of its bounds, in its own units.
    Vec3 centre;       ///< The volume's, in voxels.
    double scale;      ///< Voxels for each unit.
    double thickness;  ///< The least, in voxels.

    std::shared_ptr<const Bytes> cooked;  ///< The key, and a block for each level.
    int level = 0;

    static Source of(const MeshSolid& solid, const Frame& frame) {
        const Extent extent = *check_mesh(*solid.mesh);
        Source source{solid.mesh, extent.centre(), frame.centre(),
                      scale_of(solid, extent) / frame.voxel_size(),
                      solid.min_thickness / frame.voxel_size()};
        if (solid.cooked && ByteReader(*solid.cooked).fixed() == source.key())
            source.cooked = solid.cooked;
        return source;
    }

    Source coarser(int by) const {
        const double size = 1 << by;
        return {mesh, middle, centre / size, scale / size, thickness / size, cooked, level + by};
    }

    /// Of all that the voxels rest on.
    std::uint64_t key() const {
        ByteWriter numbers;
        for (const double number : {centre.x, centre.y, centre.z, scale, thickness})
            numbers.real(number);
        return hash_bytes(numbers.bytes(), hash_mesh(*mesh));
    }

    Result<StepGrid> voxels() const {
        if (cooked) {
            ByteReader in(*cooked);
            in.fixed();
            for (int finer = 0; finer < level; ++finer) in.block();
            if (std::optional<StepGrid> grid = read_step_grid(in.block())) return *std::move(grid);
        }
        const Affine to_grid{{scale, 0, 0},
                             {0, scale, 0},
                             {0, 0, scale},
                             centre - middle * scale - Vec3{0.5, 0.5, 0.5}};
        const double least = thickness_of(thickness);
        const auto distances =
            voxelize(*mesh, to_grid, band + static_cast<int>(std::ceil(least / 2)));
        if (!distances) return distances.error();
        return least > 0 ? in_steps(thickened(*distances, static_cast<float>(least)))
                         : in_steps(*distances);
    }
};

class MeshBase final : public Base {
public:
    MeshBase(const Sides& sides, Source source, StepGrid grid, MaterialId fill)
        : Base(sides), source_(std::move(source)), grid_(std::move(grid)), fill_(fill) {
        grid_.box().for_each([&](BrickPos brick) {
            const VoxelBox box = samples_of(brick) & bounds();
            if (grid_.slot(brick) == StepGrid::outside || rock_.contains(box)) return;
            box.for_each([&](VoxelPos at) {
                if (grid_.at(at) < 0) rock_ = rock_ | VoxelBox::of(at);
            });
        });
    }

    // Kept, since each save asks for them again. Only a pack can have a mesh whose coarse levels
    // are too large to voxelize, and those stay empty.
    std::shared_ptr<const Base> coarser(int level) const override {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<const Base>& base = levels_[level];
        if (base) return base;
        const Source source = source_.coarser(level);
        Result<StepGrid> grid = source.voxels();
        return base = std::make_shared<MeshBase>(sides().coarser(level), source,
                                                 grid ? *std::move(grid) : StepGrid({}, deep_air),
                                                 fill_);
    }

    VoxelBox rock_bounds() const override { return rock_; }

private:
    Side unbounded_side(const VoxelBox& box) const override {
        constexpr double most_bricks = 4096;
        if ((box & rock_.grown(1)).empty()) return Side::air;
        const BrickBox bricks = bricks_of(box);
        const std::uint32_t first = grid_.slot(bricks.min);
        bool alike = first <= StepGrid::inside && bricks.count() <= most_bricks;
        if (alike) bricks.for_each([&](BrickPos at) { alike = alike && grid_.slot(at) == first; });
        if (!alike) return Side::either;
        return first == StepGrid::inside ? Side::rock : Side::air;
    }

    void sample_unbounded(const GridView& out) const override {
        bricks_of(out.box).for_each([&](BrickPos position) {
            const StepGrid::Brick& brick = grid_.brick(position);
            VoxelBox rows = samples_of(position) & out.box;
            const std::int32_t width = rows.size().x;
            rows.max.x = rows.min.x + 1;
            rows.for_each([&](VoxelPos first) {
                std::copy_n(&brick[index_in_brick(first)], width,
                            out.distance + out.box.index(first));
            });
        });
        out.fill_rock(fill_.value);
    }

    Source source_;
    StepGrid grid_;
    MaterialId fill_;
    VoxelBox rock_;
    mutable std::mutex mutex_;
    mutable std::map<int, std::shared_ptr<const Base>> levels_;
};

}  // namespace

double scale_of(const MeshSolid& solid, const Extent& extent) {
    return solid.fit ? *solid.fit / (2 * std::ranges::max(parts(extent.half_size()))) : solid.scale;
}

Result<Vec3> size_for(const MeshSolid& solid, double voxel_size) {
    if (!solid.mesh) return Error{ErrorCode::invalid_argument, "it has no mesh"};
    const Result<Extent> extent = check_mesh(*solid.mesh);
    if (!extent) return extent.error();
    Checks checks;
    checks.range("min_thickness", solid.min_thickness, 0, most_thickness * voxel_size, "m")
        .that(extent->min != extent->max, "all of its mesh lies at one point");
    if (checks.failed()) return checks.error();
    // Room for the band of distances and for what is thickened.
    const double margin = 2 * std::ceil(1 + thickness_of(solid.min_thickness / voxel_size) / 2);
    const Vec3 voxels = extent->half_size() * (2 * scale_of(solid, *extent) / voxel_size);
    const auto edge = [&](double along) { return (std::ceil(along - 1e-6) + margin) * voxel_size; };
    return Vec3{edge(voxels.x), edge(voxels.y), edge(voxels.z)};
}

Result<std::shared_ptr<const Base>> make_mesh_base(const MeshSolid& solid, const Frame& frame,
                                                   MaterialId fill) {
    const Source source = Source::of(solid, frame);
    Result<StepGrid> grid = source.voxels();
    if (!grid) return grid.error();
    std::shared_ptr<const Base> base =
        std::make_shared<MeshBase>(Sides::of(frame.bounds()), source, *std::move(grid), fill);
    if (!base->rock_bounds().empty()) return base;
    return Error{
        ErrorCode::invalid_argument,
        "no voxel lies inside its mesh; give it a min_thickness, a larger scale or smaller voxels"};
}

Result<Bytes> cook(const MeshSolid& solid, const Frame& frame, int coarsest) {
    const Source source = Source::of(solid, frame);
    ByteWriter out;
    out.fixed(source.key());
    for (int level = 0; level <= coarsest; ++level) {
        const Result<StepGrid> grid = source.coarser(level).voxels();
        if (!grid) return grid.error();
        ByteWriter block;
        write_step_grid(block, *grid);
        out.block(block.bytes());
    }
    return out.take();
}

std::uint64_t hash_mesh(const TriangleMesh& mesh) {
    return hash_bytes(std::as_bytes(std::span(mesh.indices)),
                      hash_bytes(std::as_bytes(std::span(mesh.positions))));
}

}  // namespace karst::detail
