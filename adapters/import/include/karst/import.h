#pragma once

// Heightmaps, models, images and exports, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// How a colour image holds heights. See karst::ColourEncoding.
typedef enum karst_height_encoding {
    KARST_ENCODING_UNSET,        ///< Red, but an image whose colours clearly differ is refused.
    KARST_ENCODING_RED,          ///< The red value, as stored.
    KARST_ENCODING_TERRAIN_RGB,  ///< Mapbox's.
    KARST_ENCODING_TERRARIUM     ///< Mapzen's.
} karst_height_encoding;

/// A rectangle of a file's samples. It never grows.
typedef struct karst_crop {
    int32_t column, row, columns, rows;  ///< Its first sample, from 0, and its size.
} karst_crop;

/// Settings for reading a heightmap. See karst::HeightmapOptions.
typedef struct karst_heightmap_options {
    uint32_t size;                  ///< The sizeof this struct.
    int32_t raw_columns, raw_rows;  ///< Of a RAW file. With both 0, it is square.
    karst_flag is_big_endian;       ///< Of a RAW file.
    const karst_crop* crop;         ///< Null: the whole file.
    karst_flag keeps_steps;  ///< If 1, the terraces of an 8-bit file are not turned into slopes.
    int32_t encoding;        ///< A karst_height_encoding.
} karst_heightmap_options;

/// The real-world scale of an elevation file; see karst::TrueScale. It never grows.
typedef struct karst_true_scale {
    double column, row, height;  ///< Metres between columns and rows, and in one unit of a sample.
    double turn;                 ///< The degrees about Y that make north −Z.
} karst_true_scale;

/// A heightmap, with what its file says about it. See karst::HeightmapFile.
typedef struct karst_heightmap {
    uint32_t size;          ///< The sizeof this struct.
    int32_t columns, rows;  ///< The size of `samples`.
    /// For karst_volume_def::heights.
    const float* samples KARST_ITEMS(columns, rows);
    const char* format;                  ///< Such as "png" or "tiff".
    int32_t bits;                        ///< The size of one sample in the file.
    int64_t voids;                       ///< Samples that had no data, and were filled in.
    const karst_true_scale* true_scale;  ///< Null unless it is an elevation file.
} karst_heightmap;

/// A decoded picture.
typedef struct karst_image {
    uint32_t size;          ///< The sizeof this struct.
    int32_t columns, rows;  ///< In pixels.
    /// sRGB and opacity, from the top left.
    const uint8_t* texels KARST_ITEMS(4, columns, rows);
} karst_image;

/// Settings for exporting a heightmap. See karst::HeightmapExportOptions.
typedef struct karst_export_options {
    uint32_t size;           ///< The sizeof this struct.
    int32_t columns, rows;   ///< 0: one for each corner of a voxel, up to 4,097.
    karst_flag has_weights;  ///< Whether to write a PNG for each material that lies on top.
} karst_export_options;

/// One exported splat map. It never grows.
typedef struct karst_weight_file {
    const char *material, *file;  ///< A name in the palette, and an 8-bit PNG.
} karst_weight_file;

/// What was written for a heightmap. See karst::HeightmapExport.
typedef struct karst_exported_map {
    uint32_t size;                         ///< The sizeof this struct.
    int32_t columns, rows;                 ///< The size of the image.
    double height_scale, height_offset;    ///< For the terrain's fields of these names.
    const karst_weight_file* weight_maps;  ///< If they were asked for.
    size_t weight_map_count;               ///< The length of `weight_maps`.
} karst_exported_map;

/// Receives a heightmap.
typedef void (*karst_heightmap_fn)(void* user, const karst_heightmap* heightmap);
/// Receives a picture.
typedef void (*karst_image_fn)(void* user, const karst_image* image);
/// Receives what was written for a heightmap.
typedef void (*karst_exported_map_fn)(void* user, const karst_exported_map* map);
/// Receives the number of triangles that were written.
typedef void (*karst_triangles_fn)(void* user, int64_t triangles);

/// Reads a heightmap or an elevation file; see karst::read_heightmap for the formats.
KARST_ADAPTER_API karst_status karst_read_heightmap(const char* file,
                                                    const karst_heightmap_options* options,
                                                    karst_heightmap_fn take, void* user);
/// Reads up to 256 neighbouring elevation files as one map.
KARST_ADAPTER_API karst_status karst_read_heightmap_tiles(const char* const* files, size_t count,
                                                          const karst_heightmap_options* options,
                                                          karst_heightmap_fn take, void* user);
/// Whether a file's extension is one that karst_read_mesh reads.
KARST_ADAPTER_API karst_flag karst_is_mesh_file(const char* file);
/// Reads the triangles of a model; see karst::read_mesh for the formats.
KARST_ADAPTER_API karst_status karst_read_mesh(const char* file, karst_model** model);
/// Reads a model with its looks, for an object. `visit` may be null, and gets a line for each file
/// that is missing.
KARST_ADAPTER_API karst_status karst_read_skin(const char* file, karst_text_fn visit, void* user,
                                               karst_model** model);
/// Whether the bytes begin as a PNG or a JPEG does.
KARST_ADAPTER_API karst_flag karst_is_image(karst_bytes bytes);
/// Decodes a PNG or a JPEG, such as a karst_finish::image.
KARST_ADAPTER_API karst_status karst_decode_image(karst_bytes bytes, karst_image_fn take,
                                                  void* user);
/// Reads and decodes a PNG or JPEG file.
KARST_ADAPTER_API karst_status karst_read_image(const char* file, karst_image_fn take, void* user);
/// Reads a brush's shape, for karst_edit::image; see karst::read_brush_image.
KARST_ADAPTER_API karst_status karst_read_brush_image(const char* file, karst_heightmap_fn take,
                                                      void* user);
/// Reads such a file's bytes for a karst_finish::image, and checks that they decode.
KARST_ADAPTER_API karst_status karst_read_image_bytes(const char* file, karst_bytes_fn take,
                                                      void* user);

/// Writes the height of a volume's highest rock as a 16-bit PNG.
KARST_ADAPTER_API karst_status karst_export_heightmap(const karst_world* world, uint32_t volume,
                                                      const char* file,
                                                      const karst_export_options* options,
                                                      karst_exported_map_fn take, void* user);
/// Makes a task that does the same. `done` may be null.
KARST_ADAPTER_API karst_status karst_export_heightmap_task(const karst_world* world,
                                                           uint32_t volume, const char* file,
                                                           const karst_export_options* options,
                                                           karst_exported_map_fn done, void* user,
                                                           karst_background_task** task);
/// Writes every volume as .obj or .glb: with the LODs for `viewer`, or with null at full detail.
/// `triangles` may be null.
KARST_ADAPTER_API karst_status karst_export_surface(const karst_world* world, const char* file,
                                                    const karst_vec3* viewer, int64_t* triangles);
/// Makes a task that does the same. `done` may be null.
KARST_ADAPTER_API karst_status karst_export_surface_task(const karst_world* world, const char* file,
                                                         const karst_vec3* viewer,
                                                         karst_triangles_fn done, void* user,
                                                         karst_background_task** task);
/// Writes a volume's edits. It overwrites only a file of edits.
KARST_ADAPTER_API karst_status karst_export_edits(const karst_world* world, uint32_t volume,
                                                  const char* file);
/// Makes a task that does the same.
KARST_ADAPTER_API karst_status karst_export_edits_task(const karst_world* world, uint32_t volume,
                                                       const char* file,
                                                       karst_background_task** task);
/// Replaces a volume's edits with those in a file. `result` may be null.
KARST_ADAPTER_API karst_status karst_import_edits(karst_world* world, uint32_t volume,
                                                  const char* file, karst_edit_result* result);
/// Reads a file of edits, for karst_volume_def::sculpting.
KARST_ADAPTER_API karst_status karst_read_edits(const char* file, karst_bytes_fn take, void* user);
/// Writes a copied region as a stamp. It overwrites only a stamp.
KARST_ADAPTER_API karst_status karst_export_stamp(const karst_region_copy* copy, const char* file);
/// Reads a stamp.
KARST_ADAPTER_API karst_status karst_read_stamp(const char* file, karst_region_copy** copy);
/// Bakes a world into a file. It overwrites only a pack.
KARST_ADAPTER_API karst_status karst_export_pack(const karst_world* world, const char* file,
                                                 const karst_bake_options* options);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
