#include "mesh/mesher.hpp"

#include "core/maths.hpp"
#include "mesh/contour.hpp"
#include "mesh/conventions.hpp"
#include "mesh/cubes.hpp"
#include "mesh/march.hpp"

namespace karst::detail {
namespace {

struct MeshMemory {
    Geometry geometry;
    std::vector<Section> sections;
    std::vector<Weights> weights;
    std::vector<MaterialId> triangle_materials;
};

bool may_have_surface(const PieceShape& shape, const LevelSource& source) {
    const Side own = source.side(shape.level, shape.grid_box());
    bool may = own == Side::either;
    for (int i = 1; i < 8 && !may; ++i) {
        may = shape.neighbours[i] != 0 &&
              source.side(shape.level + shape.neighbours[i], shape.seam_box(i)) != own;
    }
    return may;
}

float voxel_size_at(int level, const MeshSettings& settings) {
    return static_cast<float>(settings.voxel_size * settings.output.units_per_metre * (1 << level));
}

void append(const Seam& seam, float voxel_size, Geometry& geometry, KernelScratch& scratch) {
    const float scale = voxel_size / vertex_grid;
    std::ranges::transform(seam.positions, geometry.positions + geometry.vertex_count,
                           [=](Float3 p) { return Float3{p.x * scale, p.y * scale, p.z * scale}; });
    std::ranges::copy(seam.normals, geometry.normals + geometry.vertex_count);
    std::ranges::transform(seam.indices, geometry.indices + 3 * geometry.triangle_count,
                           [first = static_cast<std::uint32_t>(geometry.vertex_count)](
                               std::uint32_t i) { return first + i; });
    std::ranges::copy(seam.triangle_materials,
                      scratch.triangle_materials.data() + geometry.triangle_count);
    geometry.vertex_count += seam.positions.size();
    geometry.triangle_count += seam.triangle_materials.size();
}

Geometry copy_of(const Geometry& geometry) {
    Geometry copy(geometry.vertex_count, geometry.triangle_count);
    std::copy_n(geometry.positions, geometry.vertex_count, copy.positions);
    std::copy_n(geometry.normals, geometry.vertex_count, copy.normals);
    std::copy_n(geometry.indices, 3 * geometry.triangle_count, copy.indices);
    return copy;
}

/// All but the outermost voxels. It leaves out soft paint, which no object shows.
void copy_inner(const Grid& wide, Grid& inner) {
    inner.reset(wide.box().grown(-1));
    const GridView to = inner.view();
    VoxelBox rows = to.box;
    rows.max.x = rows.min.x + 1;
    rows.for_each([&](VoxelPos first) {
        const std::size_t from = wide.box().index(first);
        std::copy_n(wide.distance() + from, to.box.size().x, to.distance + to.box.index(first));
        std::copy_n(wide.material() + from, to.box.size().x, to.material + to.box.index(first));
    });
}

void keep_marked(const KernelJob& job, std::span<const std::uint8_t> marks, Geometry& geometry,
                 KernelScratch& scratch) {
    const VoxelBox box = job.grid.box();
    const VoxelPos corner = box.min + PieceShape{.style = job.style.style}.normal_margin();
    const auto is_marked = [&](Vec3 point) {
        const VoxelPos first = corner + voxel_at(point / job.voxel_size - Vec3{0.5, 0.5, 0.5});
        bool any = false;
        (VoxelBox{first, first + 2} & box).for_each([&](VoxelPos at) {
            any = any || marks[box.index(at)] != 0;
        });
        return any;
    };
    std::uint32_t* const indices = geometry.indices;
    std::size_t kept = 0;
    for (std::size_t triangle = 0; triangle < geometry.triangle_count; ++triangle) {
        std::array<Vec3, 4> points{};
        for (std::size_t i = 0; i < 3; ++i) {
            const Float3 p = geometry.positions[indices[3 * triangle + i]];
            points[i] = {p.x, p.y, p.z};
        }
        points[3] = (points[0] + points[1] + points[2]) / 3;
        if (std::ranges::none_of(points, is_marked)) continue;
        for (std::size_t i = 0; i < 3; ++i) indices[3 * kept + i] = indices[3 * triangle + i];
        scratch.triangle_materials[kept++] = scratch.triangle_materials[triangle];
    }
    geometry.triangle_count = kept;
}

}  // namespace

Mesh Mesher::mesh(const PieceShape& shape, const LevelSource& own, const MeshSettings& settings,
                  const Surroundings* around) {
    const LevelSource& source = around != nullptr ? *around : own;
    if (!may_have_surface(shape, source)) return {};
    grid_.reset(shape.grid_box());
    source.read(shape.level, grid_);
    const KernelJob job{grid_, voxel_size_at(shape.level, settings), settings.style,
                        last_regular_point(shape)};
    if (!shape.has_seam()) return build(job, {}, settings, around);
    Leaves leaves(shape, grid_, source, neighbours_);
    return build(job, stitch(shape, leaves, settings.style, settings.has_weights()), settings,
                 around);
}

Mesh Mesher::mesh(const Grid& grid, const MeshSettings& settings,
                  std::span<const std::uint8_t> marks, const Surroundings* around) {
    const int side = grid.box().size().x / chunk_side * chunk_side;
    return build({grid, voxel_size_at(0, settings), settings.style, {side, side, side}}, {},
                 settings, around, marks);
}

Mesh Mesher::mesh_object(const Grid& wide, const Grid* pristine, const MeshSettings& settings,
                         const Surroundings* around, std::vector<Exposure>& exposures) {
    copy_inner(wide, grid_);
    if (settings.style.style != Style::contoured || settings.style.sharpness == 0)
        return mesh(grid_, settings, {}, around);
    const KernelJob job{grid_, voxel_size_at(0, settings), settings.style, grid_.box().size() - 2};
    Geometry found = contour(job, *scratch_);
    if (found.triangle_count == 0) return {};
    const Creases creases(wide, pristine, scratch_->cells, job.voxel_size, found);
    // Before the split, since trimming moves a vertex by its normal.
    if (around != nullptr) around->trim(job.voxel_size, false, found, scratch_->triangle_materials);
    exposures = creases.split(found, scratch_->cells);
    return finish(std::move(found), job, {}, settings, false);
}

Mesh Mesher::mesh_both(const PieceShape& shape, const LevelSource& lone,
                       const MeshSettings& settings, const MeshSettings& visual_settings,
                       Mesh& visuals, const Surroundings* around) {
    const LevelSource& source = around != nullptr ? *around : lone;
    if (!may_have_surface(shape, source)) return {};
    grid_.reset(shape.grid_box());
    source.read(shape.level, grid_);
    const MeshOutput& own = settings.output;
    const MeshOutput& other = visual_settings.output;
    if (settings.style.style == Style::blocky || own.units_per_metre != other.units_per_metre) {
        visuals = mesh(grid_, visual_settings, {}, around);
        return mesh(grid_, settings, {}, around);
    }
    const KernelJob job{grid_, voxel_size_at(shape.level, settings), settings.style,
                        last_regular_point(shape)};
    Geometry found = (job.style.style == Style::smooth ? march : contour)(job, *scratch_);
    if (around != nullptr) around->trim(job.voxel_size, true, found, scratch_->triangle_materials);
    if (visual_settings.has_weights() || shades_flat(job.style) || own.up != other.up ||
        own.handedness != other.handedness || own.winding != other.winding) {
        visuals = finish(copy_of(found), job, {}, visual_settings, false);
        return finish(std::move(found), job, {}, settings, false);
    }
    Mesh collision = finish(std::move(found), job, {}, settings, false);
    visuals = collision;
    visuals.triangle_materials = {};
    return collision;
}

Mesh Mesher::build(KernelJob job, const Seam& seam, const MeshSettings& settings,
                   const Surroundings* around, std::span<const std::uint8_t> marks) {
    job.spare_vertices = seam.positions.size();
    job.spare_triangles = seam.triangle_materials.size();
    const bool is_flat = !settings.for_collision && shades_flat(job.style);
    // Weights, marks, trimming and seams all start from vertices that the faces share.
    const bool is_cubes = is_flat && job.style.style == Style::blocky && !settings.has_weights() &&
                          marks.empty() && around == nullptr &&
                          job.last + 2 == job.grid.box().size();
    const auto kernel = job.style.style == Style::smooth ? march : contour;
    Geometry found = (is_cubes ? cube_faces : kernel)(job, *scratch_);
    if (!marks.empty()) keep_marked(job, marks, found, *scratch_);
    append(seam, job.voxel_size, found, *scratch_);
    if (around != nullptr)
        around->trim(job.voxel_size, settings.for_collision, found, scratch_->triangle_materials);
    return finish(std::move(found), job, seam, settings, is_cubes);
}

Mesh Mesher::finish(Geometry found, const KernelJob& job, const Seam& seam,
                    const MeshSettings& settings, bool is_cubes) {
    if (found.triangle_count == 0) return {};
    auto memory = std::make_shared<MeshMemory>();
    Geometry& geometry = memory->geometry = std::move(found);

    Mesh mesh;
    if (!settings.has_weights()) {
        memory->sections = sort_into_sections(
            {scratch_->triangle_materials.data(), geometry.triangle_count}, geometry.indices);
    } else {
        memory->weights.resize(geometry.vertex_count);
        mesh.layers = weigh(job, seam, memory->weights);
    }
    if (settings.for_collision) {
        memory->triangle_materials.reserve(geometry.triangle_count);
        for (const Section& section : memory->sections) {
            memory->triangle_materials.resize((section.first_index + section.index_count) / 3,
                                              section.material);
        }
    } else if (shades_flat(job.style) && !is_cubes) {
        shade_flat(geometry, memory->weights);
    }
    convert(geometry, settings.output);

    mesh.positions = {geometry.positions, geometry.vertex_count};
    mesh.normals = {geometry.normals, geometry.vertex_count};
    mesh.indices = {geometry.indices, 3 * geometry.triangle_count};
    mesh.sections = memory->sections;
    mesh.weights = memory->weights;
    mesh.triangle_materials = memory->triangle_materials;
    mesh.memory = std::move(memory);
    return mesh;
}

std::array<MaterialId, 4> Mesher::weigh(const KernelJob& job, const Seam& seam,
                                        std::span<Weights> weights) {
    const auto regular = static_cast<std::uint32_t>(weights.size() - seam.positions.size());
    shares_.clear();
    for (std::uint32_t vertex = 0; vertex < regular; ++vertex) {
        if (job.style.style == Style::smooth) {
            add_shares(vertex, job.grid, scratch_->rock_of_vertex[vertex], shares_);
        } else {
            add_cell_shares(vertex, job.grid, scratch_->cells[vertex], shares_);
        }
    }
    for (const auto& [vertex, material, weight] : seam.shares)
        shares_.push_back({regular + vertex, material, weight});
    return weigh_vertices(shares_, weights);
}

std::int64_t memory_of(const Mesh& mesh) {
    return static_cast<std::int64_t>(mesh.positions.size_bytes() + mesh.normals.size_bytes() +
                                     mesh.indices.size_bytes() + mesh.weights.size_bytes() +
                                     mesh.triangle_materials.size_bytes());
}

}  // namespace karst::detail
