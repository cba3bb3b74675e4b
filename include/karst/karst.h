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

/// What a call returns. The codes after KARST_OK are those of ErrorCode.
typedef enum karst_status {
    KARST_OK,                ///< The call succeeded.
    KARST_INVALID_ARGUMENT,  ///< The message names the field, its value and what would work.
    KARST_NOT_FOUND,         ///< No such name, id or key.
    KARST_TOO_LARGE,         ///< Past a limit, which the message names.
    KARST_CORRUPT_DATA,      ///< A save, a pack or a message is damaged.
    KARST_INCOMPATIBLE,      ///< A save or a peer has another version or layout.
    KARST_IO,                ///< The storage or the network failed.
    KARST_NOT_AUTHORITY,     ///< Only the server changes a client's world.
    KARST_OUT_OF_REACH,      ///< The aim meets no rock within reach.
    KARST_NOT_ALLOWED,       ///< A player's rules forbid it.
    KARST_TOO_SOON,          ///< The player's interval or rate limit has not passed.
    KARST_BLOCKED,           ///< A character or a later change is in the way.
    KARST_NO_SUPPLY,         ///< The player has too little supply to build.
    KARST_IN_USE,            ///< Another world has the save or the volume.
    KARST_LEASE_LOST,        ///< Another world has taken over the volume.
    KARST_CONFLICT,          ///< Another world has changed what a write rests on.
    KARST_NOT_LOADED         ///< The answer needs ground that is not in memory yet.
} karst_status;

/// Of this thread's last call that failed; valid until the next that does.
KARST_API const char* karst_last_error(void);
/// Such as "1.0.0".
KARST_API const char* karst_version(void);

/// A World: the volumes, and all that happens to them.
typedef struct karst_world karst_world;
/// A triangle mesh, for a volume or a stamp.
typedef struct karst_model karst_model;
/// A Digger: one player's tool and rules.
typedef struct karst_digger karst_digger;
/// The host's network, as a server or a client uses it.
typedef struct karst_transport karst_transport;
/// A Server, which replicates a world to clients.
typedef struct karst_server karst_server;
/// A Client, which keeps a copy of a server's world.
typedef struct karst_client karst_client;

// These never grow.
/// A position, a direction, a size or a colour.
typedef struct karst_vec3 {
    double x, y, z;  ///< Its parts. Of a colour: red, green and blue.
} karst_vec3;
/// A unit quaternion. All zeros is no turn.
typedef struct karst_rotation {
    double x, y, z, w;  ///< The axis times the sine of half the angle, and the cosine.
} karst_rotation;
/// Where a thing's own origin and axes lie in the world.
typedef struct karst_transform {
    karst_vec3 position;      ///< Of its origin.
    karst_rotation rotation;  ///< From its own axes to the world's.
} karst_transform;
/// A box along the world's axes.
typedef struct karst_bounds {
    karst_vec3 min, max;  ///< Its lowest and its highest corner.
} karst_bounds;
/// A character's body, or any other rounded rod.
typedef struct karst_capsule {
    karst_vec3 from, to;  ///< The centres of its two ends.
    double radius;        ///< Metres.
} karst_capsule;
/// Bytes that someone else owns.
typedef struct karst_bytes {
    const void* data;  ///< The first. It may be null if there are none.
    size_t size;       ///< How many.
} karst_bytes;
/// Names a piece.
typedef struct karst_piece_id {
    uint32_t volume;         ///< The id of its volume.
    int32_t level, x, y, z;  ///< Its LOD, and its place in the grid of that.
} karst_piece_id;
/// A run of a piece's indices with one material and one finish.
typedef struct karst_section {
    uint32_t material, finish, first_index, index_count;  ///< As in Section.
} karst_section;
/// An amount of one material.
typedef struct karst_amount {
    const char* material;  ///< Its name.
    int64_t voxels;        ///< How many.
    double cubic_metres;   ///< The same, as a volume.
} karst_amount;
/// Amounts of several materials.
typedef struct karst_amounts {
    const karst_amount* items;  ///< The first of `count`.
    size_t count;               ///< It may be 0.
} karst_amounts;
/// One stratum under a terrain's surface.
typedef struct karst_layer {
    const char* material;  ///< A name in the palette.
    double thickness;      ///< Metres, measured straight down.
} karst_layer;
/// Names a plant on every machine and in every run.
typedef struct karst_plant_id {
    uint32_t volume, type;  ///< Their ids. A volume's first type of foliage is 1.
    int32_t x, y, z;        ///< The chunk that it comes from.
    uint64_t number;        ///< Tells it from the others of that chunk.
} karst_plant_id;
/// One instance of a type of foliage.
typedef struct karst_plant {
    karst_plant_id id;          ///< For karst_plant_remove.
    karst_transform transform;  ///< Of its model's origin.
    double scale;               ///< The same along each axis.
} karst_plant;
/// One change in a commit to a storage.
typedef struct karst_write {
    karst_bytes key, value;  ///< Any bytes.
    int32_t erases;          ///< Whether the key is to go, in place of taking the value.
} karst_write;

/// Gets bytes, which it must copy to keep.
typedef void (*karst_bytes_fn)(void* user, karst_bytes bytes);

// ---- Models

/// The arrays of a triangle mesh.
typedef struct karst_model_def {
    uint32_t size;            ///< Its sizeof.
    const float* positions;   ///< Three for each vertex.
    size_t vertex_count;      ///< Of `positions`, `uvs` and `colours`.
    const uint32_t* indices;  ///< Three for each triangle.
    size_t index_count;       ///< 3 or more.
    // With any of these three, an object keeps the model's looks.
    const float* uvs;          ///< Two for each vertex.
    const uint8_t* colours;    ///< Four for each vertex.
    const uint16_t* finishes;  ///< For each triangle, a number of the host's below 4,096.
} karst_model_def;

/// It copies the arrays. A world keeps what it needs of a model that is destroyed.
KARST_API karst_status karst_model_create(const karst_model_def* def, karst_model** model);
/// Accepts null.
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
    KARST_VOLUME_FIELDS,    ///< Those of VolumeDef.
    KARST_MATERIAL_FIELDS,  ///< Those of MaterialDef.
    KARST_DIGGER_FIELDS,    ///< Those of DiggerDef.
    KARST_SMOKE_FIELDS      ///< Those of SmokeDef.
};

/// A row of the field table: FieldInfo in C++.
typedef struct karst_field {
    uint32_t size;              ///< Its sizeof.
    const char* path;           ///< With 0 for each index into a list.
    const char* help;           ///< One line for a user.
    const char* unit;           ///< Such as "m". It may be empty.
    const char* default_value;  ///< As text.
    const char* choices;        ///< The words of a choice, with commas between them.
    int32_t type, count;        ///< A FieldType and a FieldCount of C++, numbered from 0.
    double least, most;         ///< The limits of a number, or of each part of a vector.
    int32_t excludes_least, allows_infinity, is_required;  ///< Flags, as in C++.
    size_t max_items;  ///< Of a list. SIZE_MAX if it has no limit.
} karst_field;

/// Gets one row of the field table.
typedef void (*karst_field_fn)(void* user, const karst_field* field);
/// Gets the text of a field.
typedef void (*karst_text_fn)(void* user, const char* text);

/// All fields of KARST_VOLUME_FIELDS and so on, each record before those in it.
KARST_API karst_status karst_fields(int32_t kind, karst_field_fn visit, void* user);

/// The common fields of a MaterialDef.
typedef struct karst_material_def {
    uint32_t size;             ///< Its sizeof.
    const char* name;          ///< Unique in the palette.
    int32_t hardness;          ///< Negative for bedrock.
    double density, friction;  ///< Kilograms a cubic metre; the friction for the game's physics.
    karst_vec3 colour;         ///< In sRGB, 0 to 1.
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_material_def;

/// The common fields of a FoliageDef.
typedef struct karst_foliage_def {
    uint32_t size;  ///< Its sizeof.
    /// The type's; its model's; the one that it grows on, or null.
    const char *name, *model, *material;
    double density, max_slope, min_scale, max_scale, distance;  ///< As in FoliageDef.
    uint64_t seed;                                              ///< Equal seeds give equal places.
    int32_t collides;  ///< Whether viewers with collision get it.
} karst_foliage_def;

/// The kinds of volume.
enum {
    KARST_TERRAIN,    ///< From a preset, heights or a generator.
    KARST_BOX,        ///< A block that fills the volume.
    KARST_ELLIPSOID,  ///< A block that touches its sides.
    KARST_CYLINDER,   ///< A block that stands upright.
    KARST_MODEL       ///< The inside of `model`.
};
/// The presets of a terrain.
enum {
    KARST_FLAT,       ///< Level, at the height of the centre.
    KARST_HILLS,      ///< Rolling ground.
    KARST_MOUNTAINS,  ///< Peaks and ridges.
    KARST_CANYON,     ///< A plateau with a gorge.
    KARST_ISLAND      ///< Land that falls away toward the edges.
};
/// The styles of meshing.
enum {
    KARST_CONTOURED,  ///< Dual contouring, which can keep sharp edges.
    KARST_SMOOTH,     ///< Marching cubes.
    KARST_BLOCKY      ///< A cube for each voxel.
};

/// Sculpting and weight maps come only by way of a pack.
typedef struct karst_volume_def {
    uint32_t size;                     ///< Its sizeof.
    const char* name;                  ///< Unique in the world.
    int32_t kind;                      ///< KARST_TERRAIN and so on.
    karst_transform transform;         ///< Of its centre.
    karst_vec3 edges;                  ///< Its size in metres.
    double voxel_size;                 ///< Metres.
    const char* fill;                  ///< The material under any layers.
    int32_t style;                     ///< KARST_CONTOURED and so on.
    const karst_foliage_def* foliage;  ///< Its types of plant.
    size_t foliage_count;              ///< 255 at most.

    // Of a terrain.
    int32_t preset;             ///< KARST_FLAT and so on.
    uint64_t seed;              ///< Equal seeds give equal ground.
    const karst_layer* layers;  ///< From the top down.
    size_t layer_count;         ///< 16 at most.
    const float* heights;       ///< Metres above its centre, row after row.
    int32_t columns, rows;      ///< Of `heights`, 2 to 16,385 each.
    const char* generator;      ///< The name of a karst_generator, in place of the preset.

    const karst_model* model;  ///< For KARST_MODEL.
    double fit;                ///< Metres along the model's longest side.
    /// Makes it an Object; Object::cells; nothing holds it up.
    int32_t is_object, cells, has_no_anchor;
    int32_t breaks_off;             ///< An object always does.
    double fragment_lifetime;       ///< Seconds.
    uint32_t collision_layer;       ///< A bit for each layer.
    const char* tag;                ///< The game's own.
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_volume_def;

/// The arrays run along X, then Y, then Z. It is called on any thread.
typedef struct karst_generator {
    uint32_t size;     ///< Its sizeof.
    const char* name;  ///< By which volumes ask for it.
    void* user;        ///< The first argument of its functions.
    /// Fills `density`, negative in rock, and may fill `material`, as Generator::generate does.
    void (*generate)(void* user, const double* xs, size_t x_count, const double* ys, size_t y_count,
                     const double* zs, size_t z_count, float* density, uint8_t* material);
} karst_generator;

// ---- What the host brings

/// Gets one entry of a scan.
typedef karst_status (*karst_entry_fn)(void* context, karst_bytes key, karst_bytes value);

/// For one world at a time. Several threads may call it at once.
typedef struct karst_storage {
    uint32_t size;  ///< Its sizeof.
    void* user;     ///< The first argument of its functions.
    /// Calls `found` if there is such a key.
    karst_status (*get)(void* user, karst_bytes key, karst_bytes_fn found, void* context);
    /// In the order of the keys' bytes. Stops at the first failure of `visit`, and gives that.
    karst_status (*scan)(void* user, karst_bytes prefix, karst_entry_fn visit, void* context);
    /// All of them or none.
    karst_status (*commit)(void* user, const karst_write* writes, size_t count);
} karst_storage;

/// The host's thread pool.
typedef struct karst_jobs {
    uint32_t size;         ///< Its sizeof.
    void* user;            ///< The first argument of its functions.
    int32_t worker_count;  ///< How many jobs can run at once.
    /// Calls `run(job)` once, on any thread.
    void (*submit)(void* user, void (*run)(void* job), void* job);
} karst_jobs;

/// The mesh of one part of a volume.
typedef struct karst_piece {
    uint32_t size;              ///< Its sizeof.
    karst_piece_id id;          ///< A later piece with the same id replaces it.
    karst_transform transform;  ///< From its positions to the world.
    size_t vertex_count, index_count, section_count;  ///< The lengths of the arrays.
    const float *positions, *normals;                 ///< Three for each vertex.
    const uint32_t* indices;                          ///< Three for each triangle.
    const karst_section* sections;                    ///< The indices by material.
    // Each of these may be null.
    const float* uvs;  ///< Two for each vertex.
    /// Four, four, and one for each triangle.
    const uint8_t *colours, *weights, *triangle_materials;
    uint8_t layers[4];         ///< The materials that the weights are of.
    uint32_t collision_layer;  ///< That of its volume.
} karst_piece;

/// Gets batches of pieces. Any of its functions may be null.
typedef struct karst_piece_sink {
    uint32_t size;  ///< Its sizeof.
    void* user;     ///< The first argument of its functions.
    /// Drops a piece.
    void (*remove)(void* user, karst_piece_id id);
    /// Adds a piece, or replaces the one with its id.
    void (*set)(void* user, const karst_piece* piece);
    /// Gives a piece another place.
    void (*move)(void* user, karst_piece_id id, karst_transform transform);
    /// A rectangle of a patch's hole mask.
    void (*holes)(void* user, uint32_t volume, int32_t column, int32_t row, int32_t columns,
                  int32_t rows, const uint8_t* texels);
} karst_piece_sink;

/// The modes of a rigid body.
enum {
    KARST_MOVING,   ///< The physics engine simulates it.
    KARST_RESTING,  ///< The physics engine has put it to sleep.
    KARST_HELD      ///< Kinematic: Karst places it.
};

/// The pose and velocity of a rigid body.
typedef struct karst_body_state {
    uint32_t size, id;          ///< Its sizeof; the id of the body's volume.
    karst_transform transform;  ///< Of the volume's centre, not of the centre of mass.
    karst_vec3 velocity, spin;  ///< Metres and radians a second.
    int32_t mode;               ///< KARST_MOVING and so on.
} karst_body_state;

/// The shape and mass of a rigid body, along its own axes.
typedef struct karst_body {
    uint32_t size;                         ///< Its sizeof.
    size_t hull_count;                     ///< Of convex hulls, up to 16.
    const uint32_t* hull_sizes;            ///< How many points each has.
    const karst_vec3* points;              ///< Of one hull after another.
    double mass, friction;                 ///< Kilograms; the friction of its most common material.
    karst_vec3 centre, moments, products;  ///< Of mass; its inertia's xx, yy, zz; and yz, zx, xy.
    uint32_t collision_layer;              ///< That of its volume.
    int32_t is_cosmetic;                   ///< If so, it collides only with static ground.
} karst_body;

/// Gets the state of one body after a step.
typedef void (*karst_state_fn)(void* context, const karst_body_state* state);

/// The host's physics engine, which karst_world_update calls. It needs all of these.
typedef struct karst_physics {
    uint32_t size;                   ///< Its sizeof.
    void* user;                      ///< The first argument of its functions.
    const karst_piece_sink* ground;  ///< Gets the static collision meshes.
    /// Adds a body, or replaces the one with the state's id.
    void (*set_body)(void* user, const karst_body* body, const karst_body_state* state);
    /// Changes a body that was thrown, moved, held or released.
    void (*set_state)(void* user, const karst_body_state* state);
    /// Removes a body that `set_body` added.
    void (*remove_body)(void* user, uint32_t id);
    /// Calls `report` for each body that moves, or came to rest.
    void (*step)(void* user, double seconds, karst_state_fn report, void* context);
} karst_physics;

// ---- Worlds

/// All that it points to is copied.
typedef struct karst_world_def {
    uint32_t size;     ///< Its sizeof.
    karst_bytes pack;  ///< From `karst bake` or karst_world_bake. The next two add to it.
    /// The palette. With none it is grass, dirt, stone and gold.
    const karst_material_def* materials;
    size_t material_count;              ///< 255 at most.
    const karst_volume_def* volumes;    ///< Those that the world starts with.
    size_t volume_count;                ///< How many there are.
    const karst_generator* generators;  ///< The game's own ground, by name.
    size_t generator_count;             ///< How many there are.

    int32_t threads;               ///< Workers for Karst to start.
    const karst_jobs* jobs;        ///< The host's workers, or null.
    const karst_storage* storage;  ///< Where to save, or null.
    const karst_physics* physics;  ///< What moves fragments, or null.
    int32_t migrates;              ///< A save of other ground, which is otherwise refused.
    int32_t has_no_visuals, has_no_collision, has_no_debris;  ///< Each turns off that work.

    // Of pieces.
    int32_t has_weights, is_z_up, is_left_handed, is_clockwise;  ///< As in MeshOutput.
    double units_per_metre;                                      ///< Such as 100, for centimetres.
} karst_world_def;

/// Makes a world, or opens the one in its storage.
KARST_API karst_status karst_world_create(const karst_world_def* def, karst_world** world);
/// It saves. Its diggers and its server must have been destroyed.
KARST_API void karst_world_destroy(karst_world* world);
/// Advances the world by `seconds`. Call it once a frame.
KARST_API karst_status karst_world_update(karst_world* world, double seconds);
/// Equal worlds have equal hashes, on every machine.
KARST_API karst_status karst_world_hash(const karst_world* world, uint64_t* hash);
/// Saves now, and waits for the storage.
KARST_API karst_status karst_world_save(karst_world* world);
/// Gives the bytes of a pack of the world as it is.
KARST_API karst_status karst_world_bake(const karst_world* world, karst_bytes_fn take, void* user);
/// Null data erases the key.
KARST_API karst_status karst_world_set_data(karst_world* world, const char* key, karst_bytes value);
/// KARST_NOT_FOUND if there is no such key.
KARST_API karst_status karst_world_data(const karst_world* world, const char* key,
                                        karst_bytes_fn take, void* user);

/// A volume as it is now.
typedef struct karst_volume_info {
    uint32_t size, id;             ///< Its sizeof; the volume's id.
    const char *name, *tag;        ///< From its definition.
    karst_transform transform;     ///< Of its centre.
    karst_bounds bounds;           ///< They enclose it.
    double voxel_size;             ///< Metres.
    size_t material_count;         ///< In its palette.
    const char* const* materials;  ///< Their names. The first has id 1.
} karst_volume_info;

/// Gets one volume.
typedef void (*karst_volume_fn)(void* user, const karst_volume_info* volume);

/// That volume or fragment, or with 0 all volumes.
KARST_API karst_status karst_world_volumes(const karst_world* world, uint32_t volume,
                                           karst_volume_fn visit, void* user);
/// Adds a volume in play. `volume` gets its id, and may be null.
KARST_API karst_status karst_volume_add(karst_world* world, const karst_volume_def* def,
                                        uint32_t* volume);
/// The text of a field, as a karst_setting has it. `material` is the palette that it uses.
KARST_API karst_status karst_volume_get(const karst_world* world, uint32_t volume, const char* path,
                                        karst_text_fn take, void* user);
/// Gives a volume another place, with its edits.
KARST_API karst_status karst_volume_move(karst_world* world, uint32_t volume,
                                         karst_transform transform);
/// Removes a volume, and its edits.
KARST_API karst_status karst_volume_remove(karst_world* world, uint32_t volume);
/// With 0, all.
KARST_API karst_status karst_volume_reset(karst_world* world, uint32_t volume);

// ---- Edits

/// The kinds of shape, with the fields that each reads. A stamp is the inside of a model.
enum {
    KARST_SHAPE_SPHERE,     ///< centre, radius
    KARST_SHAPE_ELLIPSOID,  ///< centre, edges, rotation
    KARST_SHAPE_BOX,        ///< centre, edges, rotation
    KARST_SHAPE_CYLINDER,   ///< centre, end, radius
    KARST_SHAPE_CAPSULE,    ///< centre, end, radius
    KARST_SHAPE_STAMP       ///< centre, edges, rotation, model
};

/// What an edit digs, builds or paints.
typedef struct karst_shape {
    uint32_t size;             ///< Its sizeof.
    int32_t kind;              ///< KARST_SHAPE_SPHERE and so on.
    karst_vec3 centre;         ///< Or the first end.
    double radius;             ///< Of a sphere, a cylinder or a capsule.
    karst_vec3 end;            ///< Of a cylinder or a capsule.
    karst_vec3 edges;          ///< Whole edges of a box or an ellipsoid; the scale of a stamp.
    karst_rotation rotation;   ///< Of a box, an ellipsoid or a stamp.
    const karst_model* model;  ///< Of a stamp.
} karst_shape;

/// Edits, and tools.
enum {
    KARST_DIG,           ///< Hits the rock inside the shapes.
    KARST_BUILD,         ///< Fills the air inside them.
    KARST_PAINT,         ///< Changes the material of the rock inside them.
    KARST_SCULPT,        ///< Moves the surface with a brush.
    KARST_UNDO,          ///< Takes back the last step.
    KARST_REDO,          ///< Makes it again.
    KARST_ENTER,         ///< Only a tool: goes into an interior.
    KARST_LEAVE,         ///< Only a tool: comes back from it.
    KARST_EXPLODE = 100  ///< Only an edit: digs a sphere, and throws fragments.
};
/// The brushes, as in Brush. KARST_EVEN_OUT is its `smooth`.
enum {
    KARST_RAISE,     ///< Lifts ground that faces up.
    KARST_LOWER,     ///< Sinks ground that faces up.
    KARST_EVEN_OUT,  ///< Smooths bumps and hollows.
    KARST_FLATTEN,   ///< Moves the surface toward a level plane.
    KARST_NOISE,     ///< Roughens the surface.
    KARST_RAMP,      ///< Moves the surface toward the slope from `centre` to `end`.
    KARST_AMOUNT     ///< Adds rock, or with a negative strength removes it.
};

/// One change to the ground.
typedef struct karst_edit {
    uint32_t size;  ///< Its sizeof.
    int32_t kind;   ///< From KARST_DIG to KARST_REDO, or KARST_EXPLODE.
    /// A brush and an explosion take the first one's centre, radius and end.
    const karst_shape* shapes;
    size_t shape_count;             ///< 1 to 256.
    const char* material;           ///< To build, paint or sculpt with.
    int32_t power;                  ///< A dig or an explosion counts as this many hits.
    int32_t brush;                  ///< KARST_RAISE and so on.
    double strength, held_seconds;  ///< Sculpt::strength and Sculpt::held.
    double hardness;                ///< Of the brush's rim: 1 less its falloff.
    uint32_t volume, author;        ///< As in EditOptions. 0: all volumes; the game's own edit.
} karst_edit;

/// In voxels. The events have them by material.
typedef struct karst_edit_result {
    uint32_t size;                     ///< Its sizeof.
    int32_t changed;                   ///< 0 if the edit left every voxel as it was.
    int64_t dug, built, fell, carved;  ///< Removed; added; cut loose; removed from fragments.
} karst_edit_result;

/// `result` may be null.
KARST_API karst_status karst_world_edit(karst_world* world, const karst_edit* edit,
                                        karst_edit_result* result);

/// Names a box that no player's act changes, in place of any of that name.
KARST_API karst_status karst_world_protect(karst_world* world, const char* name,
                                           karst_transform place, karst_vec3 edges);
/// Removes the protected box of that name.
KARST_API karst_status karst_world_unprotect(karst_world* world, const char* name);

/// The common fields of a DiggerDef.
typedef struct karst_digger_def {
    uint32_t size;                       ///< Its sizeof.
    double reach, tool_width, interval;  ///< Metres; metres across a sphere; seconds between digs.
    /// Switches for the player's tools.
    int32_t may_build, may_paint, may_sculpt, may_undo, may_not_carve;
    int32_t digs_to_build;  ///< Whether building costs a supply that digging earns.
    void* user;             ///< The first argument of its functions.
    /// The game's own rule, or null.
    int32_t (*allows)(void* user, uint32_t author, uint32_t volume, karst_bounds bounds,
                      int32_t builds);
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_digger_def;

/// One use of a player's tool.
typedef struct karst_tool_request {
    uint32_t size;         ///< Its sizeof.
    int32_t tool;          ///< From KARST_DIG to KARST_LEAVE.
    karst_vec3 aim;        ///< The direction from the eye.
    const char* material;  ///< To build or paint with, or null.
    int32_t brush;         ///< To sculpt with: KARST_RAISE and so on.
} karst_tool_request;

/// Adds a player's tool. With an `owner`, the player's state is saved under that id.
KARST_API karst_status karst_digger_create(karst_world* world, const karst_digger_def* def,
                                           const char* owner, karst_digger** digger);
/// Accepts null.
KARST_API void karst_digger_destroy(karst_digger* digger);
/// The text of a field of its rules.
KARST_API karst_status karst_digger_get(const karst_digger* digger, const char* path,
                                        karst_text_fn take, void* user);
/// Changes fields of its rules: all of those, or none.
KARST_API karst_status karst_digger_set(karst_digger* digger, const karst_setting* settings,
                                        size_t count);
/// Says where the player is. It must come before the first use.
KARST_API karst_status karst_digger_place(karst_digger* digger, karst_capsule body, karst_vec3 eye);
/// Edits under the player's rules. `result` may be null.
KARST_API karst_status karst_digger_use(karst_digger* digger, const karst_tool_request* request,
                                        karst_edit_result* result);
/// Either may be null.
KARST_API karst_status karst_digger_state(const karst_digger* digger, uint32_t* author,
                                          double* supply);

// ---- Queries

/// What a query found.
typedef struct karst_hit {
    uint32_t size;              ///< Its sizeof.
    int32_t is_hit;             ///< Whether it met rock.
    karst_vec3 point, normal;   ///< Where, and the direction out of the ground there.
    double distance;            ///< Metres.
    uint32_t volume, material;  ///< Their ids.
} karst_hit;

/// Casts a ray at the ground.
KARST_API karst_status karst_world_ray(const karst_world* world, karst_vec3 origin,
                                       karst_vec3 direction, double max_distance, karst_hit* hit);
/// Moves a capsule by `motion`, and finds where it first touches the ground.
KARST_API karst_status karst_world_sweep(const karst_world* world, karst_capsule body,
                                         karst_vec3 motion, karst_hit* hit);
/// The distance is the depth.
KARST_API karst_status karst_world_overlap(const karst_world* world, karst_capsule body,
                                           karst_hit* hit);
/// It is a hit in rock. The distance is to the surface, and negative there.
KARST_API karst_status karst_world_sample(const karst_world* world, karst_vec3 point,
                                          karst_hit* hit);

// ---- Meshes, foliage, fragments and events

/// A point around which the ground is meshed.
typedef struct karst_viewer_def {
    uint32_t size;                          ///< Its sizeof.
    karst_vec3 position;                    ///< Move it with karst_viewer_move.
    double view_distance, detail_distance;  ///< Metres that it sees; metres of full detail.
    int32_t has_no_visuals, has_collision;  ///< Which meshes it needs.
} karst_viewer_def;

/// Adds a viewer. `viewer` gets its id, and may be null.
KARST_API karst_status karst_viewer_add(karst_world* world, const karst_viewer_def* def,
                                        uint32_t* viewer);
/// Call it each frame for a viewer that moves.
KARST_API karst_status karst_viewer_move(karst_world* world, uint32_t viewer, karst_vec3 position);
/// The meshes that only it needed go.
KARST_API karst_status karst_viewer_remove(karst_world* world, uint32_t viewer);
/// Whether the collision within the sphere has been delivered.
KARST_API karst_status karst_world_is_ready(const karst_world* world, karst_vec3 centre,
                                            double radius, int32_t* is_ready);
/// Does all the meshing that is due, now.
KARST_API karst_status karst_world_finish_meshing(karst_world* world);
/// All that has changed since the last call. Draw no frame in the middle of one.
KARST_API karst_status karst_world_take_meshes(karst_world* world, const karst_piece_sink* sink);
/// The same, for collision meshes.
KARST_API karst_status karst_world_take_collision(karst_world* world, const karst_piece_sink* sink);

/// The plants of one type in one part of a volume. It replaces the plot with its id.
typedef struct karst_plot {
    uint32_t size;                       ///< Its sizeof.
    karst_plant_id id;                   ///< Its number is 0.
    const char* model;                   ///< FoliageDef::model.
    const karst_plant* plants;           ///< The first of `plant_count`.
    size_t plant_count;                  ///< 0 if the plot has gone.
    int32_t has_visuals, has_collision;  ///< What the viewers want it for.
} karst_plot;

/// Gets one plot.
typedef void (*karst_plot_fn)(void* user, const karst_plot* plot);

/// The plots that have changed since the last call.
KARST_API karst_status karst_world_take_foliage(karst_world* world, karst_plot_fn visit,
                                                void* user);
/// Plants one on the ground at `position`. `plant` may be null.
KARST_API karst_status karst_plant_add(karst_world* world, const char* type, karst_vec3 position,
                                       karst_plant* plant);
/// Removes one plant for good.
KARST_API karst_status karst_plant_remove(karst_world* world, karst_plant_id id);

/// Rock that has broken off a volume.
typedef struct karst_fragment {
    uint32_t size, id;                ///< Its sizeof; the id of the fragment's own volume.
    karst_vec3 centre, velocity;      ///< Of its mass; metres a second.
    double mass;                      ///< Kilograms.
    karst_amounts amounts;            ///< Its rock, by material.
    int32_t is_cosmetic, is_resting;  ///< Whether it is only debris; whether it is asleep.
} karst_fragment;

/// Gets one fragment.
typedef void (*karst_fragment_fn)(void* user, const karst_fragment* fragment);

/// All that there are now.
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
    KARST_EVENT_SMOKE      ///< id: the cloud; detail: its phase
};

/// Something that happened. Each kind above lists the fields that it sets.
typedef struct karst_event {
    uint32_t size;         ///< Its sizeof.
    int32_t kind, detail;  ///< KARST_EVENT_EDITED and so on; a number that the kind explains.
    uint32_t id, volume, author;     ///< What it is about, in which volume, and by which digger.
    karst_bounds bounds;             ///< They enclose what changed.
    karst_vec3 place, normal;        ///< Where, and the direction out of the ground.
    double value;                    ///< A mass or a supply.
    karst_amounts dug, built, fell;  ///< Rock removed, added and cut loose.
    const char* text;                ///< A message for a log. It is never null.
    karst_amounts carved;            ///< Rock removed from a fragment.
} karst_event;

/// Gets one event.
typedef void (*karst_event_fn)(void* user, const karst_event* event);

/// Those of the last update.
KARST_API karst_status karst_world_events(const karst_world* world, karst_event_fn visit,
                                          void* user);

// ---- Smoke

/// The phases of a cloud.
enum {
    KARST_IDLE,         ///< It has not begun.
    KARST_EXPANDING,    ///< It grows.
    KARST_SUSTAINED,    ///< It is at its full size.
    KARST_DISSIPATING,  ///< It clears.
    KARST_FINISHED      ///< It has cleared.
};

/// Where a cloud begins, and the common fields of a SmokeDef.
typedef struct karst_cloud_def {
    uint32_t size;  ///< Its sizeof.
    /// Where it spreads from; the others as in SmokeDef.
    karst_vec3 position, extent, radii, colour;
    double voxel_size, opacity;              ///< As in SmokeDef.
    int32_t max_voxels, is_smooth;           ///< How much smoke there is; whether it has no noise.
    double expansion, sustain, dissipation;  ///< `sustain` may be infinite.
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_cloud_def;

/// A cloud's grid, for a renderer.
typedef struct karst_cloud {
    uint32_t size, id, checksum;  ///< Its sizeof; the cloud's id; Cloud::checksum.
    int32_t phase;                ///< KARST_IDLE and so on.
    karst_vec3 colour;            ///< In sRGB, 0 to 1.
    double opacity;               ///< Light falls to 1/e in 1/opacity metres of it.
    karst_bounds bounds;          ///< Of the grid.
    /// Its edges, and the box that has changed.
    int32_t voxels[3], changed_from[3], changed_to[3];
    const uint8_t* density;  ///< Along X, then Y, then Z. 255 is full.
} karst_cloud;

/// Gets one cloud.
typedef void (*karst_cloud_fn)(void* user, const karst_cloud* cloud);
/// Gets one hole in smoke.
typedef void (*karst_hole_fn)(void* user, karst_capsule hole);
/// Says whether any of the game's own geometry lies between two points.
typedef int32_t (*karst_obstacle_fn)(void* user, karst_vec3 from, karst_vec3 to);

/// Starts a cloud. `cloud` gets its id, and may be null.
KARST_API karst_status karst_smoke_add(karst_world* world, const karst_cloud_def* def,
                                       uint32_t* cloud);
/// The text of a field of a cloud's smoke.
KARST_API karst_status karst_smoke_get(const karst_world* world, uint32_t cloud, const char* path,
                                       karst_text_fn take, void* user);
/// The cloud dissipates from now.
KARST_API karst_status karst_smoke_stop(karst_world* world, uint32_t cloud);
/// The cloud goes at once.
KARST_API karst_status karst_smoke_remove(karst_world* world, uint32_t cloud);
/// Opens a hole in all smoke, which closes over `seconds`.
KARST_API karst_status karst_smoke_open_hole(karst_world* world, karst_capsule shape,
                                             double seconds);
/// Makes the game's geometry stop smoke, as rock does. Null turns that off.
KARST_API karst_status karst_smoke_set_obstacles(karst_world* world, karst_obstacle_fn is_blocked,
                                                 void* user);
/// Says that the game's geometry has changed there, such as a door.
KARST_API karst_status karst_smoke_report_change(karst_world* world, karst_bounds region);
/// Either answer may be null.
KARST_API karst_status karst_smoke_sight(const karst_world* world, karst_vec3 from, karst_vec3 to,
                                         double* thickness, int32_t* is_blocked);
/// All clouds and open holes, for a renderer. Either function may be null.
KARST_API karst_status karst_smoke_take(karst_world* world, karst_cloud_fn cloud,
                                        karst_hole_fn hole, void* user);

// ---- Multiplayer

/// The first two are each reliable and in order.
enum {
    KARST_LIVE,       ///< Small and urgent messages.
    KARST_BULK,       ///< Ground that streams in.
    KARST_UNRELIABLE  ///< Messages that may be lost or reordered.
};

/// Peers are the host's own numbers, above 0.
typedef struct karst_transport_def {
    uint32_t size;  ///< Its sizeof.
    void* user;     ///< The first argument of its functions.
    /// Sends a whole message on KARST_LIVE, KARST_BULK or KARST_UNRELIABLE.
    void (*send)(void* user, uint32_t peer, int32_t channel, karst_bytes message);
    /// End the connection, and tell the peer why.
    void (*close)(void* user, uint32_t peer, const char* reason);
    /// Bytes that the peer has not confirmed. It may be null.
    size_t (*queued_bytes)(void* user, uint32_t peer, int32_t channel);
    size_t max_unreliable_bytes;  ///< 64 or more; by default 1,000.
} karst_transport_def;

/// Wraps the host's network.
KARST_API karst_status karst_transport_create(const karst_transport_def* def,
                                              karst_transport** transport);
/// Its server or its client must have been destroyed.
KARST_API void karst_transport_destroy(karst_transport* transport);
// The host tells of what its network does. These may be called from another transport's callbacks.
/// A peer has connected, with an identity that the host has authenticated.
KARST_API karst_status karst_transport_connected(karst_transport* transport, uint32_t peer,
                                                 const char* identity);
/// A whole message has come.
KARST_API karst_status karst_transport_received(karst_transport* transport, uint32_t peer,
                                                int32_t channel, karst_bytes message);
/// A peer's connection has ended.
KARST_API karst_status karst_transport_disconnected(karst_transport* transport, uint32_t peer,
                                                    const char* reason);

/// The common fields of a ServerDef.
typedef struct karst_server_def {
    uint32_t size;                   ///< Its sizeof.
    const karst_digger_def* digger;  ///< The rules that each player starts with, or null.
    int32_t max_players;             ///< Further clients are turned away.
    double volume_distance, detail_distance, bytes_per_second;  ///< As in ServerDef.
    void* user;  ///< The first argument of its functions.
    /// Whether they may join. Null: all may.
    int32_t (*admits)(void* user, const char* identity, karst_bytes credentials);
} karst_server_def;

/// The kinds of karst_net_event. A client gets KARST_MESSAGE and KARST_REPLY.
enum {
    KARST_JOINED,       ///< A client was admitted.
    KARST_MESSAGE,      ///< One of the game's own messages came.
    KARST_USED,         ///< A client asked to use its tool.
    KARST_LEFT,         ///< The connection of an admitted client ended.
    KARST_TURNED_AWAY,  ///< A client was refused before it had joined.
    KARST_REPLY         ///< The server answered a request.
};

/// Something that a peer did.
typedef struct karst_net_event {
    uint32_t size;                    ///< Its sizeof.
    int32_t kind;                     ///< KARST_JOINED and so on.
    uint32_t id;                      ///< The peer, or of a reply the request.
    karst_bytes message;              ///< Of KARST_MESSAGE.
    karst_status status;              ///< Of a use or a reply.
    const char* text;                 ///< An owner id, or a reason.
    const karst_edit_result* result;  ///< Of a use or a reply that succeeded.
} karst_net_event;

/// Gets one event.
typedef void (*karst_net_event_fn)(void* user, const karst_net_event* event);

/// The world and the transport must outlive it.
KARST_API karst_status karst_server_create(karst_world* world, karst_transport* transport,
                                           const karst_server_def* def, karst_server** server);
/// Accepts null.
KARST_API void karst_server_destroy(karst_server* server);
/// `visit` may be null. It may call all of the server but this.
KARST_API karst_status karst_server_update(karst_server* server, double seconds,
                                           karst_net_event_fn visit, void* user);
/// Says where a player is. It must come before their first use.
KARST_API karst_status karst_server_place(karst_server* server, uint32_t peer, karst_capsule body,
                                          karst_vec3 eye);
/// Sends one of the game's own messages.
KARST_API karst_status karst_server_send(karst_server* server, uint32_t peer, karst_bytes message,
                                         int32_t is_reliable);
/// Ends a player's connection, and tells them why.
KARST_API karst_status karst_server_kick(karst_server* server, uint32_t peer, const char* reason);

/// The definition has no pack, materials, volumes or storage.
KARST_API karst_status karst_client_create(karst_transport* transport, const karst_world_def* def,
                                           karst_bytes credentials, karst_client** client);
/// Accepts null.
KARST_API void karst_client_destroy(karst_client* client);
/// As karst_server_update. It fails once the connection has ended.
KARST_API karst_status karst_client_update(karst_client* client, double seconds,
                                           karst_net_event_fn visit, void* user);
/// Null until the player is in. It is the client's, and goes with that.
KARST_API karst_world* karst_client_world(karst_client* client);
/// Says where the player is, for prediction.
KARST_API karst_status karst_client_place(karst_client* client, karst_capsule body, karst_vec3 eye);
/// `id` may be null.
KARST_API karst_status karst_client_use(karst_client* client, const karst_tool_request* request,
                                        uint32_t* id);
/// Asks for a reply that comes once all the ground in range has. `id` may be null.
KARST_API karst_status karst_client_catch_up(karst_client* client, uint32_t* id);
/// Sends one of the game's own messages.
KARST_API karst_status karst_client_send(karst_client* client, karst_bytes message,
                                         int32_t is_reliable);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
