#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <karst/shapes.hpp>
#include <karst/world.hpp>

namespace karst {

/// What a RAW file does not say about itself.
struct RawLayout {
    int columns = 0, rows = 0;  ///< Samples along each side. With both 0, the file is square.
    bool big_endian = false;    ///< The byte order of 16-bit and 32-bit samples.
};

/// A rectangle of a file's samples.
struct Crop {
    int column = 0, row = 0, columns = 0, rows = 0;  ///< Its first sample, from 0, and its size.
};

/// How a colour image holds heights.
enum class ColourEncoding {
    red,          ///< The red value, as stored.
    terrain_rgb,  ///< Mapbox's: −10,000 + 0.1 × (65,536 R + 256 G + B) metres.
    terrarium,    ///< Mapzen's: 256 R + G + B / 256 − 32,768 metres.
};

/// Settings for read_heightmap.
struct HeightmapOptions {
    static constexpr std::size_t max_tiles = 256;  ///< The most files for read_heightmap_tiles.

    std::optional<RawLayout> raw;  ///< For RAW files. Unset: square and little-endian.
    std::optional<Crop> crop;      ///< Unset: the whole file.
    /// Turns the terraces of a file of 8 bits or fewer into slopes. Samples move by under half a
    /// unit.
    bool smooth_steps = true;
    /// Unset: red, but an image whose colours clearly differ is refused.
    std::optional<ColourEncoding> encoding;
};

/// The real-world scale of an elevation file.
struct TrueScale {
    /// The metres from one column to the next, from one row to the next, and in one unit of a
    /// sample.
    double column = 1, row = 1, height = 1;
    /// The degrees about Y that turn the map so that north is −Z, from −90 to 90.
    double turn = 0;
};

/// A heightmap, with what its file says about it.
struct HeightmapFile : Heightmap {
    std::string format;      ///< "png", "jpeg", "tiff", "exr", "asc", "hgt" or "raw".
    int bits = 0;            ///< The size of one sample in the file.
    std::int64_t voids = 0;  ///< Samples that had no data, and were filled from their neighbours.
    /// Set for an elevation file; measured at its middle.
    std::optional<TrueScale> true_scale;
};

/// Reads a PNG, JPEG, TIFF, GeoTIFF, ESRI ASCII grid or EXR; or by its extension an SRTM .hgt, a
/// .zip of tiles, or a .raw, .r8, .r16 or .r32. Samples have the file's scale and offset applied,
/// and those of an elevation file run from the north-west.
Result<HeightmapFile> read_heightmap(const std::filesystem::path& file,
                                     const HeightmapOptions& options = {});
/// Reads neighbouring elevation files of one grid as one map. A gap between them is a void.
Result<HeightmapFile> read_heightmap_tiles(std::span<const std::filesystem::path> files,
                                           const HeightmapOptions& options = {});

/// Settings for export_heightmap.
struct HeightmapExportOptions {
    int columns = 0, rows = 0;  ///< 0: one for each corner of a voxel, up to 4,097.
    bool weights = false;       ///< Also writes an 8-bit PNG for each material that lies on top.
};

/// What export_heightmap wrote. With these settings, a terrain of the same size has the exported
/// ground.
struct HeightmapExport {
    /// One splat map, for a WeightMap.
    struct WeightFile {
        std::string material;        ///< Its name in the volume's palette.
        std::filesystem::path file;  ///< An 8-bit PNG beside the heightmap.
    };

    int columns = 0, rows = 0;                   ///< The size of the image, in pixels.
    double height_scale = 1, height_offset = 0;  ///< For the Terrain fields of these names.
    std::vector<WeightFile> weight_maps;  ///< Empty unless HeightmapExportOptions::weights is on.
};

/// Writes the height of a volume's highest rock, along its own axes, as a 16-bit PNG. Where there
/// is no rock, the height is the volume's bottom.
Result<HeightmapExport> export_heightmap(const World& world, VolumeId volume,
                                         const std::filesystem::path& file,
                                         const HeightmapExportOptions& options = {});
/// The same, for another thread.
Task<HeightmapExport> export_heightmap_task(const World& world, VolumeId volume,
                                            const std::filesystem::path& file,
                                            const HeightmapExportOptions& options = {});

/// Reads the triangles of an OBJ, STL, PLY, glTF, GLB, FBX, Collada or MagicaVoxel file, by its
/// extension, as one mesh in its default pose. The last five have Y up and are in metres; the
/// others are as stored.
Result<TriangleMesh> read_mesh(const std::filesystem::path& file);
/// Whether the file's extension is one that read_mesh reads.
bool is_mesh_file(const std::filesystem::path& file);

/// A model for a destructible object, from read_skin.
struct SkinFile {
    /// As read_mesh gives it. One that lies so far out that floats would deform it is moved to the
    /// origin.
    TriangleMesh mesh;
    Skin skin;                          ///< The same triangles, for Object::skin.
    std::vector<std::string> warnings;  ///< A line for each missing image or MTL file.
};

/// Reads a mesh with its texture coordinates, vertex colours and materials. Images may be embedded,
/// at the path that the file names, or beside the file.
Result<SkinFile> read_skin(const std::filesystem::path& file);

/// A decoded picture, ready to upload as an RGBA8 texture.
struct Image {
    static constexpr int max_side = 16384;      ///< A wider or higher image is refused.
    static constexpr int max_texels = 1 << 26;  ///< An image with more pixels is refused.

    int columns = 0, rows = 0;                        ///< Width and height, in pixels.
    std::vector<std::array<std::uint8_t, 4>> texels;  ///< sRGB and opacity, from the top left.
};

/// Whether the bytes begin as a PNG or a JPEG does.
bool is_image(ByteView bytes);
/// Decodes a PNG or a JPEG, such as a Finish::image.
Result<Image> decode_image(ByteView bytes);
/// Reads and decodes a PNG or JPEG file.
Result<Image> read_image(const std::filesystem::path& file);
/// Reads a Sculpt::image from any file that read_heightmap takes: its brightness times its opacity,
/// from 0 to 1. One of over 1,024 samples a side is scaled down to that.
Result<Heightmap> read_brush_image(const std::filesystem::path& file);
/// Reads a PNG or JPEG file's bytes for a Finish::image, and checks that they decode.
Result<Bytes> read_image_bytes(const std::filesystem::path& file);

/// Writes the closed surface of every volume, in world coordinates, as .obj or .glb by the file's
/// extension: at full detail, or with the LODs for a camera at `viewer`. Returns the number of
/// triangles.
Result<std::int64_t> export_surface(const World& world, const std::filesystem::path& file,
                                    std::optional<WorldPos> viewer = {});
/// The same, for another thread.
Task<std::int64_t> export_surface_task(const World& world, const std::filesystem::path& file,
                                       std::optional<WorldPos> viewer = {});

/// World::export_edits into a file. It overwrites only a file of edits.
Result<> export_edits(const World& world, VolumeId volume, const std::filesystem::path& file);
/// The same, for another thread.
Task<> export_edits_task(const World& world, VolumeId volume, const std::filesystem::path& file);
/// World::import_edits from a file.
Result<EditResult> import_edits(World& world, VolumeId volume, const std::filesystem::path& file);
/// Reads a file of exported edits, for VolumeDef::sculpting.
Result<Bytes> read_edits(const std::filesystem::path& file);

/// RegionCopy::to_stamp into a file. It overwrites only a stamp.
Result<> export_stamp(const RegionCopy& copy, const std::filesystem::path& file);
/// RegionCopy::from_stamp from a file.
Result<RegionCopy> read_stamp(const std::filesystem::path& file);

/// World::bake into a file. It overwrites only a pack.
Result<> export_pack(const World& world, const std::filesystem::path& file,
                     const BakeOptions& options = {});

}  // namespace karst
