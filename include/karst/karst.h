#pragma once

// Karst for C, and for any language that can call C. docs/c-counterparts.md names the C++ call
// that each function mirrors, whose header gives the ranges and the rules.
//
// - Metres, Y up, right-handed. Text is UTF-8 and ends in a zero.
// - A struct that begins with `size` may grow: set that to its sizeof, and all else to zero, which
//   stands for the default. The structs in an array all have the size of the first.
// - A null `filter` or `options` stands for a struct that has only its size.
// - Each handle has a `_destroy`, which accepts null. Handles may be destroyed in any order.
// - A call that fails has changed nothing, and karst_last_error says why.
// - Call a world and all that belongs to it from one thread at a time.
// - What a callback is given lasts until it returns. It must not call the world back,
//   unless its function says so.
// - A callback named `take` is called once before a function succeeds, and one named `visit` once
//   for each item. The C# binding is generated from these declarations, and relies on that.

#include <stddef.h>
#include <stdint.h>

#include <karst/export.h>

/// The length of an array that is not followed by its own count: the product of the arguments.
/// It is for generators of bindings.
#define KARST_ITEMS(...)

#ifdef KARST_BUILDING
#define KARST_ADAPTER_API KARST_API
#else
/// Marks an adapter's function. Only the C# binding's library exports those.
#define KARST_ADAPTER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// What a call returns. The failures are those of karst::ErrorCode.
typedef enum karst_status {
    KARST_OK,                ///< The call succeeded.
    KARST_INVALID_ARGUMENT,  ///< A null pointer, or a value out of range.
    KARST_NOT_FOUND,         ///< No such name, id or key.
    KARST_TOO_LARGE,         ///< Past a limit, which the message names.
    KARST_CORRUPT_DATA,      ///< A save, a pack or a message is damaged.
    KARST_INCOMPATIBLE,      ///< A save or a peer has another version or layout.
    KARST_IO,                ///< The storage or the network failed.
    KARST_NOT_AUTHORITY,     ///< Only the server changes a client's world.
    KARST_OUT_OF_REACH,      ///< There is no rock within reach.
    KARST_NOT_ALLOWED,       ///< A player's rules or the server forbid it.
    KARST_TOO_SOON,          ///< A cooldown or rate limit has not passed.
    KARST_BLOCKED,           ///< A character or a later edit is in the way.
    KARST_NO_SUPPLY,         ///< The player has too little supply to build.
    KARST_IN_USE,            ///< Another world has the save or the volume.
    KARST_LEASE_LOST,        ///< Another world has taken over the volume.
    KARST_CONFLICT,          ///< Another world has written the same key.
    KARST_NOT_LOADED         ///< The ground is not in memory, and cannot be read now.
} karst_status;

/// The message of this thread's last failed call; valid until its next failure.
KARST_API const char* karst_last_error(void);
/// Sets that message. A callback that returns a failure gives its reason by this.
KARST_API void karst_set_last_error(const char* message);
/// The release of the library that is loaded, such as "1.0.0".
KARST_API const char* karst_version(void);

typedef struct karst_world karst_world;          ///< See karst::World.
typedef struct karst_model karst_model;          ///< A triangle mesh for volumes and stamps.
typedef struct karst_digger karst_digger;        ///< One player's tool; see karst::Digger.
typedef struct karst_transport karst_transport;  ///< The game's own networking, or an adapter's.
typedef struct karst_server karst_server;        ///< See karst::Server.
typedef struct karst_client karst_client;        ///< See karst::Client.
typedef struct karst_view karst_view;            ///< Answers queries; see karst::WorldQueries.
typedef struct karst_snapshot karst_snapshot;    ///< Ground to mesh later; see karst::Snapshot.
typedef struct karst_record karst_record;        ///< Recorded edits; see karst::EditRecord.
typedef struct karst_layout karst_layout;        ///< A level from a pack, a scene or a copy.
typedef struct karst_database karst_database;    ///< An open karst::Storage of any kind.
/// The ground of a box, to paste; see karst::RegionCopy.
typedef struct karst_region_copy karst_region_copy;
/// An adapter's karst::Physics, for one world.
typedef struct karst_physics_engine karst_physics_engine;
/// Long work for another thread; see karst::Task.
typedef struct karst_background_task karst_background_task;

/// 0 or 1.
typedef int32_t karst_flag;
/// A number for which 0 stands for the default, or for "unset". KARST_ZERO stands for 0 itself.
typedef double karst_optional_double;
/// A whole number for which 0 does the same. KARST_ZERO_INT stands for 0 itself.
typedef int64_t karst_optional_int;

/// The least positive normal double. Karst reads it as exactly 0, and not as the default.
#define KARST_ZERO 2.2250738585072014e-308
/// The same for a karst_optional_int.
#define KARST_ZERO_INT INT64_MIN

// These structs never grow.

/// A position, a direction or a size.
typedef struct karst_vec3 {
    double x, y, z;  ///< Metres, with Y up. For a colour: red, green and blue, 0 to 1.
} karst_vec3;
/// A vector for which all zeros stand for the default. For black, write {KARST_ZERO, 0, 0}.
typedef karst_vec3 karst_optional_vec3;
/// A unit quaternion. All zeros means no rotation.
typedef struct karst_rotation {
    double x, y, z, w;  ///< `w` is the real part.
} karst_rotation;
/// A rigid transform from local space to the world.
typedef struct karst_transform {
    karst_vec3 position;      ///< Where the local origin lies.
    karst_rotation rotation;  ///< Applied before the move to `position`.
} karst_transform;
/// An axis-aligned box in the world.
typedef struct karst_bounds {
    karst_vec3 min, max;  ///< The corners with the lowest and highest coordinates.
} karst_bounds;
/// A character's body, or the shape of a query or of a hole in smoke.
typedef struct karst_capsule {
    karst_vec3 from, to;  ///< The centres of its round ends. If equal, it is a sphere.
    double radius;        ///< Metres, above 0.
} karst_capsule;
/// A ball in the world.
typedef struct karst_sphere {
    karst_vec3 centre;  ///< In the world.
    double radius;      ///< Metres, above 0.
} karst_sphere;
/// The input of a raycast.
typedef struct karst_ray {
    karst_vec3 origin, direction;  ///< The direction may have any length above 0.
    double max_distance;           ///< Metres, 0 or more; infinity is allowed.
} karst_ray;
/// Binary data that is borrowed for the length of a call.
typedef struct karst_bytes {
    const void* data;  ///< It need not end in a zero.
    size_t size;       ///< In bytes.
} karst_bytes;
/// Identifies one mesh. Keep one object of your engine for each.
typedef struct karst_piece_id {
    uint32_t volume;         ///< The volume that it is a part of.
    int32_t level, x, y, z;  ///< The LOD, where 0 is full detail, and the cell in that LOD's grid.
} karst_piece_id;
/// A submesh: a run of triangles with one material and one finish.
typedef struct karst_section {
    /// A material id, an object's finish, and the run's range in the index array.
    uint32_t material, finish, first_index, index_count;
} karst_section;
/// How much rock there is of one material.
typedef struct karst_amount {
    const char* material;  ///< The material's name.
    int64_t voxels;        ///< Whole voxels; this count is exact.
    double cubic_metres;   ///< `voxels` times the volume of one voxel.
} karst_amount;
/// Rock by volume and material. Amounts of zero are left out.
typedef struct karst_amounts {
    const karst_amount* items;  ///< Valid until the callback returns.
    size_t count;               ///< The length of `items`.
} karst_amounts;
/// One stratum under a terrain's surface.
typedef struct karst_layer {
    const char* material;  ///< A name in the palette.
    double thickness;      ///< Metres, measured straight down.
} karst_layer;
/// Identifies a plant on every machine and in every run.
typedef struct karst_plant_id {
    uint32_t volume, type;  ///< Its volume, and its foliage type there, from 1.
    int32_t x, y, z;        ///< The chunk in which it first stood.
    uint64_t number;        ///< Tells it from the other plants of its type and chunk.
} karst_plant_id;
/// One instance for the game to draw.
typedef struct karst_plant {
    karst_plant_id id;          ///< For karst_plant_remove.
    karst_transform transform;  ///< From its model to the world.
    double scale;               ///< The same along all three axes.
} karst_plant;
/// One change in a commit.
typedef struct karst_write {
    karst_bytes key, value;  ///< A key may hold any bytes, zeros included.
    karst_flag erases;       ///< If 1, erase the key and ignore `value`.
} karst_write;

/// Receives bytes, which it must copy to keep them.
typedef void (*karst_bytes_fn)(void* user, karst_bytes bytes);
/// Receives text, which it must copy to keep it.
typedef void (*karst_text_fn)(void* user, const char* text);
/// Receives a box.
typedef void (*karst_bounds_fn)(void* user, karst_bounds bounds);
/// Is told the fraction of long work that is done. Returning 0 cancels it with KARST_NOT_ALLOWED.
typedef karst_flag (*karst_progress_fn)(void* user, double fraction);

/// A counter-clockwise turn, seen from the tip of `axis`, with the same bits on every machine.
KARST_API karst_status karst_rotation_about(karst_vec3 axis, double degrees,
                                            karst_rotation* rotation);
/// The same from Euler angles: about X first, then Y, then Z.
KARST_API karst_status karst_rotation_from_degrees(karst_vec3 degrees, karst_rotation* rotation);

/// Does a task's work on this thread, which may be any, and then calls the task's callback.
KARST_API karst_status karst_background_task_run(const karst_background_task* task);
/// Frees a task that is not running.
KARST_API void karst_background_task_destroy(karst_background_task* task);

// ---- Models

/// A render material of an object. See karst::Finish.
typedef struct karst_finish {
    uint32_t size;               ///< The sizeof this struct.
    const char* name;            ///< For a renderer that has materials of its own.
    karst_optional_vec3 colour;  ///< In sRGB. It multiplies the image and the vertices' colours.
    karst_bytes image;           ///< A PNG or JPEG file; may be empty.
} karst_finish;

/// Receives one finish from karst_volume_finishes.
typedef void (*karst_finish_fn)(void* user, const karst_finish* finish);

/// An indexed triangle mesh. It may be open or self-intersecting.
typedef struct karst_model_def {
    uint32_t size;  ///< The sizeof this struct.
    /// Three for each vertex.
    const float* positions KARST_ITEMS(3, vertex_count);
    size_t vertex_count;      ///< The length of `positions`, divided by 3.
    const uint32_t* indices;  ///< Three for each triangle.
    size_t index_count;       ///< A multiple of 3, above 0.
    // With any of these, an object keeps the model's looks.
    /// Two for each vertex.
    const float* uvs KARST_ITEMS(2, vertex_count);
    /// Four for each vertex.
    const uint8_t* colours KARST_ITEMS(4, vertex_count);
    /// For each triangle, the game's own number of a render material, below 4,096.
    const uint16_t* finishes KARST_ITEMS(index_count / 3);
    const karst_finish* finish_defs;  ///< What those numbers stand for; may be null.
    size_t finish_def_count;          ///< The length of `finish_defs`.
} karst_model_def;

/// Makes a model from a copy of the arrays.
KARST_API karst_status karst_model_create(const karst_model_def* def, karst_model** model);
/// Makes a cube, 1 m across and centred on the origin.
KARST_API karst_status karst_model_create_box(karst_model** model);
/// Makes a sphere of that size.
KARST_API karst_status karst_model_create_ellipsoid(karst_model** model);
/// Receives the arrays of a model.
typedef void (*karst_model_fn)(void* user, const karst_model_def* def);
/// Gives `take` a model's arrays: those of its skin, if it has one.
KARST_API karst_status karst_model_read(const karst_model* model, karst_model_fn take, void* user);
/// Frees a model, or does nothing for null. A world keeps what it still needs of the model.
KARST_API void karst_model_destroy(karst_model* model);

// ---- Definitions

/// Sets any field of a definition by its path, after the struct's own fields. It never grows.
/// Examples: {"terrain.caves.radius", "3"}, {"veins.0.material", "gold"}, {"tool.size", "1,2,3"}.
typedef struct karst_setting {
    const char* path;   ///< Names and indices, with dots between them.
    const char* value;  ///< As text.
} karst_setting;

/// The definitions that karst_fields lists.
typedef enum karst_definition {
    KARST_VOLUME_FIELDS,    ///< The fields of karst::VolumeDef.
    KARST_MATERIAL_FIELDS,  ///< The fields of karst::MaterialDef.
    KARST_DIGGER_FIELDS,    ///< The fields of karst::DiggerDef.
    KARST_SMOKE_FIELDS,     ///< The fields of karst::SmokeDef.
    KARST_WATER_FIELDS      ///< The fields of karst::WaterDef.
} karst_definition;

/// What a field holds.
typedef enum karst_field_type {
    KARST_FIELD_FLAG,      ///< "true" or "false".
    KARST_FIELD_WHOLE,     ///< A number with no fraction.
    KARST_FIELD_NUMBER,    ///< Any number.
    KARST_FIELD_SEED,      ///< A whole number of 64 bits.
    KARST_FIELD_CHOICE,    ///< One of karst_field::choices.
    KARST_FIELD_TEXT,      ///< Any text.
    KARST_FIELD_MATERIAL,  ///< A name in the volume's palette.
    KARST_FIELD_VECTOR,    ///< Three numbers.
    KARST_FIELD_COLOUR,    ///< Red, green and blue in sRGB.
    KARST_FIELD_ROTATION,  ///< The four numbers of a quaternion.
    KARST_FIELD_RECORD     ///< No value, but fields of its own.
} karst_field_type;

/// How many values or records a field holds.
typedef enum karst_field_count {
    KARST_COUNT_ONE,         ///< Exactly one.
    KARST_COUNT_OPTIONAL,    ///< None or one.
    KARST_COUNT_LIST,        ///< Up to karst_field::max_items.
    KARST_COUNT_ALTERNATIVE  ///< One, if none of the alternatives beside it does.
} karst_field_count;

/// Describes one field of a definition, for building an inspector.
typedef struct karst_field {
    uint32_t size;              ///< The sizeof this struct.
    const char* path;           ///< With 0 for each index into a list.
    const char* help;           ///< One line for a user.
    const char* unit;           ///< Such as "m". It may be empty.
    const char* default_value;  ///< As text.
    const char* choices;        ///< The words of a choice, with commas between them.
    int32_t type;               ///< A karst_field_type.
    int32_t count;              ///< A karst_field_count.
    double least, most;         ///< The range of a number.
    /// As in karst::FieldRange and karst::FieldInfo.
    karst_flag excludes_least, allows_infinity, is_required;
    size_t max_items;         ///< The longest that a list may be.
    const char* noun;         ///< For one record, such as "a layer".
    karst_flag is_multiline;  ///< Text of many lines: a formula.
} karst_field;

/// Receives one row from karst_fields.
typedef void (*karst_field_fn)(void* user, const karst_field* field);

/// All fields of a definition, each record before those in it.
KARST_API karst_status karst_fields(int32_t definition, karst_field_fn visit, void* user);

/// One entry of a palette. See karst::MaterialDef.
typedef struct karst_material_def {
    uint32_t size;     ///< The sizeof this struct.
    const char* name;  ///< 1 to 255 bytes, unique in the palette.
    int32_t hardness;  ///< The hits that remove it. Negative for bedrock.
    /// Kilograms per cubic metre, and a coefficient of friction.
    karst_optional_double density, friction;
    karst_optional_vec3 colour;     ///< In sRGB.
    const karst_setting* settings;  ///< Any other fields; may be null.
    size_t setting_count;           ///< The length of `settings`.
} karst_material_def;

/// Receives one material from karst_default_materials.
typedef void (*karst_material_fn)(void* user, const karst_material_def* material);

/// Visits grass, dirt, stone and gold, for a palette that adds to them.
KARST_API karst_status karst_default_materials(karst_material_fn visit, void* user);

/// A type of plant to scatter over a volume. See karst::FoliageDef.
typedef struct karst_foliage_def {
    uint32_t size;                               ///< The sizeof this struct.
    const char* name;                            ///< 1 to 255 bytes, unique in its volume.
    const char* model;                           ///< A name that the renderer knows.
    const char* material;                        ///< What it grows on. Null: any material.
    karst_optional_double density;               ///< Plants per square metre.
    karst_optional_double max_slope;             ///< Degrees from level.
    karst_optional_double min_scale, max_scale;  ///< Each plant's scale is random between them.
    karst_optional_double distance;              ///< The draw distance, in metres.
    uint64_t seed;                               ///< With the names, it decides the places.
    karst_flag collides;                         ///< Whether it stops movers, sweeps and paths.
    /// Metres at scale 1, of the capsule that does so.
    karst_optional_double collider_radius, collider_height;
} karst_foliage_def;

/// The kinds of volume.
typedef enum karst_volume_kind {
    KARST_TERRAIN,    ///< Ground from a preset, heights or a generator.
    KARST_BOX,        ///< A solid that fills the volume.
    KARST_ELLIPSOID,  ///< It touches the middle of each side of the volume.
    KARST_CYLINDER,   ///< It stands along the volume's Y axis.
    KARST_MODEL       ///< The inside of karst_volume_def::model.
} karst_volume_kind;
/// The presets of a terrain.
typedef enum karst_preset {
    KARST_FLAT,       ///< A level plane.
    KARST_HILLS,      ///< Rolling ground.
    KARST_MOUNTAINS,  ///< Stone peaks with snow on top.
    KARST_CANYON,     ///< Stone cliffs over a sandy floor.
    KARST_ISLAND      ///< Land with a sandy shore.
} karst_preset;
/// The styles of meshing.
typedef enum karst_style {
    KARST_CONTOURED,  ///< Dual contouring: smooth, with somewhat sharp edges.
    KARST_SMOOTH,     ///< Marching cubes.
    KARST_BLOCKY      ///< A cube for each voxel.
} karst_style;

/// A splat map of a terrain. See karst::WeightMap.
typedef struct karst_weight_map {
    uint32_t size;         ///< The sizeof this struct.
    const char* material;  ///< A name in the palette.
    /// Row after row, stretched over the volume.
    const float* weights KARST_ITEMS(columns, rows);
    int32_t columns, rows;      ///< 2 to 16,385 each.
    karst_flag has_hard_edges;  ///< If 1, it is not blended with the other maps.
} karst_weight_map;

/// A heightmap that a terrain's formulas read. See karst::FormulaMap.
typedef struct karst_formula_map {
    uint32_t size;     ///< The sizeof this struct.
    const char* name;  ///< Unique in its terrain.
    /// Row after row.
    const float* heights KARST_ITEMS(columns, rows);
    int32_t columns, rows;  ///< 2 to 16,385 each.
} karst_formula_map;

/// A box of voxels; see karst::VolumeDef.
typedef struct karst_volume_def {
    uint32_t size;                     ///< The sizeof this struct.
    const char* name;                  ///< 1 to 255 bytes, unique in the world: its key in a save.
    int32_t kind;                      ///< A karst_volume_kind.
    karst_transform transform;         ///< Places the volume's centre.
    karst_vec3 edges;                  ///< Full edge lengths, in metres.
    double voxel_size;                 ///< Metres, 0.001 to 1,000.
    const char* fill;                  ///< The material of all rock that no layer names.
    int32_t style;                     ///< A karst_style.
    const karst_foliage_def* foliage;  ///< The types of plant; may be null.
    size_t foliage_count;              ///< Up to 255.

    // Of a terrain.
    int32_t preset;             ///< A karst_preset.
    uint64_t seed;              ///< Equal seeds give equal ground.
    const karst_layer* layers;  ///< From the top down; may be null.
    size_t layer_count;         ///< Up to 16.
    /// Metres above its centre, row after row.
    const float* heights KARST_ITEMS(columns, rows);
    int32_t columns, rows;  ///< The size of `heights`: 2 to 16,385 each.
    const char* generator;  ///< A karst_generator::name, in place of the preset.

    const karst_model* model;  ///< For KARST_MODEL.
    double fit;                ///< Metres along the model's longest side.
    karst_flag is_object;      ///< If 1, it is a destructible object; see karst::Object.
    int32_t cells;             ///< An object's voxels along its longest side.
    karst_flag has_no_anchor;  ///< If 1, its bottom does not hold it up.
    /// Whether fallen rock makes real fragments, as an object's always does.
    karst_flag breaks_off;
    karst_optional_double fragment_lifetime;  ///< Seconds until a fragment vanishes.
    uint32_t collision_layer;                 ///< A bit mask of physics layers.
    const char* tag;                          ///< Free text for the game.
    const karst_setting* settings;            ///< Any other fields; may be null.
    size_t setting_count;                     ///< The length of `settings`.
    const karst_weight_map* weight_maps;      ///< Of a terrain; may be null.
    size_t weight_map_count;                  ///< Up to 16.
    karst_bytes sculpting;  ///< The edits that it starts with, from karst_volume_export_edits.
    /// If set, the definition starts as that layout's volume of this name, or as its only volume.
    /// Of the other fields only `name`, the maps, `sculpting` and `settings` then count.
    const karst_layout* source;
    const karst_formula_map* formula_maps;  ///< Of a terrain; may be null.
    size_t formula_map_count;               ///< Up to 16.
} karst_volume_def;

/// What a box of a generator's ground contains.
typedef enum karst_holds {
    KARST_HOLDS_EITHER,  ///< Both, or not known. This answer is always safe.
    KARST_HOLDS_AIR,     ///< Certainly no rock.
    KARST_HOLDS_ROCK     ///< Certainly no air.
} karst_holds;

/// The volume that a generator is set up for.
typedef struct karst_generator_volume {
    uint32_t size;                 ///< The sizeof this struct.
    const char* name;              ///< The volume's name.
    const char* settings;          ///< Its terrain.generator_settings, which Karst does not parse.
    uint64_t seed;                 ///< Its terrain's seed.
    karst_vec3 edges;              ///< Full edge lengths, in metres.
    double voxel_size;             ///< In metres.
    const char* const* materials;  ///< The names in its palette. The first has id 1.
    size_t material_count;         ///< The length of `materials`.
} karst_generator_volume;

struct karst_generator;
/// Karst's receiver for the generator of one volume.
typedef karst_status (*karst_generator_fn)(void* context, const struct karst_generator* generator);

/// The game's own procedural ground; see karst::Generator. Give it `generate`, `density_at` or
/// `set_up`. Its functions may be called for as long as a view, a snapshot or a task is left.
typedef struct karst_generator {
    uint32_t size;     ///< The sizeof this struct.
    const char* name;  ///< What karst_volume_def::generator calls it.
    void* user;        ///< Passed to each function.
    /// Fills `density`, negative in rock, for every combination of the coordinates, and may fill
    /// `material`. The arrays run along X, then Y, then Z. Karst calls it on any thread.
    void (*generate)(void* user, const double* xs, size_t x_count, const double* ys, size_t y_count,
                     const double* zs, size_t z_count,
                     float* density KARST_ITEMS(x_count, y_count, z_count),
                     uint8_t* material KARST_ITEMS(x_count, y_count, z_count));
    /// With `generate`: a quick, conservative test that lets Karst skip boxes. It may be null.
    karst_holds (*holds)(void* user, karst_vec3 min, karst_vec3 max);
    /// In place of `generate`: the density at one point.
    double (*density_at)(void* user, karst_vec3 point);
    /// With `density_at`: the id of the material at a point. It may be null.
    uint8_t (*material_at)(void* user, karst_vec3 point);
    double steepness;  ///< With `density_at`: the most that it changes in a metre, if known.
    /// In place of all those: calls `give` with the generator for one volume, or fails.
    karst_status (*set_up)(void* user, const karst_generator_volume* volume,
                           karst_generator_fn give, void* context);
} karst_generator;

/// 2D gradient noise within ±1, with the same bits on every machine. NaN past ±10¹⁵.
KARST_API float karst_noise_2d(uint64_t seed, double x, double z);
/// The same in 3D, within ±1.5. Neither changes by more than 5 over one unit.
KARST_API float karst_noise_3d(uint64_t seed, double x, double y, double z);
/// Adds `amplitude` × noise to `sums` at every point of a grid, along X and then Z.
KARST_API karst_status karst_add_noise_2d(uint64_t seed, const double* xs, size_t x_count,
                                          const double* zs, size_t z_count, float amplitude,
                                          float* sums KARST_ITEMS(x_count, z_count));
/// The same along X, then Y, then Z.
KARST_API karst_status karst_add_noise_3d(uint64_t seed, const double* xs, size_t x_count,
                                          const double* ys, size_t y_count, const double* zs,
                                          size_t z_count, float amplitude,
                                          float* sums KARST_ITEMS(x_count, y_count, z_count));

// ---- Layouts

/// Whether the bytes begin as a pack does.
KARST_API karst_flag karst_is_pack(karst_bytes bytes);
/// Decodes a pack, for karst_world_def::layout or karst_volume_def::source.
KARST_API karst_status karst_layout_read_pack(karst_bytes pack, karst_layout** layout);
/// Frees a layout. A world keeps what it still needs of it.
KARST_API void karst_layout_destroy(karst_layout* layout);
/// Visits the names of its volumes, in order.
KARST_API karst_status karst_layout_volumes(const karst_layout* layout, karst_text_fn visit,
                                            void* user);
/// Gives `take` one field of one of its volumes, as the text of a karst_setting.
KARST_API karst_status karst_layout_get(const karst_layout* layout, const char* volume,
                                        const char* path, karst_text_fn take, void* user);

/// One of the game's own files in a pack. It never grows.
typedef struct karst_pack_file {
    const char* name;     ///< Unique in the pack.
    karst_bytes content;  ///< Any bytes.
} karst_pack_file;

/// Receives one file.
typedef void (*karst_pack_file_fn)(void* user, const karst_pack_file* file);

/// Visits the game's files that its pack held, in order of name.
KARST_API karst_status karst_layout_files(const karst_layout* layout, karst_pack_file_fn visit,
                                          void* user);

/// The game's ground to copy, and how closely. See karst::CopyGroundDef.
typedef struct karst_copy_ground_def {
    uint32_t size;             ///< The sizeof this struct.
    const char* name;          ///< Of the new volume. Null: "ground".
    const karst_model* model;  ///< The ground as a mesh in world coordinates.
    void* user;                ///< Passed to each function.
    /// In place of `model`: the ground's Y, or NaN where there is none.
    double (*height)(void* user, double x, double z);
    karst_progress_fn progress;             ///< It may be null.
    const karst_bounds* area;               ///< The box to copy. Null: all of the model.
    karst_optional_double headroom, depth;  ///< Metres to build in and to dig in.
    double voxel_size, min_voxel_size;      ///< Metres: the first and the finest to try.
    karst_optional_double tolerance;        ///< Metres that the copy may be off.
} karst_copy_ground_def;

/// Makes a layout with one terrain that copies the game's ground. `error` may be null, and gets the
/// largest difference in height.
KARST_API karst_status karst_layout_copy_ground(const karst_copy_ground_def* def, double* error,
                                                karst_layout** layout);

// ---- What the host brings

/// Karst's receiver for one entry of a scan.
typedef karst_status (*karst_entry_fn)(void* context, karst_bytes key, karst_bytes value);

/// An exclusive lock on a name; see karst::Storage::Lease. It never grows.
typedef struct karst_lease {
    const char* name;  ///< As it was acquired.
    uint64_t token;    ///< A fencing token: it grows each time that the name is leased.
} karst_lease;

/// Writes that happen all together or not at all. See karst::Storage::commit_if.
typedef struct karst_transaction {
    uint32_t size;              ///< The sizeof this struct.
    const karst_write* writes;  ///< In order.
    size_t write_count;         ///< The length of `writes`.
    /// What keys must still hold, or it is a KARST_CONFLICT. With `erases`, there must be no key.
    const karst_write* conditions;
    size_t condition_count;     ///< The length of `conditions`.
    const karst_lease* leases;  ///< They must still be held, or it is a KARST_LEASE_LOST.
    size_t lease_count;         ///< The length of `leases`.
} karst_transaction;

/// The game's own key-value store. Several threads may call it at once. One that several worlds
/// share needs the last three functions; any other may leave all three null.
typedef struct karst_storage {
    uint32_t size;  ///< The sizeof this struct.
    void* user;     ///< Passed to each function.
    /// Calls `found` if there is such a key.
    karst_status (*get)(void* user, karst_bytes key, karst_bytes_fn found, void* context);
    /// Visits the keys with this prefix, in the order of their bytes. Stops at the first failure of
    /// `visit`, and returns it.
    karst_status (*scan)(void* user, karst_bytes prefix, karst_entry_fn visit, void* context);
    /// Does all of the writes or none, and returns once they would survive a power cut.
    karst_status (*commit)(void* user, const karst_write* writes, size_t count);
    /// Takes the place of `commit`, and also checks the conditions and the leases.
    karst_status (*transact)(void* user, const karst_transaction* transaction);
    /// Takes the lease on a name. KARST_IN_USE while anyone holds it.
    karst_status (*acquire)(void* user, const char* name, uint64_t* token);
    /// Gives a lease back. It does nothing if the lease is already lost.
    karst_status (*release)(void* user, const char* name, uint64_t token);
} karst_storage;

/// Karst's function that does one job.
typedef void (*karst_job_fn)(void* job);

/// The game's own thread pool. See karst::JobSystem.
typedef struct karst_jobs {
    uint32_t size;         ///< The sizeof this struct.
    void* user;            ///< Passed to `submit`.
    int32_t worker_count;  ///< How many jobs are worth running at once; 1 or more.
    /// Calls `run(job)` once, on any thread.
    void (*submit)(void* user, karst_job_fn run, void* job);
} karst_jobs;

/// One mesh to draw or to collide with. See karst::Piece.
typedef struct karst_piece {
    uint32_t size;              ///< The sizeof this struct.
    karst_piece_id id;          ///< Stays the same when an edit changes the mesh.
    karst_transform transform;  ///< From the mesh's positions to the world.
    size_t vertex_count, index_count, section_count;  ///< The sizes of the arrays below.
    /// Three floats for each vertex.
    const float* positions KARST_ITEMS(3, vertex_count);
    /// The same.
    const float* normals KARST_ITEMS(3, vertex_count);
    /// Three for each triangle.
    const uint32_t* indices KARST_ITEMS(index_count);
    /// The triangles, in runs by material.
    const karst_section* sections KARST_ITEMS(section_count);
    // Each of these may be null.
    /// Two for each vertex of an object.
    const float* uvs KARST_ITEMS(2, vertex_count);
    /// sRGB and opacity, for each vertex of an object.
    const uint8_t* colours KARST_ITEMS(4, vertex_count);
    /// Four for each vertex; they sum to 255.
    const uint8_t* weights KARST_ITEMS(4, vertex_count);
    /// An id for each triangle of a collision mesh.
    const uint8_t* triangle_materials KARST_ITEMS(index_count / 3);
    uint8_t layers[4];         ///< The materials that the weights are of.
    uint32_t collision_layer;  ///< The bit mask of its volume.
    double extent;             ///< For culling: no coordinate of any position is further from 0.
} karst_piece;

/// Receives one mesh.
typedef void (*karst_piece_fn)(void* user, const karst_piece* piece);

/// Receives changes to the meshes. Any of its functions may be null.
typedef struct karst_piece_sink {
    uint32_t size;  ///< The sizeof this struct.
    void* user;     ///< Passed to each function.
    /// Drop the mesh with this id.
    void (*remove)(void* user, karst_piece_id id);
    /// Add a mesh, or replace the one with its id.
    void (*set)(void* user, const karst_piece* piece);
    /// Give a mesh a new transform.
    void (*move)(void* user, karst_piece_id id, karst_transform transform);
    /// A rectangle of a patch's hole mask.
    void (*holes)(void* user, uint32_t volume, int32_t column, int32_t row, int32_t columns,
                  int32_t rows, const uint8_t* texels KARST_ITEMS(columns, rows));
    /// A pair to cross-fade at a change of LOD: a mesh that was just removed, and one just set.
    void (*replace)(void* user, karst_piece_id before, karst_piece_id after);
    /// A batch is complete: a frame that is drawn now has no crack.
    void (*end_batch)(void* user);
} karst_piece_sink;

/// The modes of a rigid body.
typedef enum karst_body_mode {
    KARST_MOVING,   ///< The physics engine simulates the body.
    KARST_RESTING,  ///< The physics engine has put it to sleep.
    KARST_HELD      ///< Kinematic: Karst places it.
} karst_body_mode;

/// The pose and velocity of a rigid body. See karst::BodyState.
typedef struct karst_body_state {
    uint32_t size, id;          ///< The sizeof this struct, and the body's volume.
    karst_transform transform;  ///< The pose of the volume's centre, not of the centre of mass.
    karst_vec3 velocity, spin;  ///< Metres a second, and radians a second about the world's axes.
    int32_t mode;               ///< A karst_body_mode.
} karst_body_state;

/// The shape and mass of a rigid body, in its volume's own space. See karst::Body.
typedef struct karst_body {
    uint32_t size;      ///< The sizeof this struct.
    size_t hull_count;  ///< The number of convex hulls, up to 16.
    /// The number of points of each hull.
    const uint32_t* hull_sizes KARST_ITEMS(hull_count);
    /// Of one hull after another.
    const karst_vec3* points KARST_ITEMS(point_count);
    double mass, friction;  ///< Kilograms, and a coefficient of friction.
    /// The centre of mass, and the inertia tensor about it in kg m²: xx, yy, zz, and yz, zx, xy.
    karst_vec3 centre, moments, products;
    uint32_t collision_layer;  ///< The bit mask of its volume.
    karst_flag is_cosmetic;    ///< If 1, it collides only with static ground.
    size_t point_count;        ///< The sum of `hull_sizes`.
} karst_body;

/// Karst's receiver for the state of one body.
typedef void (*karst_state_fn)(void* context, const karst_body_state* state);

/// A point at which a body touches something. See karst::Contact.
typedef struct karst_contact {
    uint32_t size;             ///< The sizeof this struct.
    uint32_t body, other;      ///< Volumes. `other` is 0 for the game's own ground or body.
    karst_vec3 place, normal;  ///< The normal points toward `body`.
    double force;              ///< Newtons along the normal.
    uint32_t material, other_material;  ///< Ids in their palettes. Karst fills in those that are 0.
} karst_contact;

/// A body has hit something. See karst::Impact.
typedef struct karst_impact {
    uint32_t size;             ///< The sizeof this struct.
    uint32_t body, other;      ///< The faster volume, and what it hit; 0 for the game's own.
    karst_vec3 place, normal;  ///< The normal points toward `body`.
    double impulse, speed;     ///< Newton seconds, and metres a second of approach.
    uint32_t material, other_material;  ///< Ids in their palettes. Karst fills in those that are 0.
    karst_flag is_cosmetic;  ///< Whether the body is debris that each machine makes for itself.
} karst_impact;

/// Receives one contact.
typedef void (*karst_contact_fn)(void* user, const karst_contact* contact);
/// Karst's receiver for one impact.
typedef void (*karst_impact_fn)(void* context, const karst_impact* impact);

/// The game's physics engine. See karst::Physics.
typedef struct karst_physics {
    uint32_t size;                   ///< The sizeof this struct.
    void* user;                      ///< Passed to each function.
    const karst_piece_sink* ground;  ///< Receives the static collision meshes.
    /// Add a body, or replace the one with the state's id.
    void (*set_body)(void* user, const karst_body* body, const karst_body_state* state);
    /// Change a body that was thrown, moved, held or released.
    void (*set_state)(void* user, const karst_body_state* state);
    /// Remove the body of this volume.
    void (*remove_body)(void* user, uint32_t id);
    /// Calls `report` for each body that moves, or came to rest.
    void (*step)(void* user, double seconds, karst_state_fn report, void* context);
    // Each of these may be null.
    /// Reports what a body touched in the last step that it was awake in.
    void (*contacts)(void* user, uint32_t body, karst_contact_fn report, void* context);
    /// Reports the impacts of the last step.
    void (*impacts)(void* user, karst_impact_fn report, void* context);
    /// Whether Karst's bodies collide with volumes of this layer. Null: with all.
    karst_flag (*collides_with)(void* user, uint32_t layer);
} karst_physics;

/// Frees an adapter's physics engine, once its world has gone too.
KARST_API void karst_physics_engine_destroy(karst_physics_engine* engine);

// ---- Saves with no world

/// Opens the game's own storage, or with null one in memory. Adapters open files and servers.
KARST_API karst_status karst_database_create(const karst_storage* storage,
                                             karst_database** database);
/// Closes a database, once the worlds and clients that use it have gone too.
KARST_API void karst_database_destroy(karst_database* database);
/// Gives `take` a key's value. KARST_NOT_FOUND if there is no such key.
KARST_API karst_status karst_database_get(karst_database* database, karst_bytes key,
                                          karst_bytes_fn take, void* user);
/// Visits the keys with this prefix in order, and stops at the first failure of `visit`.
KARST_API karst_status karst_database_scan(karst_database* database, karst_bytes prefix,
                                           karst_entry_fn visit, void* user);
/// Does all of the writes or none, and returns once they would survive a power cut.
KARST_API karst_status karst_database_commit(karst_database* database,
                                             const karst_transaction* transaction);
/// Takes the lease on a name. KARST_IN_USE while anyone holds it.
KARST_API karst_status karst_database_acquire(karst_database* database, const char* name,
                                              uint64_t* token);
/// Gives a lease back.
KARST_API karst_status karst_database_release(karst_database* database, const char* name,
                                              uint64_t token);

/// Whether a saved volume is in play.
typedef enum karst_saved_state {
    KARST_SAVED_LOADED,    ///< Its shard loads it at the next start.
    KARST_SAVED_UNLOADED,  ///< It waits for karst_volume_load.
    KARST_SAVED_REMOVED    ///< A volume of the layout that was removed in play.
} karst_saved_state;

/// One volume of a save; see karst::SavedVolume. It never grows.
typedef struct karst_saved_volume {
    const char *name, *shard;  ///< Its name, and that of the world which saved it last.
    int32_t state;             ///< A karst_saved_state.
    int64_t chunks, plants;    ///< Edited chunks, and plants added or removed one by one.
} karst_saved_volume;

/// Volumes that a change of layout or a restore has replaced. It never grows.
typedef struct karst_set_aside {
    int32_t number;                     ///< For karst_database_restore.
    const char* reason;                 ///< For the user.
    const karst_saved_volume* volumes;  ///< As they were then.
    size_t volume_count;                ///< The length of `volumes`.
} karst_set_aside;

/// A save's table of contents. See karst::SaveContents.
typedef struct karst_save_contents {
    uint32_t size;   ///< The sizeof this struct.
    int32_t format;  ///< The version of the save format; 0 if the database is empty.
    const karst_saved_volume* volumes;  ///< Of all shards.
    size_t volume_count;                ///< The length of `volumes`.
    const char* const* data_keys;       ///< Those of karst_world_set_data.
    size_t data_key_count;              ///< The length of `data_keys`.
    const karst_set_aside* set_aside;   ///< Oldest first.
    size_t set_aside_count;             ///< The length of `set_aside`.
} karst_save_contents;

/// Changes that could not be saved. See karst::KeptChanges.
typedef struct karst_kept_changes {
    uint32_t size, number;         ///< The sizeof this struct, and their number.
    const char* reason;            ///< For the user.
    const char* const* volumes;    ///< The names of the volumes affected.
    size_t volume_count;           ///< The length of `volumes`.
    const char* const* data_keys;  ///< The keys affected.
    size_t data_key_count;         ///< The length of `data_keys`.
} karst_kept_changes;

/// What to erase for good. See karst::PruneOptions.
typedef struct karst_prune_options {
    uint32_t size;                       ///< The sizeof this struct.
    karst_optional_int keep_set_aside;   ///< Erases all groups but this many. Unset: none.
    karst_optional_int interiors_up_to;  ///< Erases idle interiors of up to this many chunks.
    const char* const* volumes;          ///< Unloaded volumes or interiors, by name.
    size_t volume_count;                 ///< The length of `volumes`.
    const uint32_t* kept;                ///< Kept changes, by number.
    size_t kept_count;                   ///< The length of `kept`.
} karst_prune_options;

/// What karst_database_prune erased.
typedef struct karst_pruned {
    uint32_t size;                            ///< The sizeof this struct.
    int64_t set_aside, volumes, kept, bytes;  ///< Groups, volumes, kept changes, and their size.
} karst_pruned;

/// Receives a save's table of contents.
typedef void (*karst_save_contents_fn)(void* user, const karst_save_contents* contents);
/// Receives one set of kept changes.
typedef void (*karst_kept_fn)(void* user, const karst_kept_changes* kept);

/// Lists what a save holds, and changes nothing.
KARST_API karst_status karst_database_list(karst_database* save, karst_save_contents_fn take,
                                           void* user);
/// Reads the whole save, and visits a line of text for each fault.
KARST_API karst_status karst_database_verify(karst_database* save, karst_text_fn visit, void* user);
/// Copies a whole save into an empty database.
KARST_API karst_status karst_database_copy(karst_database* from, karst_database* to);
/// Brings back the group that was set aside under this number.
KARST_API karst_status karst_database_restore(karst_database* save, int32_t number);
/// Brings back the volumes and data of a backup.
KARST_API karst_status karst_database_restore_backup(karst_database* save, karst_database* backup);
/// Erases parts of a save for good. `pruned` may be null.
KARST_API karst_status karst_database_prune(karst_database* save,
                                            const karst_prune_options* options,
                                            karst_pruned* pruned);
/// Copies a journal's unsaved changes into an empty one, if they come after what the save has.
KARST_API karst_status karst_database_adopt_journal(karst_database* save, karst_database* from,
                                                    karst_database* to, karst_flag* is_adopted);
/// Visits the kept changes in a journal, or in a save that has no journal.
KARST_API karst_status karst_database_list_kept(karst_database* journal, karst_kept_fn visit,
                                                void* user);
/// Applies kept changes on top of the save, and erases them from the journal.
KARST_API karst_status karst_database_import_kept(karst_database* save, karst_database* journal,
                                                  uint32_t number,
                                                  const karst_generator* generators,
                                                  size_t generator_count);

// ---- Worlds

/// A box in which players cannot change the ground. It never grows.
typedef struct karst_protected_region {
    const char* name;       ///< 1 to 255 bytes, unique in the world.
    karst_transform place;  ///< Of its centre.
    karst_vec3 edges;       ///< Full edge lengths, in metres.
} karst_protected_region;

/// Seconds that one update may spend on meshing; see karst::MeshBudget. It never grows.
typedef struct karst_mesh_budget {
    double start_up, streaming, edits;  ///< 0 stands for the default; infinity is allowed.
} karst_mesh_budget;

/// A level, and how this program runs it. Karst copies all that it points to.
typedef struct karst_world_def {
    uint32_t size;  ///< The sizeof this struct.
    /// From `karst bake` or karst_world_bake; may be empty. `materials` and `volumes` add to it.
    karst_bytes pack;
    const karst_material_def* materials;  ///< With none: grass, dirt, stone and gold.
    size_t material_count;                ///< Up to 255.
    const karst_volume_def* volumes;      ///< They get ids in this order.
    size_t volume_count;                  ///< The length of `volumes`.
    const karst_generator* generators;    ///< Those that volumes may name.
    size_t generator_count;               ///< The length of `generators`.

    int32_t threads;               ///< Worker threads to start, 0 to 256.
    const karst_jobs* jobs;        ///< In place of `threads`; may be null.
    const karst_storage* storage;  ///< Null: the world is not saved.
    const karst_physics* physics;  ///< Null: fragments stay where they broke off.
    karst_flag migrates;  ///< Whether to migrate a save of different ground, and not refuse it.
    /// Each turns off work that a server has no use for.
    karst_flag has_no_visuals, has_no_collision, has_no_debris;

    // Of pieces.
    /// The conventions of the meshes; see karst::MeshOutput.
    karst_flag has_weights, is_z_up, is_left_handed, is_clockwise;
    double units_per_metre;  ///< 100 gives meshes in centimetres.

    // More of the level.
    const karst_layout* layout;         ///< In place of `pack`; may be null.
    const karst_volume_def* interiors;  ///< Types of interior; their `kind` is ignored.
    size_t interior_count;              ///< The length of `interiors`.
    const karst_protected_region* protected_regions;  ///< May be null.
    size_t protected_region_count;                    ///< Up to 4,096.
    const karst_setting* water;  ///< Fields of karst::WaterDef, such as {"sea_level", "0"}.
    size_t water_count;          ///< The length of `water`.

    // Of saves; see karst::SaveOptions.
    karst_database* database;  ///< In place of `storage`; may be null.
    karst_database* journal;   ///< Takes the changes while the main storage fails; may be null.
    const char* journal_name;  ///< What messages call the journal.
    const char* shard;         ///< This world's name, if several share the storage.
    karst_optional_double save_interval;  ///< The autosave delay. Infinity turns autosave off.
    karst_flag sets_aside;  ///< Whether to archive a save of different ground, and start afresh.
    karst_optional_int max_interiors, max_set_aside;  ///< The most that a save holds.

    // Of work and memory; see karst::WorldOptions.
    karst_physics_engine* physics_engine;  ///< In place of `physics`; may be null.
    karst_mesh_budget mesh_budget;         ///< For meshing.
    /// Seconds that one update may spend on each.
    karst_optional_double smoke_budget, structure_budget, water_budget, slide_budget;
    karst_optional_int chunk_budget;        ///< Bytes of edited chunks to keep in memory.
    karst_optional_int max_edit_voxels;     ///< The most voxels in the boxes of one edit.
    karst_optional_int history_steps;       ///< How many edits can be undone.
    karst_optional_int remembered_players;  ///< How many absent owners are remembered.
    /// The Y of the game's own ground, for water, or NaN where there is none. It may be null, and
    /// is called on any thread.
    double (*own_ground)(void* user, double x, double z);
    void* user;  ///< Passed to `own_ground`.
} karst_world_def;

/// Makes a world, and opens the save in its storage if there is one.
KARST_API karst_status karst_world_create(const karst_world_def* def, karst_world** world);
/// Saves and frees a world. Its diggers then fail, and its server does nothing.
KARST_API void karst_world_destroy(karst_world* world);
/// Advances the clock, meshes, steps the physics and publishes events. Call it each frame.
KARST_API karst_status karst_world_update(karst_world* world, double seconds);
/// A hash of the voxels, equal on every machine that has the same ground.
KARST_API karst_status karst_world_hash(const karst_world* world, uint64_t* hash);
/// Writes all changes, and returns once they would survive a power cut.
KARST_API karst_status karst_world_save(karst_world* world);
/// Begins a save soon. It is done at the first KARST_SAVE_DONE with this `save` or a later one.
KARST_API karst_status karst_world_save_in_background(karst_world* world, uint64_t* save);
/// Gives `take` the world as a pack, for karst_world_def::pack.
KARST_API karst_status karst_world_bake(const karst_world* world, karst_bytes_fn take, void* user);
/// Stores the game's own bytes in the next save. Null data erases the key.
KARST_API karst_status karst_world_set_data(karst_world* world, const char* key, karst_bytes value);
/// Gives `take` the bytes stored under a key. KARST_NOT_FOUND if there are none.
KARST_API karst_status karst_world_data(const karst_world* world, const char* key,
                                        karst_bytes_fn take, void* user);
/// Has a worker read the edited ground in a box. Ask again after each update until it is ready.
KARST_API karst_status karst_world_prefetch(karst_world* world, karst_bounds region,
                                            karst_flag* is_ready);

/// Settings for a pack. See karst::BakeOptions.
typedef struct karst_bake_options {
    uint32_t size;                 ///< The sizeof this struct.
    const karst_pack_file* files;  ///< The game's own, to be stored in the pack.
    size_t file_count;             ///< The length of `files`.
    void* user;                    ///< Passed to `progress`.
    karst_progress_fn progress;    ///< It may be null.
} karst_bake_options;

/// Like karst_world_bake, with options.
KARST_API karst_status karst_world_bake_with(const karst_world* world,
                                             const karst_bake_options* options, karst_bytes_fn take,
                                             void* user);

/// The state of a world's background work. See karst::WorldStats.
typedef struct karst_world_counters {
    uint32_t size;              ///< The sizeof this struct.
    int64_t pieces, triangles;  ///< In the visual meshes.
    karst_flag is_meshing;      ///< Whether viewers still wait for pieces.
    karst_flag is_unsaved;      ///< Whether a change has yet to reach the storage.
    karst_flag is_over_budget;  ///< Whether edited chunks pass the budget.
    karst_flag is_sliding;      ///< Whether loose ground has yet to come to rest.
} karst_world_counters;

/// How long the last update took. See karst::UpdateTimings.
typedef struct karst_timings {
    uint32_t size;                                            ///< The sizeof this struct.
    double loading, slides, water, bodies, meshing, foliage;  ///< Seconds of each phase.
    double physics, structure, saving, eviction, smoke;       ///< The same.
    double total;                                             ///< Their sum.
} karst_timings;

/// Use `is_meshing` to end a loading screen, and `is_unsaved` for a saving icon.
KARST_API karst_status karst_world_stats(const karst_world* world, karst_world_counters* stats);
/// Gives the times of the last update.
KARST_API karst_status karst_world_timings(const karst_world* world, karst_timings* timings);

// ---- Volumes

/// The present state of one volume.
typedef struct karst_volume_info {
    uint32_t size, id;          ///< The sizeof this struct, and the volume's id.
    const char *name, *tag;     ///< As in its definition.
    karst_transform transform;  ///< Where its centre is now.
    karst_bounds bounds;        ///< Encloses the whole volume.
    double voxel_size;          ///< In metres.
    size_t material_count;      ///< The length of `materials`.
    /// Their names. The first has id 1.
    const char* const* materials KARST_ITEMS(material_count);
    karst_flag is_body, is_held;  ///< Whether it is a rigid body, and whether it is held.
} karst_volume_info;

/// Receives one volume from karst_world_volumes.
typedef void (*karst_volume_fn)(void* user, const karst_volume_info* volume);

/// Visits the volume or fragment with this id, or with 0 all volumes.
KARST_API karst_status karst_world_volumes(const karst_world* world, uint32_t volume,
                                           karst_volume_fn visit, void* user);
/// Adds a volume in play, and gives its id. The change is saved and replicated.
KARST_API karst_status karst_volume_add(karst_world* world, const karst_volume_def* def,
                                        uint32_t* volume);
/// The text of a field, as a karst_setting has it. `material` is the palette that it uses.
KARST_API karst_status karst_volume_get(const karst_world* world, uint32_t volume, const char* path,
                                        karst_text_fn take, void* user);
/// Moves a volume's centre, with its edits.
KARST_API karst_status karst_volume_move(karst_world* world, uint32_t volume,
                                         karst_transform transform);
/// Removes a volume from the world and from the save.
KARST_API karst_status karst_volume_remove(karst_world* world, uint32_t volume);
/// Makes an object a rigid body now, even one that is anchored or held.
KARST_API karst_status karst_volume_release(karst_world* world, uint32_t volume);
/// Keeps an object or a fragment where it is, until it is released or reset.
KARST_API karst_status karst_volume_hold(karst_world* world, uint32_t volume);
/// Takes every edit out of a volume, or with 0 out of all volumes.
KARST_API karst_status karst_volume_reset(karst_world* world, uint32_t volume);
/// Gives the id of the loaded volume with this name, or 0.
KARST_API karst_status karst_volume_find(const karst_world* world, const char* name,
                                         uint32_t* volume);
/// Makes a layout with only this volume's definition, for karst_volume_def::source.
KARST_API karst_status karst_volume_copy_def(const karst_world* world, uint32_t volume,
                                             karst_layout** layout);
/// Replaces a volume's definition with another of the same name, and migrates its edits.
KARST_API karst_status karst_volume_redefine(karst_world* world, uint32_t volume,
                                             const karst_volume_def* def, uint32_t* new_volume);
/// Takes a volume and its fragments out of the world, and saves them in the background.
KARST_API karst_status karst_volume_unload(karst_world* world, uint32_t volume);
/// Brings back an unloaded volume under a new id. It blocks unless the volume is prepared.
KARST_API karst_status karst_volume_load(karst_world* world, const char* name, uint32_t* volume);
/// Has a worker read an unloaded volume. Ask again after each update until it is ready.
KARST_API karst_status karst_volume_prepare(karst_world* world, const char* name,
                                            karst_flag* is_ready);
/// Gives a body an impulse in newton seconds, at a point or with null at its centre of mass.
KARST_API karst_status karst_volume_push(karst_world* world, uint32_t volume, karst_vec3 impulse,
                                         const karst_vec3* at);
/// Visits the points where a volume touches others, as of the last update.
KARST_API karst_status karst_volume_contacts(const karst_world* world, uint32_t volume,
                                             karst_contact_fn visit, void* user);
/// Replaces a volume's tool until the world closes. The paths are those under its "tool".
KARST_API karst_status karst_volume_set_tool(karst_world* world, uint32_t volume,
                                             const karst_setting* settings, size_t count);
/// Replaces its "style", "sharpness" and "shading" on this machine, until the world closes.
KARST_API karst_status karst_volume_set_style(karst_world* world, uint32_t volume,
                                              const karst_setting* settings, size_t count);
/// Visits an object's render materials, in the order of karst_section::finish.
KARST_API karst_status karst_volume_finishes(const karst_world* world, uint32_t volume,
                                             karst_finish_fn visit, void* user);

/// Totals of one volume's meshes; see karst::PieceStats. It never grows.
typedef struct karst_piece_counters {
    int64_t pieces, triangles, bytes;  ///< Once the game has applied every batch.
    int64_t queued;                    ///< Streaming work still to do.
} karst_piece_counters;

/// Counters of one volume. See karst::VolumeStats.
typedef struct karst_volume_counters {
    uint32_t size;                ///< The sizeof this struct.
    int64_t chunks, chunk_bytes;  ///< Edited chunks, and the memory of those that are loaded.
    uint64_t revision;            ///< Grows with every change to a voxel or a plant.
    karst_piece_counters visuals, collision;  ///< Of its two kinds of mesh.
    int64_t plants;                           ///< Those that were planted or removed one by one.
} karst_volume_counters;

/// Gives a volume's counters, for a debug display.
KARST_API karst_status karst_volume_stats(const karst_world* world, uint32_t volume,
                                          karst_volume_counters* stats);

/// All of a patch's hole mask. See karst::Holes.
typedef struct karst_hole_mask {
    uint32_t size;          ///< The sizeof this struct.
    int32_t columns, rows;  ///< A texel for each column of voxels.
    /// 255 where the game hides its ground.
    const uint8_t* texels KARST_ITEMS(columns, rows);
} karst_hole_mask;

/// The whole surface of a volume as one mesh. See karst::Surface.
typedef struct karst_surface {
    uint32_t size;                ///< The sizeof this struct.
    const karst_vec3* positions;  ///< In the world, in metres with Y up.
    size_t vertex_count;          ///< The length of `positions`.
    /// Three floats for each vertex.
    const float* normals KARST_ITEMS(3, vertex_count);
    const uint32_t* indices;        ///< Three for each triangle.
    size_t index_count;             ///< The length of `indices`.
    const karst_section* sections;  ///< The triangles, in runs by material.
    size_t section_count;           ///< The length of `sections`.
} karst_surface;

/// Receives a hole mask.
typedef void (*karst_hole_mask_fn)(void* user, const karst_hole_mask* mask);
/// Receives a surface.
typedef void (*karst_surface_fn)(void* user, const karst_surface* surface);

/// Gives `take` a patch's hole mask, as its voxels are now.
KARST_API karst_status karst_volume_holes(const karst_world* world, uint32_t volume,
                                          karst_hole_mask_fn take, void* user);
/// Meshes a whole volume now: with the LODs for a camera at `viewer`, or with null at full detail.
/// If `is_closed`, it is meshed as if it were the only volume.
KARST_API karst_status karst_volume_surface(const karst_world* world, uint32_t volume,
                                            const karst_vec3* viewer, karst_flag is_closed,
                                            karst_surface_fn take, void* user);
/// Makes a task that gives `done` the closed surface.
KARST_API karst_status karst_volume_surface_task(const karst_world* world, uint32_t volume,
                                                 const karst_vec3* viewer, karst_surface_fn done,
                                                 void* user, karst_background_task** task);

// ---- Edits

/// The kinds of shape, with the fields that each reads. A stamp is the inside of a model.
typedef enum karst_shape_kind {
    KARST_SHAPE_SPHERE,     ///< Uses `centre` and `radius`.
    KARST_SHAPE_ELLIPSOID,  ///< Uses `centre`, `edges` and `rotation`.
    KARST_SHAPE_BOX,        ///< Uses `centre`, `edges` and `rotation`.
    KARST_SHAPE_CYLINDER,   ///< Uses `centre`, `end` and `radius`.
    KARST_SHAPE_CAPSULE,    ///< Uses `centre`, `end` and `radius`.
    KARST_SHAPE_STAMP       ///< Uses `model`, `centre`, `edges` and `rotation`.
} karst_shape_kind;

/// The region that an edit works in.
typedef struct karst_shape {
    uint32_t size;            ///< The sizeof this struct.
    int32_t kind;             ///< A karst_shape_kind.
    karst_vec3 centre;        ///< For a cylinder or a capsule, its first end.
    double radius;            ///< Metres, above 0.
    karst_vec3 end;           ///< The second end of a cylinder or a capsule.
    karst_vec3 edges;         ///< Full edge lengths of a box or an ellipsoid; the scale of a stamp.
    karst_rotation rotation;  ///< About `centre`.
    const karst_model* model;  ///< The mesh of a stamp.
    /// For a stamp: its X, Y and Z in the world, in place of `edges` and `rotation`. May be null.
    const karst_vec3* axes KARST_ITEMS(3);
} karst_shape;

/// Edits, and tools.
typedef enum karst_tool {
    KARST_DIG,            ///< Hits the rock in the shapes.
    KARST_BUILD,          ///< Fills the air in the shapes.
    KARST_PAINT,          ///< Changes the material in the shapes.
    KARST_SCULPT,         ///< Makes a brush stroke.
    KARST_UNDO,           ///< Takes back the latest edit.
    KARST_REDO,           ///< Makes the latest undone edit again.
    KARST_ENTER,          ///< Only a tool: moves the player into their interior.
    KARST_LEAVE,          ///< Only a tool: moves them back out.
    KARST_EXPLODE = 100,  ///< Only an edit: digs a sphere, and throws loose fragments.
    KARST_PASTE           ///< Only an edit: puts a copied region down.
} karst_tool;
/// The brushes, as in Brush. KARST_EVEN_OUT is its `smooth`.
typedef enum karst_brush {
    KARST_RAISE,     ///< Lifts ground that faces up.
    KARST_LOWER,     ///< Sinks ground that faces up.
    KARST_EVEN_OUT,  ///< Smooths bumps and hollows.
    KARST_FLATTEN,   ///< Moves the surface toward a plane.
    KARST_NOISE,     ///< Roughens the surface.
    KARST_RAMP,      ///< Moves the surface toward the slope from `centre` to `end`.
    KARST_AMOUNT,    ///< Adds rock in a sphere, or with a negative strength removes it.
    KARST_ERODE,     ///< Cuts gullies, and leaves fans of sediment.
    KARST_SLUMP,     ///< Moves ground downhill where it is too steep.
    KARST_TERRACE    ///< Cuts and fills the ground into level steps.
} karst_brush;

/// What a paste puts down of its copy.
typedef enum karst_paste_part {
    KARST_PASTE_ALL,   ///< Rock and air.
    KARST_PASTE_ROCK,  ///< Its rock fills air.
    KARST_PASTE_AIR    ///< Its air removes rock.
} karst_paste_part;

/// One change to the ground, for karst_world_edit.
typedef struct karst_edit {
    uint32_t size;  ///< The sizeof this struct.
    int32_t kind;   ///< A karst_tool, but for entering and leaving.
    /// A brush and an explosion use only the first shape's centre, radius and end.
    /// A paste uses only its centre and rotation.
    const karst_shape* shapes;
    size_t shape_count;    ///< 1 to 256; an undo or a redo needs none.
    const char* material;  ///< A name in the palette, to build, paint or sculpt with.
    int32_t power;         ///< A dig or an explosion counts as this many hits.
    int32_t brush;         ///< A karst_brush.
    /// As karst::Sculpt::strength and karst::Sculpt::held.
    karst_optional_double strength, held_seconds;
    double hardness;  ///< Of the brush's rim, 0 to 1: 1 minus its falloff.
    /// The only volume to edit, and the digger whose rules apply. Each may be 0.
    uint32_t volume, author;

    // Of a dig; see karst::Smoothing.
    double smoothing_radius;  ///< Metres around each shape in which ridges are worn down.
    karst_optional_double smoothing_floor, smoothing_walls;  ///< The strengths of that, 0 to 1.

    // Of paint; see karst::Paint.
    int32_t weight;           ///< 1 to 255. Below 255 it is soft paint.
    karst_flag is_automatic;  ///< Whether to paint a terrain's cover by slope and height.

    // Of a brush; see karst::Sculpt.
    karst_vec3 normal;             ///< Of the plane to flatten to.
    karst_optional_double height;  ///< The Y of a level plane, in place of `normal`.
    double wavelength;             ///< Metres between the bumps of noise.
    uint32_t seed;                 ///< Equal seeds give equal bumps.

    // Of an explosion; see karst::Explosion.
    karst_optional_double speed;                  ///< Metres a second with which fragments fly.
    karst_optional_double damage, damage_radius;  ///< At the centre, and where it has fallen to 0.
    const karst_vec3* targets;                    ///< The points for karst_edit_result::damage.
    size_t target_count;                          ///< The length of `targets`.

    /// For an undo or a redo with no `author`: 1 picks only the game's own edits, and 0 anyone's.
    karst_flag skips_players;

    // More of a brush.
    double angle;        ///< The degrees to which KARST_SLUMP brings slopes down.
    double step_height;  ///< Metres between the steps of KARST_TERRACE.
    /// The brush's shape, row after row; or null. See karst::Sculpt::image.
    const float* image KARST_ITEMS(image_columns, image_rows);
    int32_t image_columns, image_rows;  ///< 2 to 4,097 each.
    double image_turn;                  ///< Degrees.
    int32_t octaves;                    ///< Of noise, 1 to 8.

    int32_t rubble;  ///< Of an explosion: the most lumps that it leaves lying, 0 to 64.

    // Of a paste; see karst::Paste.
    const karst_region_copy* copy;            ///< What to put down.
    karst_flag mirror_x, mirror_y, mirror_z;  ///< Each flips the copy along that axis of its own.
    int32_t part;                             ///< A karst_paste_part.
    karst_flag snaps;  ///< Whether it moves by up to half a voxel, onto the grid of the ground.
} karst_edit;

/// What an edit did. Its lists last until this thread's next call that fills in a result.
typedef struct karst_edit_result {
    uint32_t size;       ///< The sizeof this struct.
    karst_flag changed;  ///< 0 if every voxel is as it was.
    /// Voxels removed, added, cut loose, and removed from fragments.
    int64_t dug, built, fell, carved;
    karst_amounts dug_amounts, built_amounts, fell_amounts, carved_amounts;  ///< By material.
    const double* damage;     ///< For each of karst_edit::targets.
    size_t damage_count;      ///< The length of `damage`.
    karst_flag is_uncounted;  ///< Whether the amounts omit tiles of over 2³² voxels.
} karst_edit_result;

/// Makes an edit, an undo or a redo. `result` may be null.
KARST_API karst_status karst_world_edit(karst_world* world, const karst_edit* edit,
                                        karst_edit_result* result);
/// Tells what an edit would dig and build, or why it would be refused. It changes nothing.
KARST_API karst_status karst_world_preview(const karst_world* world, const karst_edit* edit,
                                           karst_edit_result* result);
/// Sums the voxels of one material, or with null of all.
KARST_API int64_t karst_total_voxels(karst_amounts amounts, const char* material);
/// Forgets all steps to undo and to redo.
KARST_API karst_status karst_world_clear_history(karst_world* world);

/// The erosion of a terrain, while it is worked out; see karst::Erosion.
typedef struct karst_erosion karst_erosion;

/// What an erosion does; see karst::ErosionOptions.
typedef struct karst_erosion_options {
    uint32_t size;                   ///< The sizeof this struct.
    uint32_t seed;                   ///< Equal seeds give equal gullies.
    karst_optional_double depth;     ///< Metres of the deepest gullies. KARST_ZERO: no water.
    double spacing;                  ///< Metres between the largest gullies.
    karst_optional_double sediment;  ///< 0 to 1: how readily water drops its load.
    double angle;                    ///< Slopes that are steeper slump; degrees. 0: none do.
    const char* material;            ///< For what is heaped up, or null.
    const karst_bounds* region;      ///< Only the ground over and under it changes; or null.
} karst_erosion_options;

/// Starts to work out the erosion of a terrain as it is now. `options` may be null.
KARST_API karst_status karst_erosion_begin(const karst_world* world, uint32_t volume,
                                           const karst_erosion_options* options,
                                           karst_erosion** erosion);
/// Does a few milliseconds of the work. Any thread may call this and the next three.
KARST_API karst_status karst_erosion_step(const karst_erosion* erosion, karst_flag* has_more);
/// Does all the work that is left.
KARST_API karst_status karst_erosion_run(const karst_erosion* erosion);
/// Gives the share of the work that is done, from 0 to 1.
KARST_API karst_status karst_erosion_progress(const karst_erosion* erosion, double* progress);
/// Makes karst_erosion_run return, and all later work fail with KARST_NOT_ALLOWED.
KARST_API karst_status karst_erosion_cancel(const karst_erosion* erosion);
/// Does any work that is left, and makes the erosion as one edit. `author` may be 0, and `result`
/// null.
KARST_API karst_status karst_world_finish_erosion(karst_world* world, const karst_erosion* erosion,
                                                  uint32_t author, karst_edit_result* result);
/// Frees an erosion, which no thread may still be working on.
KARST_API void karst_erosion_destroy(karst_erosion* erosion);

/// Starts to record changes, for an editor with its own undo stack.
KARST_API karst_status karst_world_begin_record(karst_world* world);
/// Gives all that changed since karst_world_begin_record.
KARST_API karst_status karst_world_end_record(karst_world* world, karst_record** record);
/// Makes a record's changes, or takes them back. `result` may be null.
KARST_API karst_status karst_world_apply(karst_world* world, const karst_record* record,
                                         karst_flag is_backward, karst_edit_result* result);
/// Tells whether a record holds no change.
KARST_API karst_status karst_record_is_empty(const karst_record* record, karst_flag* is_empty);
/// Frees a record.
KARST_API void karst_record_destroy(karst_record* record);

/// Gives `take` all that has been changed in one tile of a volume, or with 0 in the volume.
KARST_API karst_status karst_volume_export_edits(const karst_world* world, uint32_t volume,
                                                 uint32_t tile, karst_bytes_fn take, void* user);
/// Makes a task that gives `done` the same.
KARST_API karst_status karst_volume_export_edits_task(const karst_world* world, uint32_t volume,
                                                      uint32_t tile, karst_bytes_fn done,
                                                      void* user, karst_background_task** task);
/// Replaces a volume's edits with exported ones. `result` may be null.
KARST_API karst_status karst_volume_import_edits(karst_world* world, uint32_t volume,
                                                 karst_bytes edits, karst_edit_result* result);
/// Joins the exported edits of a volume's tiles into those of the volume.
KARST_API karst_status karst_join_edits(const karst_bytes* parts, size_t count, karst_bytes_fn take,
                                        void* user);

/// One square of a tiled terrain. It never grows.
typedef struct karst_tile {
    int32_t x, z;  ///< Its middle lies this many tile sizes from the volume's centre.
    uint32_t id;   ///< 0 if the square has no tile.
} karst_tile;

/// One corner of the line that follows the middle of a spline. It never grows.
typedef struct karst_spline_station {
    karst_vec3 position;  ///< Metres from its volume's centre, along the volume's own axes.
    double width;         ///< Metres across the bed.
    uint32_t point;       ///< The index of the last of the spline's points that it has reached.
} karst_spline_station;

/// Receives one station from karst_volume_trace.
typedef void (*karst_spline_station_fn)(void* user, karst_spline_station station);

/// Visits the line of the terrain's spline that has this name, from its first point to its last.
KARST_API karst_status karst_volume_trace(const karst_world* world, uint32_t volume,
                                          const char* spline, karst_spline_station_fn visit,
                                          void* user);

/// Receives one tile from karst_volume_tiles.
typedef void (*karst_tile_fn)(void* user, karst_tile tile);

/// Visits a terrain's tiles, in order of X and then Z.
KARST_API karst_status karst_volume_tiles(const karst_world* world, uint32_t volume,
                                          karst_tile_fn visit, void* user);
/// Gives the square of the tile grid that a point lies over or under.
KARST_API karst_status karst_volume_tile_at(const karst_world* world, uint32_t volume,
                                            karst_vec3 point, karst_tile* tile);
/// Adds a tile. Here and in the next three, `tile` and `result` may be null as outputs.
KARST_API karst_status karst_tile_add(karst_world* world, uint32_t volume, int32_t x, int32_t z,
                                      uint32_t* tile, karst_edit_result* result);
/// Removes a tile with its edits.
KARST_API karst_status karst_tile_remove(karst_world* world, uint32_t volume, uint32_t tile,
                                         karst_edit_result* result);
/// Moves a tile, and migrates its edits to the ground there.
KARST_API karst_status karst_tile_move(karst_world* world, uint32_t volume, uint32_t tile,
                                       int32_t x, int32_t z, karst_edit_result* result);
/// Replaces all of a tile's voxels with a generator's ground.
KARST_API karst_status karst_tile_generate(karst_world* world, uint32_t volume, uint32_t tile,
                                           const char* generator, const char* settings,
                                           karst_edit_result* result);

// ---- Players

/// Adds a box in which players cannot change the ground, or replaces the one of that name.
KARST_API karst_status karst_world_protect(karst_world* world, const char* name,
                                           karst_transform place, karst_vec3 edges);
/// Removes a protected region. KARST_NOT_FOUND if none has the name.
KARST_API karst_status karst_world_unprotect(karst_world* world, const char* name);
/// Receives one protected region.
typedef void (*karst_protected_region_fn)(void* user, const karst_protected_region* region);
/// Visits the protected regions, in order of name.
KARST_API karst_status karst_world_protected_regions(const karst_world* world,
                                                     karst_protected_region_fn visit, void* user);
/// Sets the bodies of the characters that have no digger. No player's edit puts rock into one.
KARST_API karst_status karst_world_set_characters(karst_world* world, const karst_capsule* bodies,
                                                  size_t count);
/// Gives `take` the owner id behind an author id, even after the player has left; or "".
KARST_API karst_status karst_world_owner_of(const karst_world* world, uint32_t author,
                                            karst_text_fn take, void* user);

/// One player's tool and permissions. See karst::DiggerDef.
typedef struct karst_digger_def {
    uint32_t size;      ///< The sizeof this struct.
    double reach;       ///< Metres from the eye.
    double tool_width;  ///< The diameter of the tool's sphere, in metres.
    double interval;    ///< The cooldown between digs or builds, in seconds.
    /// A use that these forbid fails with KARST_NOT_ALLOWED.
    karst_flag may_build, may_paint, may_sculpt, may_undo, may_not_carve;
    karst_flag digs_to_build;  ///< If 1, building spends a supply that digging earns.
    void* user;                ///< Passed to each function.
    /// The game's own permission check, or null. It returns 1 to allow a change within `bounds`.
    /// It may query the world.
    karst_flag (*allows)(void* user, uint32_t author, uint32_t volume, karst_bounds bounds,
                         karst_flag builds);
    const karst_setting* settings;  ///< Any other fields; may be null.
    size_t setting_count;           ///< The length of `settings`.
    /// Returns 1 if a player may enter another's interior. Null: its "open_to_guests" decides.
    karst_flag (*can_visit)(void* user, const char* guest, const char* owner, const char* type);
} karst_digger_def;

/// One use of a player's tool.
typedef struct karst_tool_request {
    uint32_t size;            ///< The sizeof this struct.
    int32_t tool;             ///< A karst_tool, but for KARST_EXPLODE.
    karst_vec3 aim;           ///< The direction from the eye.
    const char* material;     ///< To build or paint with; see karst::ToolRequest::material.
    int32_t brush;            ///< A karst_brush, to sculpt with.
    const char* interior;     ///< The type of interior to enter. Null: the layout's first.
    const char* owner;        ///< Whose interior to enter. Null: the player's own.
    const karst_vec3* point;  ///< Where to work, in place of the aim; needs "may_pick_point".
} karst_tool_request;

/// Makes a player's tool. The player's state is saved under `owner`, which may be null.
KARST_API karst_status karst_digger_create(karst_world* world, const karst_digger_def* def,
                                           const char* owner, karst_digger** digger);
/// Frees a digger. Unless it came from a server, that takes the player out of the world.
KARST_API void karst_digger_destroy(karst_digger* digger);
/// Gives `take` one field of the player's rules, as the text of a karst_setting.
KARST_API karst_status karst_digger_get(const karst_digger* digger, const char* path,
                                        karst_text_fn take, void* user);
/// Changes fields of the player's rules: all of them, or on a failure none.
KARST_API karst_status karst_digger_set(karst_digger* digger, const karst_setting* settings,
                                        size_t count);
/// Sets the player's position; call it each frame.
KARST_API karst_status karst_digger_place(karst_digger* digger, karst_capsule body, karst_vec3 eye);
/// Uses the tool under the player's rules. `result` may be null.
KARST_API karst_status karst_digger_use(karst_digger* digger, const karst_tool_request* request,
                                        karst_edit_result* result);
/// Gives the player's author id and building supply. Either pointer may be null.
KARST_API karst_status karst_digger_state(const karst_digger* digger, uint32_t* author,
                                          double* supply);
/// Replaces all of the player's rules, with the callbacks.
KARST_API karst_status karst_digger_set_def(karst_digger* digger, const karst_digger_def* def);
/// Sets the building supply. KARST_NOT_ALLOWED while building is free.
KARST_API karst_status karst_digger_set_supply(karst_digger* digger, double supply);

/// Who and where a player is.
typedef struct karst_player {
    uint32_t size, author;  ///< The sizeof this struct, and the id that their edits have.
    double supply;          ///< What they have to build with.
    karst_capsule body;     ///< Where they were last, also in an earlier run. Radius 0: not known.
    uint32_t interior;      ///< The volume that they are in; 0 if outside.
} karst_player;

/// Gives the state of a digger's player.
KARST_API karst_status karst_digger_player(const karst_digger* digger, karst_player* player);

/// What a tool is aimed at, for a HUD. See karst::Target.
typedef struct karst_target {
    uint32_t size;                    ///< The sizeof this struct.
    uint32_t volume, material;        ///< The ids of what the tool would edit.
    karst_vec3 point, normal;         ///< Where it would work, and the direction out of the ground.
    const karst_edit* edit;           ///< What it would do, with its shapes.
    karst_status status;              ///< What karst_world_preview returns for `edit`.
    const char* reason;               ///< The message of that, if it is a failure.
    const karst_edit_result* result;  ///< What the preview gives.
} karst_target;

/// Receives a target.
typedef void (*karst_target_fn)(void* user, const karst_target* target);

/// Tells what a use would hit and do. KARST_OUT_OF_REACH if there is no target.
KARST_API karst_status karst_digger_target(const karst_digger* digger,
                                           const karst_tool_request* request, karst_target_fn take,
                                           void* user);

/// Something that the game does for a player, such as a throw. See karst::PlayerAction.
typedef struct karst_player_action {
    uint32_t size;              ///< The sizeof this struct.
    int32_t tool;               ///< The karst_tool whose rules apply: KARST_DIG or KARST_BUILD.
    const karst_sphere* place;  ///< The space that it affects. Null: not known yet.
    const char* material;       ///< Of a build.
    karst_flag ignores_reach;   ///< If 1, `place` may be out of reach.
    karst_flag is_unpaced;      ///< If 1, it does not count toward the rate limits.
} karst_player_action;

/// Succeeds if the player's rules allow an action now. It changes nothing.
KARST_API karst_status karst_digger_check(const karst_digger* digger,
                                          const karst_player_action* action);
/// The same, and then counts the action and takes its cost.
KARST_API karst_status karst_digger_charge(karst_digger* digger, const karst_player_action* action);

// ---- Queries

/// The answer to a query.
typedef struct karst_hit {
    uint32_t size;              ///< The sizeof this struct.
    karst_flag is_hit;          ///< 0 if the query found no rock.
    karst_vec3 point, normal;   ///< On the surface, and the direction out of the rock.
    double distance;            ///< Metres that the ray or the body has travelled.
    uint32_t volume, material;  ///< The ids of what was hit.
    karst_plant_id plant;       ///< The plant that a body met. Its `type` is 0 for rock.
    karst_flag is_water;        ///< Whether a ray hit water.
} karst_hit;

/// A raycast: finds the first rock along a ray.
KARST_API karst_status karst_world_ray(const karst_world* world, karst_vec3 origin,
                                       karst_vec3 direction, double max_distance, karst_hit* hit);
/// A shape cast: finds the first rock or plant that stops a capsule as it moves by `motion`.
KARST_API karst_status karst_world_sweep(const karst_world* world, karst_capsule body,
                                         karst_vec3 motion, karst_hit* hit);
/// Finds where a capsule is deepest in rock or a plant. The hit's distance is the depth.
KARST_API karst_status karst_world_overlap(const karst_world* world, karst_capsule body,
                                           karst_hit* hit);
/// Samples one point, which is a hit if it is in rock. The distance is to the surface, and negative
/// in rock.
KARST_API karst_status karst_world_sample(const karst_world* world, karst_vec3 point,
                                          karst_hit* hit);

// A view has every query, with filters.

/// Takes the world as it is now. Any number of threads may query it while the world goes on.
KARST_API karst_status karst_world_view(const karst_world* world, karst_view** view);
/// The view that always shows the present, for the world's own thread. The world owns it.
KARST_API const karst_view* karst_world_live_view(const karst_world* world);
/// Frees a view from karst_world_view. It keeps chunks in memory, so let it go soon.
KARST_API void karst_view_destroy(karst_view* view);

/// Does one of many pieces of work.
typedef void (*karst_work_fn)(void* user, size_t index);

/// Calls `work` for each index below `count`, on this thread and the workers. It may query views.
KARST_API karst_status karst_world_run_parallel(const karst_world* world, size_t count,
                                                karst_work_fn work, void* user);

/// Which rock a query can hit. See karst::QueryFilter.
typedef struct karst_filter {
    uint32_t size;                    ///< The sizeof this struct.
    const uint32_t* volumes;          ///< Only these. With none: all but passable fragments.
    size_t volume_count;              ///< The length of `volumes`.
    const char* const* pass_through;  ///< Names of materials that count as air.
    size_t pass_through_count;        ///< The length of `pass_through`.
    karst_flag ignores_plants;        ///< If 1, bodies pass through plants.
    karst_flag hits_water;            ///< If 1, rays, heights and maps stop at water.
} karst_filter;

/// As karst_world_ray.
KARST_API karst_status karst_view_ray(const karst_view* view, karst_ray ray,
                                      const karst_filter* filter, karst_hit* hit);
/// Casts many rays, and fails if any one does. Set the size of the first hit.
KARST_API karst_status karst_view_rays(const karst_view* view, const karst_ray* rays, size_t count,
                                       karst_hit* hits KARST_ITEMS(count),
                                       const karst_filter* filter);
/// As karst_world_sweep.
KARST_API karst_status karst_view_sweep(const karst_view* view, karst_capsule body,
                                        karst_vec3 motion, const karst_filter* filter,
                                        karst_hit* hit);
/// As karst_world_overlap.
KARST_API karst_status karst_view_overlap(const karst_view* view, karst_capsule body,
                                          const karst_filter* filter, karst_hit* hit);
/// As karst_world_sample.
KARST_API karst_status karst_view_sample(const karst_view* view, karst_vec3 point, karst_hit* hit);
/// Samples many points, and fails if any one does. Set the size of the first hit.
KARST_API karst_status karst_view_samples(const karst_view* view, const karst_vec3* points,
                                          size_t count, karst_hit* hits KARST_ITEMS(count));

/// The stretch of a ray through one material of one volume. See karst::Passage.
typedef struct karst_passage {
    uint32_t size;                                      ///< The sizeof this struct.
    uint32_t volume, material;                          ///< The ids of the rock.
    karst_vec3 entry, entry_normal, exit, exit_normal;  ///< Its ends, and their normals.
    double distance, thickness;  ///< Metres along the ray to `entry`, and from there to `exit`.
    karst_flag emerges;          ///< Whether the ray comes out into air.
} karst_passage;

/// Receives one passage.
typedef void (*karst_passage_fn)(void* user, const karst_passage* passage);

/// Visits the rock along a ray, in order, up to `max_thickness` metres of it.
KARST_API karst_status karst_view_pierce(const karst_view* view, karst_ray ray,
                                         double max_thickness, const karst_filter* filter,
                                         karst_passage_fn visit, void* user);
/// Gives the Y of the highest rock there, or NaN if there is none.
KARST_API karst_status karst_view_ground_height(const karst_view* view, double x, double z,
                                                const karst_filter* filter, double* height);
/// Gives the patch whose ground counts at a point, or 0.
KARST_API karst_status karst_view_patch_at(const karst_view* view, karst_vec3 point,
                                           uint32_t* volume);
/// A hash of only the volumes and chunks that a sphere touches, to compare a client with a server.
KARST_API karst_status karst_view_hash(const karst_view* view, karst_sphere region, uint64_t* hash);

/// Receives the amount of one material of one volume.
typedef void (*karst_amount_fn)(void* user, uint32_t volume, uint32_t material,
                                const karst_amount* amount);

/// Counts the solid voxels in a region, or with null in the world.
KARST_API karst_status karst_view_count(const karst_view* view, const karst_bounds* region,
                                        karst_amount_fn visit, void* user);

/// Receives one plant.
typedef void (*karst_plant_fn)(void* user, karst_plant plant);
/// Receives the solid part of one plant.
typedef void (*karst_collider_fn)(void* user, karst_plant_id plant, karst_capsule shape);

/// Visits the plants in a region, of one type or with null of all.
KARST_API karst_status karst_view_plants(const karst_view* view, karst_bounds region,
                                         const char* type, karst_plant_fn visit, void* user);
/// Visits the colliders of the plants in a region.
KARST_API karst_status karst_view_plant_colliders(const karst_view* view, karst_bounds region,
                                                  karst_collider_fn visit, void* user);

/// The highest rock under one cell of a map. It never grows.
typedef struct karst_map_cell {
    double height;              ///< Its Y; or the region's lowest Y, if there is no rock.
    uint32_t volume, material;  ///< Its ids; 0 if there is no rock.
} karst_map_cell;

/// Fills in a minimap, row after row. Columns run along X and rows along Z.
KARST_API karst_status karst_view_top_down_map(const karst_view* view, karst_bounds region,
                                               int32_t columns, int32_t rows,
                                               karst_map_cell* cells KARST_ITEMS(columns, rows),
                                               const karst_filter* filter);

/// Takes the ground in a box, to mesh on any thread for a navmesh.
KARST_API karst_status karst_view_snapshot(const karst_view* view, karst_bounds region,
                                           karst_snapshot** snapshot);
/// Frees a snapshot.
KARST_API void karst_snapshot_destroy(karst_snapshot* snapshot);
/// Gives the number of its parts. Each makes one piece at most.
KARST_API karst_status karst_snapshot_parts(const karst_snapshot* snapshot, size_t* parts);
/// Visits the collision meshes of the parts from `first` up to `end`, which may be past the last.
KARST_API karst_status karst_snapshot_mesh(const karst_snapshot* snapshot, size_t first, size_t end,
                                           karst_piece_fn visit, void* user);
/// Gives the metres of water above a point on the ground.
KARST_API karst_status karst_snapshot_water_depth(const karst_snapshot* snapshot, karst_vec3 ground,
                                                  double* depth);

// ---- Voxels

/// A voxel of one volume, counted from its lowest corner. It never grows.
typedef struct karst_voxel_index {
    int32_t x, y, z;  ///< Along the volume's own axes.
} karst_voxel_index;

/// A box of voxels, of up to 2²⁴. It never grows.
typedef struct karst_voxel_range {
    karst_voxel_index first, sides;  ///< Its lowest corner, and its voxels along each axis.
} karst_voxel_range;

/// Where a volume's voxels lie in the world; see karst::VoxelGrid. It never grows.
typedef struct karst_voxel_grid {
    karst_transform transform;  ///< Of the volume's centre.
    double voxel_size;          ///< In metres.
    karst_voxel_index sides;    ///< The volume's voxels along each axis.
} karst_voxel_grid;

/// The voxels of a box, along X, then Y, then Z. See karst::VoxelData.
typedef struct karst_voxels {
    uint32_t size;            ///< The sizeof this struct.
    karst_voxel_range range;  ///< Change `first` to write them somewhere else.
    const float* distances;   ///< Metres to the surface, negative in rock.
    size_t voxel_count;       ///< The product of the range's sides.
    /// Ids in the palette; 0 for air.
    const uint8_t* materials KARST_ITEMS(voxel_count);
    /// Soft paint: for each voxel three further materials, and then their weights. May be null.
    const uint8_t* paint KARST_ITEMS(6, voxel_count);
} karst_voxels;

/// Receives the voxels of a box.
typedef void (*karst_voxels_fn)(void* user, const karst_voxels* voxels);

/// Gives the grid of a volume or a fragment, where it is now.
KARST_API karst_status karst_view_voxel_grid(const karst_view* view, uint32_t volume,
                                             karst_voxel_grid* grid);
/// Gives the voxel that holds a point.
KARST_API karst_status karst_voxel_index_at(karst_voxel_grid grid, karst_vec3 point,
                                            karst_voxel_index* voxel);
/// Gives the centre of a voxel.
KARST_API karst_status karst_voxel_centre(karst_voxel_grid grid, karst_voxel_index voxel,
                                          karst_vec3* centre);
/// Gives a box that holds every voxel that a region touches.
KARST_API karst_status karst_voxel_range_around(karst_voxel_grid grid, karst_bounds region,
                                                karst_voxel_range* range);
/// Gives `take` a box of a volume's voxels.
KARST_API karst_status karst_view_read_voxels(const karst_view* view, uint32_t volume,
                                              karst_voxel_range range, karst_voxels_fn take,
                                              void* user);
/// Replaces a box of a volume's voxels, as one edit. `result` may be null.
KARST_API karst_status karst_volume_write_voxels(karst_world* world, uint32_t volume,
                                                 const karst_voxels* voxels,
                                                 karst_edit_result* result);

// ---- Copied regions

/// Copies the ground in a box for a KARST_PASTE: that of one volume, or with 0 of all.
KARST_API karst_status karst_view_copy_region(const karst_view* view, karst_bounds box,
                                              uint32_t volume, karst_region_copy** copy);
/// Gives the edges of a copy's box, in metres.
KARST_API karst_status karst_region_copy_size(const karst_region_copy* copy, karst_vec3* edges);
/// Gives `visit` the name of each material of a copy, in alphabetical order.
KARST_API karst_status karst_region_copy_materials(const karst_region_copy* copy,
                                                   karst_text_fn visit, void* user);
/// Gives `take` a mesh of a copy's rock around the origin, of up to `cells` voxels along its
/// longest edge; with 0, of 48.
KARST_API karst_status karst_region_copy_surface(const karst_region_copy* copy, int32_t cells,
                                                 karst_surface_fn take, void* user);
/// Gives `take` the bytes of a stamp, to keep in a file.
KARST_API karst_status karst_region_copy_to_stamp(const karst_region_copy* copy,
                                                  karst_bytes_fn take, void* user);
/// Decodes a stamp.
KARST_API karst_status karst_region_copy_from_stamp(karst_bytes stamp, karst_region_copy** copy);
/// Frees a copy, or does nothing for null.
KARST_API void karst_region_copy_destroy(karst_region_copy* copy);

// ---- Characters

/// The size of a character, and how it moves. See karst::MoverDef.
typedef struct karst_mover_def {
    uint32_t size;                       ///< The sizeof this struct.
    double radius, height, step_height;  ///< Metres.
    double max_slope;                    ///< Degrees.
    /// Metres a second.
    karst_optional_double max_speed, jump_speed, max_fall_speed;
    double gravity;                    ///< Metres a second squared.
    karst_optional_double eye_height;  ///< Metres above its feet. Unset: 0.9 of `height`.
    karst_optional_double swim_speed;  ///< Metres a second in deep water.
    const karst_filter* filter;        ///< What it collides with; may be null.
    void* user;                        ///< Passed to `own_ground`.
    /// Casts a ray at the game's own geometry, and sets `is_hit`, `point`, `normal` and `distance`
    /// if it hits. It may be null.
    void (*own_ground)(void* user, karst_ray ray, karst_hit* hit);
} karst_mover_def;

/// A kinematic character controller, which the caller keeps. To teleport it, set `feet` and zero
/// the fields after it. See karst::MoverState.
typedef struct karst_mover {
    uint32_t size;           ///< The sizeof this struct.
    karst_vec3 feet;         ///< The lowest point of its capsule.
    double fall_speed;       ///< Metres a second; negative while it rises.
    karst_flag on_ground;    ///< Whether it stands on something.
    uint32_t platform;       ///< The volume that it rides, or 0.
    karst_vec3 foothold;     ///< `feet` in the platform's space.
    karst_flag is_swimming;  ///< Whether the water carries it.
    // Karst only writes these.
    karst_vec3 eye;      ///< For a camera, and for karst_digger_place.
    karst_capsule body;  ///< For karst_digger_place.
    karst_vec3 carried;  ///< The offset by which its platform moved it in the last step.
} karst_mover;

/// Moves a character for up to 60 seconds. Y counts only while it swims. `def` may be null, for
/// a person.
KARST_API karst_status karst_mover_step(const karst_world* world, const karst_mover_def* def,
                                        karst_mover* mover, karst_vec3 velocity, karst_flag jumps,
                                        double seconds);
/// Stands a character on the ground under a point, out of any rock there. KARST_NOT_FOUND if there
/// is no ground.
KARST_API karst_status karst_mover_place(const karst_world* world, const karst_mover_def* def,
                                         karst_mover* mover, karst_vec3 point);
/// As karst_mover_step, through a view and so on any thread.
KARST_API karst_status karst_view_step_mover(const karst_view* view, const karst_mover_def* def,
                                             karst_mover* mover, karst_vec3 velocity,
                                             karst_flag jumps, double seconds);
/// As karst_mover_place, in the same way.
KARST_API karst_status karst_view_place_mover(const karst_view* view, const karst_mover_def* def,
                                              karst_mover* mover, karst_vec3 point);

// ---- Meshes, foliage, fragments and events

/// A point around which the ground is meshed. See karst::ViewerDef.
typedef struct karst_viewer_def {
    uint32_t size;        ///< The sizeof this struct.
    karst_vec3 position;  ///< Usually the camera's or a character's.
    /// Metres of draw distance, and of full detail and collision.
    karst_optional_double view_distance, detail_distance;
    karst_flag has_no_visuals, has_collision;  ///< By default it gets only meshes to draw.
} karst_viewer_def;

/// Starts meshing around a point, and gives the viewer's id.
KARST_API karst_status karst_viewer_add(karst_world* world, const karst_viewer_def* def,
                                        uint32_t* viewer);
/// Call it each frame with the camera's or the character's position.
KARST_API karst_status karst_viewer_move(karst_world* world, uint32_t viewer, karst_vec3 position);
/// Replaces all of a viewer's settings.
KARST_API karst_status karst_viewer_set(karst_world* world, uint32_t viewer,
                                        const karst_viewer_def* def);
/// Meshes a viewer's collision now, for a spawn or a teleport.
KARST_API karst_status karst_viewer_make_ready(karst_world* world, uint32_t viewer);
/// Its meshes are removed, unless another viewer needs them.
KARST_API karst_status karst_viewer_remove(karst_world* world, uint32_t viewer);
/// Tells whether all collision meshes within a sphere have been made.
KARST_API karst_status karst_world_is_ready(const karst_world* world, karst_vec3 centre,
                                            double radius, karst_flag* is_ready);
/// Blocks until all that the viewers need is meshed, as for a loading screen.
KARST_API karst_status karst_world_finish_meshing(karst_world* world);
/// Replaces karst_world_def::mesh_budget from the next update on.
KARST_API karst_status karst_world_set_mesh_budget(karst_world* world, karst_mesh_budget budget);
/// Gives `sink` all changes to the visual meshes since the last call. Draw no frame during the
/// call.
KARST_API karst_status karst_world_take_meshes(karst_world* world, const karst_piece_sink* sink);
/// The same for the collision meshes.
KARST_API karst_status karst_world_take_collision(karst_world* world, const karst_piece_sink* sink);

/// The plants of one type in one cube of a volume. They replace any with the same id.
typedef struct karst_plot {
    uint32_t size;                          ///< The sizeof this struct.
    karst_plant_id id;                      ///< Identifies the plot; its `number` is 0.
    const char* model;                      ///< The type's karst_foliage_def::model.
    const karst_plant* plants;              ///< The instances to draw.
    size_t plant_count;                     ///< 0 if the plot has gone.
    karst_flag has_visuals, has_collision;  ///< Whether to draw them, and to give them colliders.
} karst_plot;

/// Receives one plot from karst_world_take_foliage.
typedef void (*karst_plot_fn)(void* user, const karst_plot* plot);

/// Visits the plots that have changed since the last call.
KARST_API karst_status karst_world_take_foliage(karst_world* world, karst_plot_fn visit,
                                                void* user);
/// Puts a plant on the nearest ground within 1½ voxels of `position`.
KARST_API karst_status karst_plant_add(karst_world* world, const char* type, karst_vec3 position,
                                       karst_plant* plant);

/// The details of one plant. See karst::PlantDef.
typedef struct karst_plant_options {
    uint32_t size;       ///< The sizeof this struct.
    uint32_t volume;     ///< 0: the first that has both the type and ground there.
    double turn, scale;  ///< Degrees about its own Y axis, and a factor of its size.
} karst_plant_options;

/// Like karst_plant_add, with options.
KARST_API karst_status karst_plant_add_with(karst_world* world, const char* type,
                                            karst_vec3 position, const karst_plant_options* options,
                                            karst_plant* plant);
/// Removes a scattered or a planted plant. The change is saved and replicated.
KARST_API karst_status karst_plant_remove(karst_world* world, karst_plant_id id);

/// Rock that has broken off. See karst::Fragment.
typedef struct karst_fragment {
    uint32_t size, id;                   ///< The sizeof this struct, and the fragment's own volume.
    karst_vec3 centre, velocity;         ///< Its centre of mass, and metres a second.
    double mass;                         ///< Kilograms.
    karst_amounts amounts;               ///< Its rock, by material.
    karst_flag is_cosmetic, is_resting;  ///< Whether it is local debris, and whether it is asleep.
} karst_fragment;

/// Receives one fragment from karst_world_fragments.
typedef void (*karst_fragment_fn)(void* user, const karst_fragment* fragment);

/// Visits all fragments as they are now, in order of id.
KARST_API karst_status karst_world_fragments(const karst_world* world, karst_fragment_fn visit,
                                             void* user);

/// The kinds of karst_event, with the fields that each sets. Skip a kind that you do not know.
typedef enum karst_event_kind {
    /// volume, author, owner, bounds, voxels, is_uncounted, dug, built, fell; of a fragment: carved
    KARST_EVENT_EDITED,
    /// volume, author, owner, place, normal; id: the material; detail: a karst_cue_kind
    KARST_EVENT_CUE,
    /// id; volume: its parent; author, owner, place, velocity, fell, is_cosmetic; value: its mass
    KARST_EVENT_FRAGMENT,
    KARST_EVENT_SUPPLY,  ///< author, owner, value, change
    KARST_EVENT_READY,   ///< id: the viewer
    KARST_EVENT_VOLUME,  ///< volume; detail: a karst_volume_change
    KARST_EVENT_SAVE,    ///< text, save, volume_name, key, data; detail: a karst_save_outcome
    /// volume, author, owner, body; place: the lower end of the body; detail: 1 if it enters
    KARST_EVENT_TELEPORT,
    KARST_EVENT_RESHAPED,  ///< bounds
    KARST_EVENT_SMOKE,     ///< id: the cloud; detail: a karst_smoke_phase
    /// volume, author, owner, place, seconds, is_compression; id: the material; value: the share of
    /// its strength; detail: 0 a warning, 1 a break
    KARST_EVENT_STRESS,
    KARST_EVENT_IMPACT,     ///< impact
    KARST_EVENT_LEFT_WORLD  ///< volume: a body that fell out of the world, and was removed
} karst_event_kind;

/// The effect that a KARST_EVENT_CUE asks for.
typedef enum karst_cue_kind {
    KARST_CUE_DIG,    ///< A dig or a brush hit rock.
    KARST_CUE_BUILD,  ///< A build was made.
    KARST_CUE_BLAST   ///< An explosion went off.
} karst_cue_kind;

/// What a KARST_EVENT_VOLUME reports.
typedef enum karst_volume_change {
    KARST_VOLUME_ADDED,   ///< It was added or loaded, or came into a client's range.
    KARST_VOLUME_MOVED,   ///< It was given another place.
    KARST_VOLUME_REMOVED  ///< It was removed or unloaded, or left a client's range.
} karst_volume_change;

/// What a KARST_EVENT_SAVE reports. See karst::SaveEvent::Kind.
typedef enum karst_save_outcome {
    KARST_SAVE_DONE,          ///< All that changed before the save began would survive a power cut.
    KARST_SAVE_WRITE_FAILED,  ///< The changes will be tried again.
    KARST_SAVE_READ_FAILED,   ///< Calls that need the storage fail.
    KARST_SAVE_DAMAGED,       ///< A stored chunk is corrupt, and shows unedited.
    KARST_SAVE_HELD_ELSEWHERE,  ///< Another shard has the volume.
    KARST_SAVE_LAYOUT_CHANGED,  ///< A volume was migrated, or the save was set aside.
    KARST_SAVE_JOURNALED,       ///< The changes are safe in the journal.
    KARST_SAVE_REPLAYED,        ///< The journal's changes were written to the storage.
    KARST_SAVE_KEPT,            ///< Changes are kept for karst_database_import_kept.
    KARST_SAVE_CONFLICT         ///< Another shard has written `key`; `data` is this world's value.
} karst_save_outcome;

/// One entry of karst::Events. Each KARST_EVENT_ kind lists the fields that it sets.
typedef struct karst_event {
    uint32_t size;                   ///< The sizeof this struct.
    int32_t kind;                    ///< A karst_event_kind.
    int32_t detail;                  ///< That kind's own code.
    uint32_t id, volume, author;     ///< Ids; 0 is none, or as an author the game itself.
    karst_bounds bounds;             ///< Encloses what changed.
    karst_vec3 place, normal;        ///< Where it happened, and the direction out of the ground.
    double value;                    ///< Kilograms, the player's new supply, or a share.
    karst_amounts dug, built, fell;  ///< Rock removed, added and cut loose.
    const char* text;                ///< A message for the log.
    karst_amounts carved;            ///< Rock removed from a fragment.
    const char* owner;               ///< The owner id of `author`, or "": whom to pay.
    int64_t voxels;                  ///< How many were removed, added or repainted.
    karst_flag is_uncounted;         ///< As in karst_edit_result.
    karst_flag is_cosmetic;          ///< Whether the fragment is local debris.
    karst_vec3 velocity;             ///< Of the fragment, in metres a second.
    double change;                   ///< Of the supply: negative for a cost.
    karst_capsule body;              ///< The player's body at its new place.
    uint64_t save;                   ///< As from karst_world_save_in_background.
    const char *volume_name, *key;  ///< The volume and the key of the game's data concerned, or "".
    karst_bytes data;  ///< The value that this world had set; null data if it had erased the key.
    double seconds;    ///< Until the break.
    karst_flag is_compression;   ///< Whether the rock is crushed, and not pulled or bent.
    const karst_impact* impact;  ///< What hit what; null for other kinds.
} karst_event;

/// Receives one event from karst_world_events.
typedef void (*karst_event_fn)(void* user, const karst_event* event);

/// Visits what happened between the last two updates. `visit` may call any function but those that
/// update or destroy the world, such as karst_world_set_data to pay a player.
KARST_API karst_status karst_world_events(const karst_world* world, karst_event_fn visit,
                                          void* user);

// ---- Load-bearing structure

/// The load on one cell of rock. See karst::Load.
typedef struct karst_load {
    uint32_t size;              ///< The sizeof this struct.
    uint32_t volume;            ///< Whose rock it is; 0 if there is none.
    karst_vec3 place, edges;    ///< The box around the cell, along the volume's axes.
    double share;               ///< The stress as a share of the strength: above 1 the rock breaks.
    karst_flag is_compression;  ///< Whether that is the compressive strength, and not the tensile.
} karst_load;

/// Receives one load from karst_structure_loads_in.
typedef void (*karst_load_fn)(void* user, const karst_load* load);

/// Solves the structure at a point, and gives the load there. It breaks nothing.
KARST_API karst_status karst_structure_load_at(const karst_world* world, karst_vec3 point,
                                               karst_load* load);
/// Has the next updates solve whatever is unsolved in a region. It breaks nothing.
KARST_API karst_status karst_structure_survey(karst_world* world, karst_bounds region);
/// Visits the cells in a region that bear a load, as they were last solved.
KARST_API karst_status karst_structure_loads_in(const karst_world* world, karst_bounds region,
                                                karst_load_fn visit, void* user);
/// Sets `is_solving` to 1 if anything is yet to be solved or to break, and otherwise to 0.
KARST_API karst_status karst_structure_is_solving(const karst_world* world, karst_flag* is_solving);
/// Solves now all that waits to be solved. Warnings and breaks still come in updates.
KARST_API karst_status karst_structure_finish_solving(karst_world* world);

// ---- Water

/// The water at a point. See karst::WaterSample.
typedef struct karst_water_sample {
    uint32_t size;          ///< The sizeof this struct.
    karst_flag is_wet;      ///< 0 if the point is in air or rock.
    double surface, depth;  ///< The Y of the water's top, and the metres from there to the ground.
    karst_vec3 flow;        ///< Metres a second, along the level.
    karst_flag is_sea;      ///< Whether it is the open sea.
} karst_water_sample;

/// How much water there is, and where it came from. See karst::WaterTotals.
typedef struct karst_water_counters {
    uint32_t size;                           ///< The sizeof this struct.
    int64_t amount;                          ///< All water but the sea, in units.
    int64_t poured, from_springs, from_sea;  ///< Units that came.
    int64_t drained, fell_out;               ///< Units that went.
    double unit, cubic_metres;               ///< The cubic metres of one unit, and of `amount`.
    karst_flag is_resting;                   ///< Whether none of it moves.
} karst_water_counters;

/// Identifies one mesh of water. It never grows.
typedef struct karst_water_piece_id {
    int32_t level, x, z;  ///< The LOD, and the square in that LOD's grid.
} karst_water_piece_id;

/// The water's surface in one square. It replaces any with its id. See karst::WaterPiece.
typedef struct karst_water_piece {
    uint32_t size;              ///< The sizeof this struct.
    karst_water_piece_id id;    ///< Stays the same while the water moves.
    karst_transform transform;  ///< From the mesh's positions to the world.
    size_t vertex_count;        ///< 0 if the piece has gone.
    /// Three floats for each vertex.
    const float* positions KARST_ITEMS(3, vertex_count);
    /// The same.
    const float* normals KARST_ITEMS(3, vertex_count);
    /// The same, in metres a second.
    const float* flows KARST_ITEMS(3, vertex_count);
    /// Metres down to the ground.
    const float* depths KARST_ITEMS(vertex_count);
    const uint32_t* indices;  ///< Three for each triangle.
    size_t index_count;       ///< The length of `indices`.
} karst_water_piece;

/// Receives one piece from karst_water_take.
typedef void (*karst_water_piece_fn)(void* user, const karst_water_piece* piece);

/// Finds the water that a point is in.
KARST_API karst_status karst_view_water_at(const karst_view* view, karst_vec3 point,
                                           karst_water_sample* sample);
/// Gives `take` one field of the sea, lakes, springs and drains, as the text of a karst_setting.
KARST_API karst_status karst_water_get(const karst_world* world, const char* path,
                                       karst_text_fn take, void* user);
/// Changes such fields, all or none, and fills the lakes that are new.
KARST_API karst_status karst_water_set(karst_world* world, const karst_setting* settings,
                                       size_t count);
/// Takes all water away, and fills the lakes again.
KARST_API karst_status karst_water_reset(karst_world* world);
/// Adds water, or with a negative amount takes it. `poured` may be null, and gets how much that
/// was.
KARST_API karst_status karst_water_pour(karst_world* world, karst_vec3 at, double cubic_metres,
                                        double* poured);
/// Gives the amounts of water.
KARST_API karst_status karst_water_totals(const karst_world* world, karst_water_counters* totals);
/// A hash that is equal for equal water on every machine.
KARST_API karst_status karst_water_hash(const karst_world* world, uint64_t* hash);
/// Visits the pieces of the surface that have changed since the last call.
KARST_API karst_status karst_water_take(karst_world* world, karst_water_piece_fn visit, void* user);

// ---- Smoke

/// The phases of a cloud.
typedef enum karst_smoke_phase {
    KARST_IDLE,         ///< The cloud has not started.
    KARST_EXPANDING,    ///< It is growing.
    KARST_SUSTAINED,    ///< It keeps its full size.
    KARST_DISSIPATING,  ///< It is clearing.
    KARST_FINISHED      ///< No smoke is left.
} karst_smoke_phase;

/// One cloud of smoke. See karst::SmokeDef.
typedef struct karst_cloud_def {
    uint32_t size;                  ///< The sizeof this struct.
    karst_vec3 position;            ///< Where the smoke starts.
    karst_vec3 extent;              ///< The full edges of its grid, in metres.
    karst_vec3 radii;               ///< Its relative spread along each axis.
    karst_optional_vec3 colour;     ///< In sRGB.
    double voxel_size;              ///< Metres, 0.02 to 16.
    karst_optional_double opacity;  ///< Light falls to 1/e in 1/opacity metres of it.
    int32_t max_voxels;             ///< How many voxels it fills.
    karst_flag is_smooth;           ///< Whether it has no lumps.
    /// Seconds that it grows, stays and clears. `sustain` may be infinite.
    karst_optional_double expansion, sustain, dissipation;
    const karst_setting* settings;  ///< Any other fields; may be null.
    size_t setting_count;           ///< The length of `settings`.
    karst_optional_int seed;        ///< For its noise, below 2³². Unset: the cloud's id.
    karst_flag is_idle;             ///< If 1, it waits for karst_smoke_start.
} karst_cloud_def;

/// A cloud as a 3D texture. See karst::SmokeGrid.
typedef struct karst_cloud {
    uint32_t size;        ///< The sizeof this struct.
    uint32_t id;          ///< From karst_smoke_add.
    uint32_t checksum;    ///< Of its voxels; equal on every machine.
    int32_t phase;        ///< A karst_smoke_phase.
    karst_vec3 colour;    ///< In sRGB.
    double opacity;       ///< Light falls to 1/e in 1/opacity metres of it.
    karst_bounds bounds;  ///< The box that the grid fills in the world.
    /// The grid's size, and the box of voxels that changed since the last call, excluding
    /// `changed_to`.
    int32_t voxels[3], changed_from[3], changed_to[3];
    /// Along X, then Y, then Z; 255 is full.
    const uint8_t* density KARST_ITEMS(voxel_count);
    /// When smoke reaches each voxel, from 1 (first) to 255; 0 where it never does.
    const uint8_t* order KARST_ITEMS(voxel_count);
    size_t voxel_count;  ///< The product of `voxels`.
} karst_cloud;

/// Receives one cloud from karst_smoke_take.
typedef void (*karst_cloud_fn)(void* user, const karst_cloud* cloud);
/// Receives one open hole, which the renderer must subtract from the clouds.
typedef void (*karst_hole_fn)(void* user, karst_capsule hole);
/// Returns 1 if the game's own geometry lies on the segment.
typedef karst_flag (*karst_obstacle_fn)(void* user, karst_vec3 from, karst_vec3 to);

/// Starts a cloud, and gives its id. `cloud` may be null.
KARST_API karst_status karst_smoke_add(karst_world* world, const karst_cloud_def* def,
                                       uint32_t* cloud);
/// Gives `take` one field of a cloud's settings, as the text of a karst_setting.
KARST_API karst_status karst_smoke_get(const karst_world* world, uint32_t cloud, const char* path,
                                       karst_text_fn take, void* user);
/// Makes a cloud begin to dissipate now.
KARST_API karst_status karst_smoke_stop(karst_world* world, uint32_t cloud);
/// Removes a cloud at once, with no dissipation.
KARST_API karst_status karst_smoke_remove(karst_world* world, uint32_t cloud);
/// Opens a hole in all clouds, which closes over `seconds`.
KARST_API karst_status karst_smoke_open_hole(karst_world* world, karst_capsule shape,
                                             double seconds);
/// Makes the game's own geometry stop smoke, as rock always does. Null turns that off.
KARST_API karst_status karst_smoke_set_obstacles(karst_world* world, karst_obstacle_fn is_blocked,
                                                 void* user);
/// Tells clouds that the game's geometry has changed, such as when a door opens.
KARST_API karst_status karst_smoke_report_change(karst_world* world, karst_bounds region);
/// A line-of-sight test through all clouds. Either output pointer may be null.
KARST_API karst_status karst_smoke_sight(const karst_world* world, karst_vec3 from, karst_vec3 to,
                                         double* thickness, karst_flag* is_blocked);
/// Visits all clouds and open holes, for a renderer. Either function may be null.
KARST_API karst_status karst_smoke_take(karst_world* world, karst_cloud_fn cloud,
                                        karst_hole_fn hole, void* user);

/// The state of a cloud at one time. See karst::Cloud.
typedef struct karst_cloud_state {
    uint32_t size, id;    ///< The sizeof this struct, and the cloud's id.
    karst_vec3 position;  ///< Where it spreads from.
    int32_t phase;        ///< A karst_smoke_phase.
    uint32_t checksum;    ///< Of its voxels; equal on every machine.
    double age;           ///< Seconds since its start.
    int64_t voxels;       ///< How many hold any smoke.
} karst_cloud_state;

/// Settings for karst_smoke_sight_with. See karst::SightOptions.
typedef struct karst_sight_options {
    uint32_t size;               ///< The sizeof this struct.
    karst_optional_double time;  ///< A karst_smoke_time up to 2 s ago. Unset: now.
    karst_flag ignores_holes;    ///< If 1, holes count as closed.
} karst_sight_options;

/// The smoke between two points. See karst::SmokeSight.
typedef struct karst_sight {
    uint32_t size;            ///< The sizeof this struct.
    double thickness, depth;  ///< Metres at full density, and the optical depth.
    karst_flag is_blocked;    ///< Whether under a tenth of the light gets through.
} karst_sight;

/// Receives the state of one cloud.
typedef void (*karst_cloud_state_fn)(void* user, const karst_cloud_state* state);
/// Receives one open hole, its radius at `shape.to`, and the seconds that it takes to close.
typedef void (*karst_cone_fn)(void* user, karst_capsule shape, double end_radius, double seconds);

/// Restarts a cloud, as if it had started `age` seconds ago.
KARST_API karst_status karst_smoke_start(karst_world* world, uint32_t cloud, double age);
/// Clears a cloud's smoke at once, and leaves it idle.
KARST_API karst_status karst_smoke_reset(karst_world* world, uint32_t cloud);
/// Opens a hole whose radius is `end_radius` at `shape.to`.
KARST_API karst_status karst_smoke_open_cone(karst_world* world, karst_capsule shape,
                                             double end_radius, double seconds);
/// Visits the open holes, with both of their present radii.
KARST_API karst_status karst_smoke_holes(const karst_world* world, karst_cone_fn visit, void* user);
/// Gives the smoke's clock in seconds: the world's, or that of its server or client.
KARST_API karst_status karst_smoke_time(const karst_world* world, double* seconds);
/// For a game with a shared clock of its own. From then on nothing else advances the smoke's clock.
KARST_API karst_status karst_smoke_set_time(karst_world* world, double seconds);
/// Visits all clouds as they are now, including idle ones.
KARST_API karst_status karst_smoke_clouds(const karst_world* world, karst_cloud_state_fn visit,
                                          void* user);
/// Gives a cloud's state at a time from 2 s ago on, or with null now.
KARST_API karst_status karst_smoke_state(const karst_world* world, uint32_t cloud,
                                         const double* time, karst_cloud_state* state);
/// Like karst_smoke_sight, with options.
KARST_API karst_status karst_smoke_sight_with(const karst_world* world, karst_vec3 from,
                                              karst_vec3 to, const karst_sight_options* options,
                                              karst_sight* sight);
/// Visits a few boxes that cover the voxels of a cloud which are at least half dense.
KARST_API karst_status karst_smoke_boxes(const karst_world* world, uint32_t cloud,
                                         karst_bounds_fn visit, void* user);

// ---- Multiplayer

/// The channels of a connection.
typedef enum karst_channel {
    KARST_LIVE,       ///< Reliable and in order: edits, requests and replies.
    KARST_BULK,       ///< Reliable and in order: volumes, assets and streamed chunks.
    KARST_UNRELIABLE  ///< A message may be lost, or come twice or out of order.
} karst_channel;

/// How Karst sends through the game's own networking. The game numbers its peers, from 1.
typedef struct karst_transport_def {
    uint32_t size;  ///< The sizeof this struct.
    void* user;     ///< Passed to each function.
    /// Send one whole message.
    void (*send)(void* user, uint32_t peer, int32_t channel, karst_bytes message);
    /// End the connection, and tell the peer why.
    void (*close)(void* user, uint32_t peer, const char* reason);
    /// Bytes that the peer has not confirmed. It may be null.
    size_t (*queued_bytes)(void* user, uint32_t peer, int32_t channel);
    size_t max_unreliable_bytes;  ///< What fits into one packet: 64 or more; 0 means 1,000.
    /// Send what is queued; Karst calls it at the end of each update. It may be null.
    void (*flush)(void* user);
} karst_transport_def;

/// Makes a transport for one server or one client. `send` and `close` are required.
KARST_API karst_status karst_transport_create(const karst_transport_def* def,
                                              karst_transport** transport);
/// Frees a transport, once its server or client has gone too.
KARST_API void karst_transport_destroy(karst_transport* transport);

// The next three are for the game's own transport, and may be called from another's callbacks.

/// Reports a new connection, and the peer's authenticated identity.
KARST_API karst_status karst_transport_connected(karst_transport* transport, uint32_t peer,
                                                 const char* identity);
/// Reports a message that has arrived. Karst copies it.
KARST_API karst_status karst_transport_received(karst_transport* transport, uint32_t peer,
                                                int32_t channel, karst_bytes message);
/// Reports that a connection has ended, or could not be made.
KARST_API karst_status karst_transport_disconnected(karst_transport* transport, uint32_t peer,
                                                    const char* reason);

// The next six use any transport that has no server or client, or wrap it in the game's own.

/// What a transport reports.
typedef enum karst_link_event {
    KARST_LINK_CONNECTED,    ///< A new peer is ready; the text is its identity.
    KARST_LINK_MESSAGE,      ///< A whole message has arrived.
    KARST_LINK_DISCONNECTED  ///< The connection has ended; the text is the reason.
} karst_link_event;

/// Receives one event from karst_transport_poll.
typedef void (*karst_link_fn)(void* user, karst_link_event kind, uint32_t peer, int32_t channel,
                              karst_bytes message, const char* text);

/// Visits what happened since the last call.
KARST_API karst_status karst_transport_poll(karst_transport* transport, karst_link_fn visit,
                                            void* user);
/// Queues a message of 1 to 65,536 bytes, or an unreliable one that fits into a packet.
KARST_API karst_status karst_transport_send(karst_transport* transport, uint32_t peer,
                                            int32_t channel, karst_bytes message);
/// Sends what is queued.
KARST_API karst_status karst_transport_flush(karst_transport* transport);
/// Ends a connection, and tells the peer why.
KARST_API karst_status karst_transport_close(karst_transport* transport, uint32_t peer,
                                             const char* reason);
/// Gives the bytes on a reliable channel that a peer has not confirmed.
KARST_API karst_status karst_transport_queued_bytes(const karst_transport* transport, uint32_t peer,
                                                    int32_t channel, size_t* bytes);
/// Gives the length of the longest unreliable message.
KARST_API karst_status karst_transport_max_unreliable_bytes(const karst_transport* transport,
                                                            size_t* bytes);

/// The settings of a server. See karst::ServerDef.
typedef struct karst_server_def {
    uint32_t size;                   ///< The sizeof this struct.
    const karst_digger_def* digger;  ///< The rules that each player starts with; may be null.
    int32_t max_players;             ///< Further clients are told that the server is full.
    karst_optional_double volume_distance;  ///< A client gets the volumes within this many metres.
    karst_optional_double detail_distance;  ///< It gets full detail within this many metres.
    double bytes_per_second;                ///< The bandwidth limit for each client.
    void* user;                             ///< Passed to each function.
    /// Returns 1 if a client may join. Null: anyone may.
    karst_flag (*admits)(void* user, const char* identity, karst_bytes credentials);
    karst_optional_double catch_up_budget;   ///< Seconds of an update for streaming ground.
    karst_optional_double origin_tolerance;  ///< Metres that a client's eye may be off.
    karst_optional_double rewind;            ///< Seconds of past ground for karst_server_ray.
    double messages_per_second;        ///< A client that keeps exceeding this is disconnected.
    karst_optional_double join_burst;  ///< Seconds' worth of bytes that a joiner gets at once.
    karst_optional_double fetches_per_second;  ///< Far chunks that a client may ask for.
    karst_optional_int kept_chunks;    ///< The most chunks of one volume that a client keeps.
    karst_optional_int max_interests;  ///< The most points of interest of one player.
    /// Calls `give` with the player's owner id, or fails to turn them away. Null: the owner id is
    /// the identity.
    karst_status (*logs_in)(void* user, const char* identity, karst_bytes credentials,
                            karst_text_fn give, void* context);
} karst_server_def;

/// The kinds of karst_net_event. A client gets KARST_MESSAGE and KARST_REPLY.
typedef enum karst_net_event_kind {
    KARST_JOINED,       ///< On a server: a client was admitted.
    KARST_MESSAGE,      ///< One of the game's own messages arrived.
    KARST_USED,         ///< On a server: a client asked to use its tool.
    KARST_LEFT,         ///< On a server: an admitted client's connection ended.
    KARST_TURNED_AWAY,  ///< On a server: a client was refused.
    KARST_REPLY         ///< On a client: the server answered a request.
} karst_net_event_kind;

/// Something that a server's or a client's update received.
typedef struct karst_net_event {
    uint32_t size;                    ///< The sizeof this struct.
    int32_t kind;                     ///< A karst_net_event_kind.
    uint32_t id;                      ///< The peer; for a reply, the request.
    karst_bytes message;              ///< For KARST_MESSAGE: the game's bytes.
    karst_status status;              ///< Of a use or a reply.
    const char* text;                 ///< An owner id, or a reason.
    const karst_edit_result* result;  ///< For a use or a reply: what the tool did.
    uint32_t author;    ///< The id that this player's edits have; 0 if they never got one.
    const char* owner;  ///< On a server: the player's owner id, or "".
    const karst_tool_request* request;  ///< For KARST_USED: what the client asked for; else null.
    karst_flag is_reliable;             ///< For KARST_MESSAGE on a server: how it was sent.
} karst_net_event;

/// Receives one event from karst_server_update or karst_client_update.
typedef void (*karst_net_event_fn)(void* user, const karst_net_event* event);

/// Starts to serve a world.
KARST_API karst_status karst_server_create(karst_world* world, karst_transport* transport,
                                           const karst_server_def* def, karst_server** server);
/// Frees a server, or does nothing for null.
KARST_API void karst_server_destroy(karst_server* server);
/// Receives, answers and sends; call it each frame. `visit` may be null, and may call any other
/// function of the server or its world, but for destroying them.
KARST_API karst_status karst_server_update(karst_server* server, double seconds,
                                           karst_net_event_fn visit, void* user);
/// Sets a player's position. Their tool refuses every use until this is called.
KARST_API karst_status karst_server_place(karst_server* server, uint32_t peer, karst_capsule body,
                                          karst_vec3 eye);
/// Sends the game's own message to one client.
KARST_API karst_status karst_server_send(karst_server* server, uint32_t peer, karst_bytes message,
                                         karst_flag is_reliable);
/// Ends a connection. The client's update then fails with KARST_NOT_ALLOWED and the reason.
KARST_API karst_status karst_server_kick(karst_server* server, uint32_t peer, const char* reason);
/// Gives the author id of a peer's player, which their edits have in the world's events.
KARST_API karst_status karst_server_author_of(karst_server* server, uint32_t peer,
                                              uint32_t* author);
/// Gives the peer that has an author id, or 0 if that player is not in the game.
KARST_API karst_status karst_server_peer_of(const karst_server* server, uint32_t author,
                                            uint32_t* peer);
/// Makes a handle to one player's tool, to read and change their rules. Once the player has left,
/// its calls fail with KARST_NOT_FOUND.
KARST_API karst_status karst_server_digger(karst_server* server, uint32_t peer,
                                           karst_digger** digger);
/// Replaces the further places whose ground a player gets, such as where their scope looks.
KARST_API karst_status karst_server_set_interests(karst_server* server, uint32_t peer,
                                                  const karst_sphere* interests, size_t count);
/// Gives the clock that clients follow, in seconds.
KARST_API karst_status karst_server_time(const karst_server* server, double* seconds);
/// A lag-compensated raycast, against the voxels as they were at `time`.
KARST_API karst_status karst_server_ray(const karst_server* server, karst_ray ray, double time,
                                        const karst_filter* filter, karst_hit* hit);

/// Network counters of a server. See karst::ServerStats.
typedef struct karst_server_counters {
    uint32_t size;                                 ///< The sizeof this struct.
    int64_t clients;                               ///< Players who are in the game now.
    int64_t edits_sent, chunks_sent, bytes_sent;   ///< Totals of what went out.
    int64_t requests, refusals, repairs, fetches;  ///< Totals of what clients asked for.
    double backlog_age;  ///< Seconds since the oldest near chunk that is owed was due.
} karst_server_counters;

/// Gives a server's counters.
KARST_API karst_status karst_server_stats(const karst_server* server, karst_server_counters* stats);

/// Starts to join a server. The definition must have no pack, materials, volumes or storage.
KARST_API karst_status karst_client_create(karst_transport* transport, const karst_world_def* def,
                                           karst_bytes credentials, karst_client** client);

/// More settings of a client. See karst::ClientDef.
typedef struct karst_client_options {
    uint32_t size;          ///< The sizeof this struct.
    karst_database* cache;  ///< Keeps downloaded maps and meshes for later joins; may be null.
    karst_optional_int cache_bytes;  ///< The cache's size limit.
    karst_flag drops_ground;  ///< For load tests: it receives all, and its world stays empty.
} karst_client_options;

/// Like karst_client_create, with options.
KARST_API karst_status karst_client_create_with(karst_transport* transport,
                                                const karst_world_def* def, karst_bytes credentials,
                                                const karst_client_options* options,
                                                karst_client** client);
/// Frees a client and its world, or does nothing for null.
KARST_API void karst_client_destroy(karst_client* client);
/// Receives and sends; call it each frame. `visit` may be null. It fails once the connection has
/// ended.
KARST_API karst_status karst_client_update(karst_client* client, double seconds,
                                           karst_net_event_fn visit, void* user);
/// The client's copy of the world, which the client owns. Null until the player is admitted.
KARST_API karst_world* karst_client_world(karst_client* client);
/// Sets the player's position on this client. From then on, their edits are predicted.
KARST_API karst_status karst_client_place(karst_client* client, karst_capsule body, karst_vec3 eye);
/// Asks the server to use the player's tool. A KARST_REPLY with this `id` follows. `id` may be
/// null.
KARST_API karst_status karst_client_use(karst_client* client, const karst_tool_request* request,
                                        uint32_t* id);
/// Asks for a KARST_REPLY that comes once the client has all the ground in its range.
KARST_API karst_status karst_client_catch_up(karst_client* client, uint32_t* id);
/// Sends the game's own message to the server.
KARST_API karst_status karst_client_send(karst_client* client, karst_bytes message,
                                         karst_flag is_reliable);
/// Like karst_client_catch_up, for the ground within `distance` metres.
KARST_API karst_status karst_client_catch_up_within(karst_client* client, double distance,
                                                    uint32_t* id);
/// Joins again over another transport. The world stays, and pending requests get no reply.
KARST_API karst_status karst_client_reconnect(karst_client* client, karst_transport* transport);
/// Turns the prediction of the player's edits on or off. It starts on.
KARST_API karst_status karst_client_set_prediction(karst_client* client, karst_flag is_on);
/// Gives the player's author id, or 0 unless they are in the game.
KARST_API karst_status karst_client_author(const karst_client* client, uint32_t* author);
/// Gives the player's building supply, as the server last reported it.
KARST_API karst_status karst_client_supply(const karst_client* client, double* supply);
/// Gives `take` one field of the player's rules, as the text of a karst_setting.
KARST_API karst_status karst_client_rule(const karst_client* client, const char* path,
                                         karst_text_fn take, void* user);
/// Gives an estimate of karst_server_time now.
KARST_API karst_status karst_client_time(const karst_client* client, double* seconds);

/// Network counters of a client. See karst::ClientStats.
typedef struct karst_client_counters {
    uint32_t size;                                            ///< The sizeof this struct.
    int64_t edits_replayed, chunks_received, bytes_received;  ///< Totals of what came.
    int64_t repairs, smoke_repairs;  ///< Edits and clouds that came out differently here.
    int64_t map_parts_left;          ///< Parts of large heightmaps still to come.
    int64_t predictions;             ///< Predicted edits that the server has not yet answered.
    double round_trip;               ///< The shortest recent ping time, in seconds.
    karst_flag is_fetching;  ///< Whether it waits for ground that a query or a viewer needed.
} karst_client_counters;

/// Gives a client's counters.
KARST_API karst_status karst_client_stats(const karst_client* client, karst_client_counters* stats);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
