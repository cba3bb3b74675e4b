#pragma once

// Karst for C, and for any language that can call C. Each call mirrors one of the C++ headers,
// which give the ranges and the rules.
//
// - Metres, Y up, right-handed. Text is UTF-8 and ends in a zero. A flag is 0 or 1.
// - A struct that begins with `size` may grow: set that to its sizeof, and all else to zero, which
//   stands for the default. The structs in an array all have the size of the first.
// - A call that fails has changed nothing, and karst_last_error says why.
// - Call a world and all that belongs to it from one thread at a time.
// - What a callback is given lasts until it returns. It must not call the world back.

#include <stddef.h>
#include <stdint.h>

#include <karst/export.h>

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
/// The release of the library that is loaded, such as "1.0.0".
KARST_API const char* karst_version(void);

typedef struct karst_world karst_world;          ///< See karst::World.
typedef struct karst_model karst_model;          ///< A triangle mesh for volumes and stamps.
typedef struct karst_digger karst_digger;        ///< One player's tool; see karst::Digger.
typedef struct karst_transport karst_transport;  ///< Joins Karst to the game's own networking.
typedef struct karst_server karst_server;        ///< See karst::Server.
typedef struct karst_client karst_client;        ///< See karst::Client.

// These structs never grow.

/// A position, a direction or a size.
typedef struct karst_vec3 {
    double x, y, z;  ///< Metres, with Y up. For a colour: red, green and blue, 0 to 1.
} karst_vec3;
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
    int32_t erases;          ///< If 1, erase the key and ignore `value`.
} karst_write;

/// Receives bytes, which it must copy to keep them.
typedef void (*karst_bytes_fn)(void* user, karst_bytes bytes);

// ---- Models

/// An indexed triangle mesh. It may be open or self-intersecting.
typedef struct karst_model_def {
    uint32_t size;            ///< The sizeof this struct.
    const float* positions;   ///< Three for each vertex.
    size_t vertex_count;      ///< The length of `positions`, divided by 3.
    const uint32_t* indices;  ///< Three for each triangle.
    size_t index_count;       ///< A multiple of 3, above 0.
    // With any of these three, an object keeps the model's looks.
    const float* uvs;        ///< Two for each vertex.
    const uint8_t* colours;  ///< Four for each vertex.
    /// For each triangle, the game's own number of a render material, below 4,096.
    const uint16_t* finishes;
} karst_model_def;

/// Makes a model from a copy of the arrays.
KARST_API karst_status karst_model_create(const karst_model_def* def, karst_model** model);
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
enum {
    KARST_VOLUME_FIELDS,    ///< The fields of karst::VolumeDef.
    KARST_MATERIAL_FIELDS,  ///< The fields of karst::MaterialDef.
    KARST_DIGGER_FIELDS,    ///< The fields of karst::DiggerDef.
    KARST_SMOKE_FIELDS      ///< The fields of karst::SmokeDef.
};

/// Describes one field of a definition, for building an inspector.
typedef struct karst_field {
    uint32_t size;              ///< The sizeof this struct.
    const char* path;           ///< With 0 for each index into a list.
    const char* help;           ///< One line for a user.
    const char* unit;           ///< Such as "m". It may be empty.
    const char* default_value;  ///< As text.
    const char* choices;        ///< The words of a choice, with commas between them.
    int32_t type, count;        ///< A FieldType and a FieldCount of C++, numbered from 0.
    double least, most;         ///< The range of a number.
    /// As in karst::FieldRange and karst::FieldInfo.
    int32_t excludes_least, allows_infinity, is_required;
    size_t max_items;  ///< The longest that a list may be.
} karst_field;

/// Receives one row from karst_fields.
typedef void (*karst_field_fn)(void* user, const karst_field* field);
/// Receives text, which it must copy to keep it.
typedef void (*karst_text_fn)(void* user, const char* text);

/// All fields of KARST_VOLUME_FIELDS and so on, each record before those in it.
KARST_API karst_status karst_fields(int32_t kind, karst_field_fn visit, void* user);

/// One entry of a palette. See karst::MaterialDef.
typedef struct karst_material_def {
    uint32_t size;                  ///< The sizeof this struct.
    const char* name;               ///< 1 to 255 bytes, unique in the palette.
    int32_t hardness;               ///< The hits that remove it. Negative for bedrock.
    double density, friction;       ///< Kilograms per cubic metre, and a coefficient of friction.
    karst_vec3 colour;              ///< In sRGB.
    const karst_setting* settings;  ///< Any other fields; may be null.
    size_t setting_count;           ///< The length of `settings`.
} karst_material_def;

/// A type of plant to scatter over a volume. See karst::FoliageDef.
typedef struct karst_foliage_def {
    uint32_t size;                ///< The sizeof this struct.
    const char* name;             ///< 1 to 255 bytes, unique in its volume.
    const char* model;            ///< A name that the renderer knows.
    const char* material;         ///< What it grows on. Null: any material.
    double density;               ///< Plants per square metre.
    double max_slope;             ///< Degrees from level.
    double min_scale, max_scale;  ///< Each plant's scale is random between them.
    double distance;              ///< The draw distance, in metres.
    uint64_t seed;                ///< With the names, it decides the places.
    int32_t collides;             ///< Whether it stops movers, sweeps and paths.
    /// Metres at scale 1, of the capsule that does so.
    double collider_radius, collider_height;
} karst_foliage_def;

/// The kinds of volume.
enum {
    KARST_TERRAIN,    ///< Ground from a preset, heights or a generator.
    KARST_BOX,        ///< A solid that fills the volume.
    KARST_ELLIPSOID,  ///< It touches the middle of each side of the volume.
    KARST_CYLINDER,   ///< It stands along the volume's Y axis.
    KARST_MODEL       ///< The inside of karst_volume_def::model.
};
/// The presets of a terrain.
enum {
    KARST_FLAT,       ///< A level plane.
    KARST_HILLS,      ///< Rolling ground.
    KARST_MOUNTAINS,  ///< Stone peaks with snow on top.
    KARST_CANYON,     ///< Stone cliffs over a sandy floor.
    KARST_ISLAND      ///< Land with a sandy shore.
};
/// The styles of meshing.
enum {
    KARST_CONTOURED,  ///< Dual contouring: smooth, with somewhat sharp edges.
    KARST_SMOOTH,     ///< Marching cubes.
    KARST_BLOCKY      ///< A cube for each voxel.
};

/// A box of voxels; see karst::VolumeDef. Sculpting and weight maps can only come from a pack.
typedef struct karst_volume_def {
    uint32_t size;                     ///< The sizeof this struct.
    const char* name;                  ///< 1 to 255 bytes, unique in the world: its key in a save.
    int32_t kind;                      ///< KARST_TERRAIN and so on.
    karst_transform transform;         ///< Places the volume's centre.
    karst_vec3 edges;                  ///< Full edge lengths, in metres.
    double voxel_size;                 ///< Metres, 0.001 to 1,000.
    const char* fill;                  ///< The material of all rock that no layer names.
    int32_t style;                     ///< KARST_CONTOURED and so on.
    const karst_foliage_def* foliage;  ///< The types of plant; may be null.
    size_t foliage_count;              ///< Up to 255.

    // Of a terrain.
    int32_t preset;             ///< KARST_FLAT and so on.
    uint64_t seed;              ///< Equal seeds give equal ground.
    const karst_layer* layers;  ///< From the top down; may be null.
    size_t layer_count;         ///< Up to 16.
    const float* heights;       ///< Metres above its centre, row after row.
    int32_t columns, rows;      ///< The size of `heights`: 2 to 16,385 each.
    const char* generator;      ///< A karst_generator::name, in place of the preset.

    const karst_model* model;  ///< For KARST_MODEL.
    double fit;                ///< Metres along the model's longest side.
    int32_t is_object;         ///< If 1, it is a destructible object; see karst::Object.
    int32_t cells;             ///< An object's voxels along its longest side.
    int32_t has_no_anchor;     ///< If 1, its bottom does not hold it up.
    int32_t breaks_off;  ///< Whether fallen rock makes real fragments, as an object's always does.
    double fragment_lifetime;       ///< Seconds until a fragment vanishes.
    uint32_t collision_layer;       ///< A bit mask of physics layers.
    const char* tag;                ///< Free text for the game.
    const karst_setting* settings;  ///< Any other fields; may be null.
    size_t setting_count;           ///< The length of `settings`.
} karst_volume_def;

/// The game's own procedural ground. See karst::Generator.
typedef struct karst_generator {
    uint32_t size;     ///< The sizeof this struct.
    const char* name;  ///< What karst_volume_def::generator calls it.
    void* user;        ///< Passed to `generate`.
    /// Fills `density`, negative in rock, for every combination of the coordinates, and may fill
    /// `material`. The arrays run along X, then Y, then Z. Karst calls it on any thread.
    void (*generate)(void* user, const double* xs, size_t x_count, const double* ys, size_t y_count,
                     const double* zs, size_t z_count, float* density, uint8_t* material);
} karst_generator;

// ---- What the host brings

/// Karst's receiver for one entry of a scan.
typedef karst_status (*karst_entry_fn)(void* context, karst_bytes key, karst_bytes value);

/// The game's own key-value store, for one world at a time. Several threads may call it at once.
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
} karst_storage;

/// The game's own thread pool. See karst::JobSystem.
typedef struct karst_jobs {
    uint32_t size;         ///< The sizeof this struct.
    void* user;            ///< Passed to `submit`.
    int32_t worker_count;  ///< How many jobs are worth running at once; 1 or more.
    /// Calls `run(job)` once, on any thread.
    void (*submit)(void* user, void (*run)(void* job), void* job);
} karst_jobs;

/// One mesh to draw or to collide with. See karst::Piece.
typedef struct karst_piece {
    uint32_t size;              ///< The sizeof this struct.
    karst_piece_id id;          ///< Stays the same when an edit changes the mesh.
    karst_transform transform;  ///< From the mesh's positions to the world.
    size_t vertex_count, index_count, section_count;  ///< The sizes of the arrays below.
    const float *positions, *normals;                 ///< Three floats for each vertex.
    const uint32_t* indices;                          ///< Three for each triangle.
    const karst_section* sections;                    ///< The triangles, in runs by material.
    // Each of these may be null.
    const float* uvs;                   ///< Two for each vertex of an object.
    const uint8_t* colours;             ///< sRGB and opacity, for each vertex of an object.
    const uint8_t* weights;             ///< Four for each vertex; they sum to 255.
    const uint8_t* triangle_materials;  ///< An id for each triangle of a collision mesh.
    uint8_t layers[4];                  ///< The materials that the weights are of.
    uint32_t collision_layer;           ///< The bit mask of its volume.
} karst_piece;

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
                  int32_t rows, const uint8_t* texels);
} karst_piece_sink;

/// The modes of a rigid body.
enum {
    KARST_MOVING,   ///< The physics engine simulates the body.
    KARST_RESTING,  ///< The physics engine has put it to sleep.
    KARST_HELD      ///< Kinematic: Karst places it.
};

/// The pose and velocity of a rigid body. See karst::BodyState.
typedef struct karst_body_state {
    uint32_t size, id;          ///< The sizeof this struct, and the body's volume.
    karst_transform transform;  ///< The pose of the volume's centre, not of the centre of mass.
    karst_vec3 velocity, spin;  ///< Metres a second, and radians a second about the world's axes.
    int32_t mode;               ///< KARST_MOVING and so on.
} karst_body_state;

/// The shape and mass of a rigid body, in its volume's own space. See karst::Body.
typedef struct karst_body {
    uint32_t size;               ///< The sizeof this struct.
    size_t hull_count;           ///< The number of convex hulls, up to 16.
    const uint32_t* hull_sizes;  ///< The number of points of each hull.
    const karst_vec3* points;    ///< Of one hull after another.
    double mass, friction;       ///< Kilograms, and a coefficient of friction.
    /// The centre of mass, and the inertia tensor about it in kg m²: xx, yy, zz, and yz, zx, xy.
    karst_vec3 centre, moments, products;
    uint32_t collision_layer;  ///< The bit mask of its volume.
    int32_t is_cosmetic;       ///< If 1, it collides only with static ground.
} karst_body;

/// Karst's receiver for the state of one body.
typedef void (*karst_state_fn)(void* context, const karst_body_state* state);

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
} karst_physics;

// ---- Worlds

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
    int32_t migrates;  ///< Whether to migrate a save of different ground, and not refuse it.
    /// Each turns off work that a server has no use for.
    int32_t has_no_visuals, has_no_collision, has_no_debris;

    // Of pieces.
    /// The conventions of the meshes; see karst::MeshOutput.
    int32_t has_weights, is_z_up, is_left_handed, is_clockwise;
    double units_per_metre;  ///< 100 gives meshes in centimetres.
} karst_world_def;

/// Makes a world, and opens the save in its storage if there is one.
KARST_API karst_status karst_world_create(const karst_world_def* def, karst_world** world);
/// Saves and frees a world. Destroy its diggers and its server first.
KARST_API void karst_world_destroy(karst_world* world);
/// Advances the clock, meshes, steps the physics and publishes events. Call it each frame.
KARST_API karst_status karst_world_update(karst_world* world, double seconds);
/// A hash of the voxels, equal on every machine that has the same ground.
KARST_API karst_status karst_world_hash(const karst_world* world, uint64_t* hash);
/// Writes all changes, and returns once they would survive a power cut.
KARST_API karst_status karst_world_save(karst_world* world);
/// Gives `take` the world as a pack, for karst_world_def::pack.
KARST_API karst_status karst_world_bake(const karst_world* world, karst_bytes_fn take, void* user);
/// Stores the game's own bytes in the next save. Null data erases the key.
KARST_API karst_status karst_world_set_data(karst_world* world, const char* key, karst_bytes value);
/// Gives `take` the bytes stored under a key. KARST_NOT_FOUND if there are none.
KARST_API karst_status karst_world_data(const karst_world* world, const char* key,
                                        karst_bytes_fn take, void* user);

/// The present state of one volume.
typedef struct karst_volume_info {
    uint32_t size, id;             ///< The sizeof this struct, and the volume's id.
    const char *name, *tag;        ///< As in its definition.
    karst_transform transform;     ///< Where its centre is now.
    karst_bounds bounds;           ///< Encloses the whole volume.
    double voxel_size;             ///< In metres.
    size_t material_count;         ///< The length of `materials`.
    const char* const* materials;  ///< Their names. The first has id 1.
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

// ---- Edits

/// The kinds of shape, with the fields that each reads. A stamp is the inside of a model.
enum {
    KARST_SHAPE_SPHERE,     ///< Uses `centre` and `radius`.
    KARST_SHAPE_ELLIPSOID,  ///< Uses `centre`, `edges` and `rotation`.
    KARST_SHAPE_BOX,        ///< Uses `centre`, `edges` and `rotation`.
    KARST_SHAPE_CYLINDER,   ///< Uses `centre`, `end` and `radius`.
    KARST_SHAPE_CAPSULE,    ///< Uses `centre`, `end` and `radius`.
    KARST_SHAPE_STAMP       ///< Uses `model`, `centre`, `edges` and `rotation`.
};

/// The region that an edit works in.
typedef struct karst_shape {
    uint32_t size;            ///< The sizeof this struct.
    int32_t kind;             ///< KARST_SHAPE_SPHERE and so on.
    karst_vec3 centre;        ///< For a cylinder or a capsule, its first end.
    double radius;            ///< Metres, above 0.
    karst_vec3 end;           ///< The second end of a cylinder or a capsule.
    karst_vec3 edges;         ///< Full edge lengths of a box or an ellipsoid; the scale of a stamp.
    karst_rotation rotation;  ///< About `centre`.
    const karst_model* model;  ///< The mesh of a stamp.
} karst_shape;

/// Edits, and tools.
enum {
    KARST_DIG,           ///< Hits the rock in the shapes.
    KARST_BUILD,         ///< Fills the air in the shapes.
    KARST_PAINT,         ///< Changes the material in the shapes.
    KARST_SCULPT,        ///< Makes a brush stroke.
    KARST_UNDO,          ///< Takes back the latest edit.
    KARST_REDO,          ///< Makes the latest undone edit again.
    KARST_ENTER,         ///< Only a tool: moves the player into their interior.
    KARST_LEAVE,         ///< Only a tool: moves them back out.
    KARST_EXPLODE = 100  ///< Only an edit: digs a sphere, and throws loose fragments.
};
/// The brushes, as in Brush. KARST_EVEN_OUT is its `smooth`.
enum {
    KARST_RAISE,     ///< Lifts ground that faces up.
    KARST_LOWER,     ///< Sinks ground that faces up.
    KARST_EVEN_OUT,  ///< Smooths bumps and hollows.
    KARST_FLATTEN,   ///< Moves the surface toward a plane.
    KARST_NOISE,     ///< Roughens the surface.
    KARST_RAMP,      ///< Moves the surface toward the slope from `centre` to `end`.
    KARST_AMOUNT     ///< Adds rock in a sphere, or with a negative strength removes it.
};

/// One change to the ground, for karst_world_edit.
typedef struct karst_edit {
    uint32_t size;  ///< The sizeof this struct.
    int32_t kind;   ///< From KARST_DIG to KARST_REDO, or KARST_EXPLODE.
    /// A brush and an explosion use only the first shape's centre, radius and end.
    const karst_shape* shapes;
    size_t shape_count;             ///< 1 to 256; an undo or a redo needs none.
    const char* material;           ///< A name in the palette, to build, paint or sculpt with.
    int32_t power;                  ///< A dig or an explosion counts as this many hits.
    int32_t brush;                  ///< KARST_RAISE and so on.
    double strength, held_seconds;  ///< As karst::Sculpt::strength and karst::Sculpt::held.
    double hardness;                ///< Of the brush's rim, 0 to 1: 1 minus its falloff.
    /// The only volume to edit, and the digger whose rules apply. Each may be 0.
    uint32_t volume, author;
} karst_edit;

/// What an edit did. The events have the amounts by material.
typedef struct karst_edit_result {
    uint32_t size;    ///< The sizeof this struct.
    int32_t changed;  ///< 0 if every voxel is as it was.
    /// Voxels removed, added, cut loose, and removed from fragments.
    int64_t dug, built, fell, carved;
} karst_edit_result;

/// Makes an edit, an undo or a redo. `result` may be null.
KARST_API karst_status karst_world_edit(karst_world* world, const karst_edit* edit,
                                        karst_edit_result* result);

/// Adds a box in which players cannot change the ground, or replaces the one of that name.
KARST_API karst_status karst_world_protect(karst_world* world, const char* name,
                                           karst_transform place, karst_vec3 edges);
/// Removes a protected region. KARST_NOT_FOUND if none has the name.
KARST_API karst_status karst_world_unprotect(karst_world* world, const char* name);

/// One player's tool and permissions. See karst::DiggerDef.
typedef struct karst_digger_def {
    uint32_t size;      ///< The sizeof this struct.
    double reach;       ///< Metres from the eye.
    double tool_width;  ///< The diameter of the tool's sphere, in metres.
    double interval;    ///< The cooldown between digs or builds, in seconds.
    /// A use that these forbid fails with KARST_NOT_ALLOWED.
    int32_t may_build, may_paint, may_sculpt, may_undo, may_not_carve;
    int32_t digs_to_build;  ///< If 1, building spends a supply that digging earns.
    void* user;             ///< Passed to `allows`.
    /// The game's own permission check, or null. It returns 1 to allow a change within `bounds`.
    int32_t (*allows)(void* user, uint32_t author, uint32_t volume, karst_bounds bounds,
                      int32_t builds);
    const karst_setting* settings;  ///< Any other fields; may be null.
    size_t setting_count;           ///< The length of `settings`.
} karst_digger_def;

/// One use of a player's tool.
typedef struct karst_tool_request {
    uint32_t size;         ///< The sizeof this struct.
    int32_t tool;          ///< From KARST_DIG to KARST_LEAVE.
    karst_vec3 aim;        ///< The direction from the eye.
    const char* material;  ///< To build or paint with; see karst::ToolRequest::material.
    int32_t brush;         ///< KARST_RAISE and so on, to sculpt with.
} karst_tool_request;

/// Makes a player's tool. The player's state is saved under `owner`, which may be null.
KARST_API karst_status karst_digger_create(karst_world* world, const karst_digger_def* def,
                                           const char* owner, karst_digger** digger);
/// Takes the player out of the world, or does nothing for null.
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

// ---- Queries

/// The answer to a query.
typedef struct karst_hit {
    uint32_t size;              ///< The sizeof this struct.
    int32_t is_hit;             ///< 0 if the query found no rock.
    karst_vec3 point, normal;   ///< On the surface, and the direction out of the rock.
    double distance;            ///< Metres that the ray or the body has travelled.
    uint32_t volume, material;  ///< The ids of what was hit.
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

// ---- Characters

/// The size of a character, and how it moves. See karst::MoverDef.
typedef struct karst_mover_def {
    uint32_t size;                       ///< The sizeof this struct.
    double radius, height, step_height;  ///< Metres.
    double max_slope;                    ///< Degrees.
    /// Metres a second.
    double max_speed, jump_speed, max_fall_speed;
    double gravity;  ///< Metres a second squared.
} karst_mover_def;

/// A kinematic character controller, which the caller keeps. To teleport it, set `feet` and zero
/// the fields after it. See karst::MoverState.
typedef struct karst_mover {
    uint32_t size;        ///< The sizeof this struct.
    karst_vec3 feet;      ///< The lowest point of its capsule.
    double fall_speed;    ///< Metres a second; negative while it rises.
    int32_t on_ground;    ///< Whether it stands on something.
    uint32_t platform;    ///< The volume that it rides, or 0.
    karst_vec3 foothold;  ///< `feet` in the platform's space.
} karst_mover;

/// Moves a character for up to 60 seconds at a level velocity. `def` may be null, for a person.
KARST_API karst_status karst_mover_step(const karst_world* world, const karst_mover_def* def,
                                        karst_mover* mover, karst_vec3 velocity, int32_t jumps,
                                        double seconds);
/// Stands a character on the ground under a point, out of any rock there. KARST_NOT_FOUND if there
/// is no ground.
KARST_API karst_status karst_mover_place(const karst_world* world, const karst_mover_def* def,
                                         karst_mover* mover, karst_vec3 point);

// ---- Meshes, foliage, fragments and events

/// A point around which the ground is meshed. See karst::ViewerDef.
typedef struct karst_viewer_def {
    uint32_t size;        ///< The sizeof this struct.
    karst_vec3 position;  ///< Usually the camera's or a character's.
    /// Metres of draw distance, and of full detail and collision.
    double view_distance, detail_distance;
    int32_t has_no_visuals, has_collision;  ///< By default it gets only meshes to draw.
} karst_viewer_def;

/// Starts meshing around a point, and gives the viewer's id.
KARST_API karst_status karst_viewer_add(karst_world* world, const karst_viewer_def* def,
                                        uint32_t* viewer);
/// Call it each frame with the camera's or the character's position.
KARST_API karst_status karst_viewer_move(karst_world* world, uint32_t viewer, karst_vec3 position);
/// Its meshes are removed, unless another viewer needs them.
KARST_API karst_status karst_viewer_remove(karst_world* world, uint32_t viewer);
/// Tells whether all collision meshes within a sphere have been made.
KARST_API karst_status karst_world_is_ready(const karst_world* world, karst_vec3 centre,
                                            double radius, int32_t* is_ready);
/// Blocks until all that the viewers need is meshed, as for a loading screen.
KARST_API karst_status karst_world_finish_meshing(karst_world* world);
/// Gives `sink` all changes to the visual meshes since the last call. Draw no frame during the
/// call.
KARST_API karst_status karst_world_take_meshes(karst_world* world, const karst_piece_sink* sink);
/// The same for the collision meshes.
KARST_API karst_status karst_world_take_collision(karst_world* world, const karst_piece_sink* sink);

/// The plants of one type in one cube of a volume. They replace any with the same id.
typedef struct karst_plot {
    uint32_t size;                       ///< The sizeof this struct.
    karst_plant_id id;                   ///< Identifies the plot; its `number` is 0.
    const char* model;                   ///< The type's karst_foliage_def::model.
    const karst_plant* plants;           ///< The instances to draw.
    size_t plant_count;                  ///< 0 if the plot has gone.
    int32_t has_visuals, has_collision;  ///< Whether to draw them, and to give them colliders.
} karst_plot;

/// Receives one plot from karst_world_take_foliage.
typedef void (*karst_plot_fn)(void* user, const karst_plot* plot);

/// Visits the plots that have changed since the last call.
KARST_API karst_status karst_world_take_foliage(karst_world* world, karst_plot_fn visit,
                                                void* user);
/// Puts a plant on the nearest ground within 1½ voxels of `position`.
KARST_API karst_status karst_plant_add(karst_world* world, const char* type, karst_vec3 position,
                                       karst_plant* plant);
/// Removes a scattered or a planted plant. The change is saved and replicated.
KARST_API karst_status karst_plant_remove(karst_world* world, karst_plant_id id);

/// Rock that has broken off. See karst::Fragment.
typedef struct karst_fragment {
    uint32_t size, id;                ///< The sizeof this struct, and the fragment's own volume.
    karst_vec3 centre, velocity;      ///< Its centre of mass, and metres a second.
    double mass;                      ///< Kilograms.
    karst_amounts amounts;            ///< Its rock, by material.
    int32_t is_cosmetic, is_resting;  ///< Whether it is local debris, and whether it is asleep.
} karst_fragment;

/// Receives one fragment from karst_world_fragments.
typedef void (*karst_fragment_fn)(void* user, const karst_fragment* fragment);

/// Visits all fragments as they are now, in order of id.
KARST_API karst_status karst_world_fragments(const karst_world* world, karst_fragment_fn visit,
                                             void* user);

/// Skip a kind that you do not know.
enum {
    KARST_EVENT_EDITED,  ///< volume, author, bounds, dug, built, fell; of a fragment: carved
    KARST_EVENT_CUE,  ///< volume, author, place, normal; id: the material; detail: 0 dig, 1 build,
                      ///< 2 blast
    KARST_EVENT_FRAGMENT,  ///< id; volume: its parent; author, place, fell; value: its mass
    KARST_EVENT_SUPPLY,    ///< author, value
    KARST_EVENT_READY,     ///< id: the viewer
    KARST_EVENT_VOLUME,    ///< volume; detail: 0 added, 1 moved, 2 removed
    KARST_EVENT_SAVE,      ///< text; detail: 0 saved, or else what went wrong, as in SaveEvent
    KARST_EVENT_TELEPORT,  ///< volume, author; place: the lower end of the body; detail: 1 if it
                           ///< enters
    KARST_EVENT_RESHAPED,  ///< bounds
    KARST_EVENT_SMOKE,     ///< id: the cloud; detail: its phase
    KARST_EVENT_STRESS     ///< volume, author, place; id: the material; value: the share of its
                           ///< strength; detail: 0 a warning, 1 a break
};

/// One entry of karst::Events. Each KARST_EVENT_ kind lists the fields that it sets.
typedef struct karst_event {
    uint32_t size;                   ///< The sizeof this struct.
    int32_t kind, detail;            ///< KARST_EVENT_EDITED and so on, and that kind's own code.
    uint32_t id, volume, author;     ///< Ids; 0 is none, or as an author the game itself.
    karst_bounds bounds;             ///< Encloses what changed.
    karst_vec3 place, normal;        ///< Where it happened, and the direction out of the ground.
    double value;                    ///< Kilograms, the player's new supply, or a share.
    karst_amounts dug, built, fell;  ///< Rock removed, added and cut loose.
    const char* text;                ///< A message for the log.
    karst_amounts carved;            ///< Rock removed from a fragment.
} karst_event;

/// Receives one event from karst_world_events.
typedef void (*karst_event_fn)(void* user, const karst_event* event);

/// Visits what happened between the last two updates.
KARST_API karst_status karst_world_events(const karst_world* world, karst_event_fn visit,
                                          void* user);

// ---- Load-bearing structure

/// The load on one cell of rock. See karst::Load.
typedef struct karst_load {
    uint32_t size;            ///< The sizeof this struct.
    uint32_t volume;          ///< Whose rock it is; 0 if there is none.
    karst_vec3 place, edges;  ///< The box around the cell, along the volume's axes.
    double share;             ///< The stress as a share of the strength: above 1 the rock breaks.
    int32_t is_compression;   ///< Whether that is the compressive strength, and not the tensile.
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
KARST_API karst_status karst_structure_is_solving(const karst_world* world, int32_t* is_solving);

// ---- Smoke

/// The phases of a cloud.
enum {
    KARST_IDLE,         ///< The cloud has not started.
    KARST_EXPANDING,    ///< It is growing.
    KARST_SUSTAINED,    ///< It keeps its full size.
    KARST_DISSIPATING,  ///< It is clearing.
    KARST_FINISHED      ///< No smoke is left.
};

/// One cloud of smoke. See karst::SmokeDef.
typedef struct karst_cloud_def {
    uint32_t size;                  ///< The sizeof this struct.
    karst_vec3 position;            ///< Where the smoke starts.
    karst_vec3 extent;              ///< The full edges of its grid, in metres.
    karst_vec3 radii;               ///< Its relative spread along each axis.
    karst_vec3 colour;              ///< In sRGB.
    double voxel_size;              ///< Metres, 0.02 to 16.
    double opacity;                 ///< Light falls to 1/e in 1/opacity metres of it.
    int32_t max_voxels, is_smooth;  ///< How many voxels it fills, and whether it has no lumps.
    /// Seconds that it grows, stays and clears. `sustain` may be infinite.
    double expansion, sustain, dissipation;
    const karst_setting* settings;  ///< Any other fields; may be null.
    size_t setting_count;           ///< The length of `settings`.
} karst_cloud_def;

/// A cloud as a 3D texture. See karst::SmokeGrid.
typedef struct karst_cloud {
    uint32_t size;        ///< The sizeof this struct.
    uint32_t id;          ///< From karst_smoke_add.
    uint32_t checksum;    ///< Of its voxels; equal on every machine.
    int32_t phase;        ///< KARST_IDLE and so on.
    karst_vec3 colour;    ///< In sRGB.
    double opacity;       ///< Light falls to 1/e in 1/opacity metres of it.
    karst_bounds bounds;  ///< The box that the grid fills in the world.
    /// The grid's size, and the box of voxels that changed since the last call, excluding
    /// `changed_to`.
    int32_t voxels[3], changed_from[3], changed_to[3];
    const uint8_t* density;  ///< Along X, then Y, then Z; 255 is full.
} karst_cloud;

/// Receives one cloud from karst_smoke_take.
typedef void (*karst_cloud_fn)(void* user, const karst_cloud* cloud);
/// Receives one open hole, which the renderer must subtract from the clouds.
typedef void (*karst_hole_fn)(void* user, karst_capsule hole);
/// Returns 1 if the game's own geometry lies on the segment.
typedef int32_t (*karst_obstacle_fn)(void* user, karst_vec3 from, karst_vec3 to);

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
                                         double* thickness, int32_t* is_blocked);
/// Visits all clouds and open holes, for a renderer. Either function may be null.
KARST_API karst_status karst_smoke_take(karst_world* world, karst_cloud_fn cloud,
                                        karst_hole_fn hole, void* user);

// ---- Multiplayer

/// The channels of a connection.
enum {
    KARST_LIVE,       ///< Reliable and in order: edits, requests and replies.
    KARST_BULK,       ///< Reliable and in order: volumes, assets and streamed chunks.
    KARST_UNRELIABLE  ///< A message may be lost, or come twice or out of order.
};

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
} karst_transport_def;

/// Makes a transport for one server or one client. `send` and `close` are required.
KARST_API karst_status karst_transport_create(const karst_transport_def* def,
                                              karst_transport** transport);
/// Frees a transport, or does nothing for null. Destroy its server or client first.
KARST_API void karst_transport_destroy(karst_transport* transport);

// The next three may be called from another transport's callbacks.

/// Reports a new connection, and the peer's authenticated identity.
KARST_API karst_status karst_transport_connected(karst_transport* transport, uint32_t peer,
                                                 const char* identity);
/// Reports a message that has arrived. Karst copies it.
KARST_API karst_status karst_transport_received(karst_transport* transport, uint32_t peer,
                                                int32_t channel, karst_bytes message);
/// Reports that a connection has ended, or could not be made.
KARST_API karst_status karst_transport_disconnected(karst_transport* transport, uint32_t peer,
                                                    const char* reason);

/// The settings of a server. See karst::ServerDef.
typedef struct karst_server_def {
    uint32_t size;                   ///< The sizeof this struct.
    const karst_digger_def* digger;  ///< The rules that each player starts with; may be null.
    int32_t max_players;             ///< Further clients are told that the server is full.
    double volume_distance;          ///< A client gets the volumes within this many metres.
    double detail_distance;          ///< It gets full detail within this many metres.
    double bytes_per_second;         ///< The bandwidth limit for each client.
    void* user;                      ///< Passed to `admits`.
    /// Returns 1 if a client may join. Null: anyone may.
    int32_t (*admits)(void* user, const char* identity, karst_bytes credentials);
} karst_server_def;

/// The kinds of karst_net_event. A client gets KARST_MESSAGE and KARST_REPLY.
enum {
    KARST_JOINED,       ///< On a server: a client was admitted.
    KARST_MESSAGE,      ///< One of the game's own messages arrived.
    KARST_USED,         ///< On a server: a client asked to use its tool.
    KARST_LEFT,         ///< On a server: an admitted client's connection ended.
    KARST_TURNED_AWAY,  ///< On a server: a client was refused.
    KARST_REPLY         ///< On a client: the server answered a request.
};

/// Something that a server's or a client's update received.
typedef struct karst_net_event {
    uint32_t size;                    ///< The sizeof this struct.
    int32_t kind;                     ///< KARST_JOINED and so on.
    uint32_t id;                      ///< The peer; for a reply, the request.
    karst_bytes message;              ///< For KARST_MESSAGE: the game's bytes.
    karst_status status;              ///< Of a use or a reply.
    const char* text;                 ///< An owner id, or a reason.
    const karst_edit_result* result;  ///< For a use or a reply: what the tool did.
} karst_net_event;

/// Receives one event from karst_server_update or karst_client_update.
typedef void (*karst_net_event_fn)(void* user, const karst_net_event* event);

/// Starts to serve a world. The world and the transport must outlive the server.
KARST_API karst_status karst_server_create(karst_world* world, karst_transport* transport,
                                           const karst_server_def* def, karst_server** server);
/// Frees a server, or does nothing for null.
KARST_API void karst_server_destroy(karst_server* server);
/// Receives, answers and sends; call it each frame. `visit` may be null, and may call any other
/// function of the server.
KARST_API karst_status karst_server_update(karst_server* server, double seconds,
                                           karst_net_event_fn visit, void* user);
/// Sets a player's position. Their tool refuses every use until this is called.
KARST_API karst_status karst_server_place(karst_server* server, uint32_t peer, karst_capsule body,
                                          karst_vec3 eye);
/// Sends the game's own message to one client.
KARST_API karst_status karst_server_send(karst_server* server, uint32_t peer, karst_bytes message,
                                         int32_t is_reliable);
/// Ends a connection. The client's update then fails with KARST_NOT_ALLOWED and the reason.
KARST_API karst_status karst_server_kick(karst_server* server, uint32_t peer, const char* reason);

/// Starts to join a server. The definition must have no pack, materials, volumes or storage.
KARST_API karst_status karst_client_create(karst_transport* transport, const karst_world_def* def,
                                           karst_bytes credentials, karst_client** client);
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
                                         int32_t is_reliable);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
