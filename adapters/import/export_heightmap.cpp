#include <karst/import.hpp>

#include <algorithm>
#include <cmath>

#include "files.hpp"
#include "heightmap_readers.hpp"
#include "png_writer.hpp"

namespace karst {
namespace {

namespace fs = std::filesystem;

constexpr double max_default_side = 4097;

/// The materials of one place.
struct Mix {
    MaterialId heaviest;
    SoftPaint others = {};

    std::uint8_t weight_of(MaterialId material) const {
        int own = UINT8_MAX;
        for (std::size_t i = 0; i < others.weights.size(); ++i) {
            if (others.materials[i] == material) return others.weights[i];
            own -= others.weights[i];
        }
        return static_cast<std::uint8_t>(material == heaviest ? own : 0);
    }
};

/// Looks down on one volume, along its own axes.
class Overhead {
public:
    struct Top {
        double height;
        std::optional<Hit> hit;
    };

    Overhead(const World& world, const Volume& volume)
        : world_(world.view()),
          transform_(volume.transform()),
          half_(volume.def().size / 2),
          margin_(std::min({1.5 * volume.def().voxel_size, half_.x / 2, half_.z / 2})),
          filter_{.volumes = {volume.id()}} {}

    /// `u` and `v` run from -1 to 1 across it. Voxels round off the volume's edges, so there the
    /// slope further in is continued.
    Result<Top> top(double u, double v) const {
        const Vec3 point{u * half_.x, 0, v * half_.z};
        const Vec3 inner{std::clamp(point.x, margin_ - half_.x, half_.x - margin_), 0,
                         std::clamp(point.z, margin_ - half_.z, half_.z - margin_)};
        Result<Top> found = cast(inner);
        if (!found || inner == point) return found;
        Result<Top> mirrored = cast(inner * 2 - point);
        if (!mirrored) return mirrored;
        found->height = std::clamp(2 * found->height - mirrored->height, -half_.y, half_.y);
        return found;
    }

    /// Those of the nearest voxel that has the material which the ray met.
    Result<Mix> mix_at(const Hit& hit) const {
        const auto grid = world_.voxel_grid(hit.volume);
        if (!grid) return grid.error();
        const Vec3 half = transform_.rotation * (Vec3{1, 1, 1} * (grid->voxel_size / 2));
        const auto voxels =
            world_.read_voxels(hit.volume, {grid->index_at(hit.point - half), {2, 2, 2}});
        if (!voxels) return voxels.error();
        Mix mix{hit.material};
        double nearest = INFINITY;
        for (std::size_t i = 0; i < voxels->paint.size(); ++i) {
            const double distance = length(grid->centre_of(voxels->range.index_at(i)) - hit.point);
            if (voxels->materials[i] != hit.material || distance >= nearest) continue;
            nearest = distance;
            mix.others = voxels->paint[i];
        }
        return mix;
    }

private:
    Result<Top> cast(Vec3 point) const {
        const Vec3 start{point.x, half_.y + margin_, point.z};
        const auto hit = world_.ray(
            {transform_.to_world(start), transform_.rotation * Vec3{0, -1, 0}, 2 * start.y},
            filter_);
        if (!hit) return hit.error();
        return Top{*hit ? start.y - (*hit)->distance : -half_.y, *hit};
    }

    WorldView world_;
    Transform transform_;
    Vec3 half_;
    double margin_;
    QueryFilter filter_;
};

struct TopSurface {
    Heightmap heights;
    std::vector<Mix> materials;
};

Result<TopSurface> measure(const Overhead& overhead, const HeightmapExportOptions& options) {
    const int columns = options.columns;
    const int rows = options.rows;
    if (auto fits = formats::check_sides(columns, rows); !fits) return fits.error();
    TopSurface surface{formats::reserve_map(columns, rows)};
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const auto top =
                overhead.top(2.0 * column / (columns - 1) - 1, 2.0 * row / (rows - 1) - 1);
            if (!top) return top.error();
            surface.heights.samples.push_back(static_cast<float>(top->height));
            if (!options.weights) continue;
            const Result<Mix> mix = top->hit ? overhead.mix_at(*top->hit) : Mix{};
            if (!mix) return mix.error();
            surface.materials.push_back(*mix);
        }
    }
    return surface;
}

Result<HeightmapExport> write_heights(const Heightmap& heights, const fs::path& file) {
    const auto [least, most] = std::ranges::minmax(heights.samples);
    const double scale = most > least ? (double{most} - least) / UINT16_MAX : 1;
    std::vector<std::uint16_t> samples;
    samples.reserve(heights.samples.size());
    for (const double height : heights.samples) {
        samples.push_back(static_cast<std::uint16_t>(std::lround((height - least) / scale)));
    }
    if (auto done = formats::write_png(file, heights.columns, samples); !done) return done.error();
    return HeightmapExport{heights.columns, heights.rows, scale, least};
}

/// A material's name may hold anything, and so only its plain letters go into that of a file. Its
/// id keeps two of those apart.
fs::path weight_file(fs::path heightmap, MaterialId id, std::string_view material) {
    std::string suffix = "-" + std::to_string(id.value) + "-";
    for (const char letter : material.substr(0, 40)) {
        const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                           (letter >= '0' && letter <= '9');
        suffix += plain ? letter : '_';
    }
    return heightmap.replace_extension() += suffix + ".png";
}

Result<> write_weights(const TopSurface& surface, std::span<const MaterialDef> materials,
                       const fs::path& heightmap, HeightmapExport& result) {
    std::vector<std::uint8_t> weights(surface.materials.size());
    MaterialId id;
    for (const MaterialDef& material : materials) {
        ++id.value;
        std::ranges::transform(surface.materials, weights.begin(),
                               [&](const Mix& mix) { return mix.weight_of(id); });
        if (std::ranges::max(weights) == 0) continue;
        const fs::path file = weight_file(heightmap, id, material.name);
        if (auto done = formats::write_png(file, result.columns, weights); !done) {
            return Error{done.error().code, formats::in_quotes(file) + ": " + done.error().message};
        }
        result.weight_maps.push_back({material.name, file});
    }
    return {};
}

Result<HeightmapExport> write_maps(const Overhead& overhead, std::span<const MaterialDef> materials,
                                   const fs::path& file, const HeightmapExportOptions& options) {
    if (formats::lower_case_extension(file) != u8".png")
        return Error{.message = "its name must end in .png"};
    const auto surface = measure(overhead, options);
    if (!surface) return surface.error();
    Result<HeightmapExport> result = write_heights(surface->heights, file);
    if (!result || !options.weights) return result;
    if (auto done = write_weights(*surface, materials, file, *result); !done) return done.error();
    return result;
}

HeightmapExportOptions with_sides(HeightmapExportOptions options, const VolumeDef& def) {
    const auto side = [&](int stated, double metres) {
        const double corners = std::round(metres / def.voxel_size) + 1;
        return stated != 0 ? stated : static_cast<int>(std::min(corners, max_default_side));
    };
    options.columns = side(options.columns, def.size.x);
    options.rows = side(options.rows, def.size.z);
    return options;
}

}  // namespace

Result<HeightmapExport> export_heightmap(const World& world, VolumeId volume, const fs::path& file,
                                         const HeightmapExportOptions& options) {
    return export_heightmap_task(world, volume, file, options)();
}

Task<HeightmapExport> export_heightmap_task(const World& world, VolumeId volume,
                                            const fs::path& file,
                                            const HeightmapExportOptions& options) {
    const std::optional<Volume> found = world.volume(volume);
    if (!found) {
        return [file] {
            return formats::export_failure(file,
                                           {ErrorCode::not_found, "the world has no such volume"});
        };
    }
    return [file, overhead = Overhead(world, *found), sized = with_sides(options, found->def()),
            materials = std::vector(found->materials().begin(),
                                    found->materials().end())]() -> Result<HeightmapExport> {
        Result<HeightmapExport> result = write_maps(overhead, materials, file, sized);
        if (result) return result;
        return formats::export_failure(file, result.error());
    };
}

}  // namespace karst
