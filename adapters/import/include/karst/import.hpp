#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <karst/shapes.hpp>
#include <karst/world.hpp>

namespace karst {

/// What a RAW file does not say about itself.
struct RawLayout {
    int columns = 0, rows = 0;  ///< With both 0 it is a square.
    bool big_endian = false;
};

/// A part of a file's samples, counted from 0.
struct Crop {
    int column = 0, row = 0, columns = 0, rows = 0;
};

struct HeightmapOptions {
    std::optional<RawLayout> raw;
    std::optional<Crop> crop;
    /// Turns the terraces of a file of 8 bits or fewer into slopes. Samples move by under half a
    /// unit.
    bool smooth_steps = true;
};

/// The metres from one column to the next, from one row to the next, and in one unit of a sample.
struct TrueScale {
    double column = 1, row = 1, height = 1;
};

struct HeightmapFile : Heightmap {
    std::string format;      ///< "png", "tiff", "exr", "hgt" or "raw".
    int bits = 0;            ///< Of a sample in the file.
    std::int64_t voids = 0;  ///< Samples that had no data, and were filled from their neighbours.
    std::optional<TrueScale> true_scale;  ///< Of an elevation file, along its middle row.
};

/// Reads a PNG, TIFF, GeoTIFF or EXR; or by its extension an SRTM .hgt, or a .raw, .r8, .r16 or
/// .r32. Samples are the grey, Y or red values as stored.
Result<HeightmapFile> read_heightmap(const std::filesystem::path& file,
                                     const HeightmapOptions& options = {});

struct HeightmapExportOptions {
    int columns = 0, rows = 0;  ///< 0: one for each corner of a voxel, up to 4,097.
    bool weights = false;       ///< Also writes an 8-bit PNG for each material that lies on top.
};

/// With these, a terrain of the same size has the exported ground.
struct HeightmapExport {
    struct WeightFile {
        std::string material;
        std::filesystem::path file;
    };

    int columns = 0, rows = 0;
    double height_scale = 1, height_offset = 0;
    std::vector<WeightFile> weight_maps;
};

/// Writes a volume's highest rock, along its own axes, as a 16-bit PNG. Where it has none, that is
/// its bottom.
Result<HeightmapExport> export_heightmap(const World& world, VolumeId volume,
                                         const std::filesystem::path& file,
                                         const HeightmapExportOptions& options = {});

/// Reads the triangles of an OBJ, STL, PLY, glTF, GLB or FBX file, by its extension, as one mesh
/// with node transforms applied. Lengths are as stored, except that an FBX's unit becomes metres.
Result<TriangleMesh> read_mesh(const std::filesystem::path& file);
/// Whether its extension is one of those.
bool is_mesh_file(const std::filesystem::path& file);

struct SkinFile {
    TriangleMesh mesh;                  ///< As read_mesh gives it.
    Skin skin;                          ///< The same triangles, for Object::skin.
    std::vector<std::string> warnings;  ///< Of images and MTL files that are missing.
};

/// Reads a mesh with its texture coordinates, vertex colours and materials. An image lies in the
/// file, where the file says, or beside it.
Result<SkinFile> read_skin(const std::filesystem::path& file);

struct Image {
    static constexpr int max_side = 16384;
    static constexpr int max_texels = 1 << 26;

    int columns = 0, rows = 0;
    std::vector<std::array<std::uint8_t, 4>> texels;  ///< sRGB and opacity, from the top left.
};

/// Whether the bytes begin as a PNG or a JPEG does.
bool is_image(ByteView bytes);
/// Decodes a PNG or a JPEG, such as a Finish::image.
Result<Image> decode_image(ByteView bytes);
Result<Image> read_image(const std::filesystem::path& file);
/// Such a file's bytes, for a Finish::image. It checks that they decode.
Result<Bytes> read_image_bytes(const std::filesystem::path& file);

/// Writes the closed surface of every volume, in world coordinates, as .obj or .glb by the file's
/// extension: at full detail, or as a viewer there gets it. Gives the number of triangles.
Result<std::int64_t> export_surface(const World& world, const std::filesystem::path& file,
                                    std::optional<WorldPos> viewer = {});

/// World::export_edits and World::import_edits, with the bytes in a file. An export replaces no
/// file but one of edits.
Result<> export_edits(const World& world, VolumeId volume, const std::filesystem::path& file);
Result<EditResult> import_edits(World& world, VolumeId volume, const std::filesystem::path& file);
/// The same bytes, for VolumeDef::sculpting.
Result<Bytes> read_edits(const std::filesystem::path& file);

/// World::bake into a file. It replaces no file but a pack.
Result<> export_pack(const World& world, const std::filesystem::path& file,
                     const BakeOptions& options = {});

}  // namespace karst
