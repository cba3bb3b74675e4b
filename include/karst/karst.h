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

typedef enum karst_status {
    KARST_OK,
    KARST_INVALID_ARGUMENT,
    KARST_NOT_FOUND,
    KARST_TOO_LARGE,
    KARST_CORRUPT_DATA,
    KARST_INCOMPATIBLE,
    KARST_IO,
    KARST_NOT_AUTHORITY,
    KARST_OUT_OF_REACH,
    KARST_NOT_ALLOWED,
    KARST_TOO_SOON,
    KARST_BLOCKED,
    KARST_NO_SUPPLY,
    KARST_IN_USE,
    KARST_LEASE_LOST,
    KARST_CONFLICT,
    KARST_NOT_LOADED
} karst_status;

/// Of this thread's last call that failed; valid until the next that does.
KARST_API const char* karst_last_error(void);
/// Such as "1.0.0".
KARST_API const char* karst_version(void);

typedef struct karst_world karst_world;
typedef struct karst_model karst_model;
typedef struct karst_digger karst_digger;
typedef struct karst_transport karst_transport;
typedef struct karst_server karst_server;
typedef struct karst_client karst_client;

// These never grow.
typedef struct karst_vec3 {
    double x, y, z;
} karst_vec3;
/// A unit quaternion. All zeros is no turn.
typedef struct karst_rotation {
    double x, y, z, w;
} karst_rotation;
typedef struct karst_transform {
    karst_vec3 position;
    karst_rotation rotation;
} karst_transform;
typedef struct karst_bounds {
    karst_vec3 min, max;
} karst_bounds;
typedef struct karst_capsule {
    karst_vec3 from, to;
    double radius;
} karst_capsule;
typedef struct karst_bytes {
    const void* data;
    size_t size;
} karst_bytes;
typedef struct karst_piece_id {
    uint32_t volume;
    int32_t level, x, y, z;
} karst_piece_id;
typedef struct karst_section {
    uint32_t material, finish, first_index, index_count;
} karst_section;
typedef struct karst_amount {
    const char* material;
    int64_t voxels;
    double cubic_metres;
} karst_amount;
typedef struct karst_amounts {
    const karst_amount* items;
    size_t count;
} karst_amounts;
typedef struct karst_layer {
    const char* material;
    double thickness;
} karst_layer;
typedef struct karst_plant_id {
    uint32_t volume, type;
    int32_t x, y, z;
    uint64_t number;
} karst_plant_id;
typedef struct karst_plant {
    karst_plant_id id;
    karst_transform transform;
    double scale;
} karst_plant;
typedef struct karst_write {
    karst_bytes key, value;
    int32_t erases;
} karst_write;

typedef void (*karst_bytes_fn)(void* user, karst_bytes bytes);

// ---- Models

typedef struct karst_model_def {
    uint32_t size;
    const float* positions;  ///< Three for each vertex.
    size_t vertex_count;
    const uint32_t* indices;
    size_t index_count;
    // With any of these three, an object keeps the model's looks.
    const float* uvs;          ///< Two for each vertex.
    const uint8_t* colours;    ///< Four for each vertex.
    const uint16_t* finishes;  ///< For each triangle, a number of the host's below 4,096.
} karst_model_def;

/// It copies the arrays. A world keeps what it needs of a model that is destroyed.
KARST_API karst_status karst_model_create(const karst_model_def* def, karst_model** model);
KARST_API void karst_model_destroy(karst_model* model);

// ---- Definitions

/// Sets any field of a definition by its path, after the struct's own fields. It never grows.
/// Examples: {"terrain.caves.radius", "3"}, {"veins.0.material", "gold"}, {"tool.size", "1,2,3"}.
typedef struct karst_setting {
    const char* path;   ///< Names and indices, with dots between them.
    const char* value;  ///< As text.
} karst_setting;

/// The definitions that karst_fields lists.
enum { KARST_VOLUME_FIELDS, KARST_MATERIAL_FIELDS, KARST_DIGGER_FIELDS, KARST_SMOKE_FIELDS };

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

typedef struct karst_material_def {
    uint32_t size;
    const char* name;
    int32_t hardness;  ///< Negative for bedrock.
    double density, friction;
    karst_vec3 colour;
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_material_def;

typedef struct karst_foliage_def {
    uint32_t size;
    const char *name, *model, *material;
    double density, max_slope, min_scale, max_scale, distance;
    uint64_t seed;
    int32_t collides;
} karst_foliage_def;

enum { KARST_TERRAIN, KARST_BOX, KARST_ELLIPSOID, KARST_CYLINDER, KARST_MODEL };
enum { KARST_FLAT, KARST_HILLS, KARST_MOUNTAINS, KARST_CANYON, KARST_ISLAND };
enum { KARST_CONTOURED, KARST_SMOOTH, KARST_BLOCKY };

/// Sculpting and weight maps come only by way of a pack.
typedef struct karst_volume_def {
    uint32_t size;
    const char* name;
    int32_t kind;  ///< KARST_TERRAIN and so on.
    karst_transform transform;
    karst_vec3 edges;
    double voxel_size;
    const char* fill;
    int32_t style;
    const karst_foliage_def* foliage;
    size_t foliage_count;

    // Of a terrain.
    int32_t preset;
    uint64_t seed;
    const karst_layer* layers;
    size_t layer_count;
    const float* heights;  ///< Metres above its centre, row after row.
    int32_t columns, rows;
    const char* generator;

    const karst_model* model;
    double fit;  ///< Metres along the model's longest side.
    int32_t is_object, cells, has_no_anchor;
    int32_t breaks_off;  ///< An object always does.
    double fragment_lifetime;
    uint32_t collision_layer;
    const char* tag;
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_volume_def;

/// The arrays run along X, then Y, then Z. It is called on any thread.
typedef struct karst_generator {
    uint32_t size;
    const char* name;
    void* user;
    void (*generate)(void* user, const double* xs, size_t x_count, const double* ys, size_t y_count,
                     const double* zs, size_t z_count, float* density, uint8_t* material);
} karst_generator;

// ---- What the host brings

typedef karst_status (*karst_entry_fn)(void* context, karst_bytes key, karst_bytes value);

/// For one world at a time. Several threads may call it at once.
typedef struct karst_storage {
    uint32_t size;
    void* user;
    /// Calls `found` if there is such a key.
    karst_status (*get)(void* user, karst_bytes key, karst_bytes_fn found, void* context);
    /// In the order of the keys' bytes. Stops at the first failure of `visit`, and gives that.
    karst_status (*scan)(void* user, karst_bytes prefix, karst_entry_fn visit, void* context);
    /// All of them or none.
    karst_status (*commit)(void* user, const karst_write* writes, size_t count);
} karst_storage;

typedef struct karst_jobs {
    uint32_t size;
    void* user;
    int32_t worker_count;
    /// Calls `run(job)` once, on any thread.
    void (*submit)(void* user, void (*run)(void* job), void* job);
} karst_jobs;

typedef struct karst_piece {
    uint32_t size;
    karst_piece_id id;
    karst_transform transform;
    size_t vertex_count, index_count, section_count;
    const float *positions, *normals;
    const uint32_t* indices;
    const karst_section* sections;
    // Each of these may be null.
    const float* uvs;
    const uint8_t *colours, *weights, *triangle_materials;
    uint8_t layers[4];  ///< The materials that the weights are of.
    uint32_t collision_layer;
} karst_piece;

/// Gets batches of pieces. Any of its functions may be null.
typedef struct karst_piece_sink {
    uint32_t size;
    void* user;
    void (*remove)(void* user, karst_piece_id id);
    void (*set)(void* user, const karst_piece* piece);
    void (*move)(void* user, karst_piece_id id, karst_transform transform);
    /// A rectangle of a patch's hole mask.
    void (*holes)(void* user, uint32_t volume, int32_t column, int32_t row, int32_t columns,
                  int32_t rows, const uint8_t* texels);
} karst_piece_sink;

enum { KARST_MOVING, KARST_RESTING, KARST_HELD };

typedef struct karst_body_state {
    uint32_t size, id;
    karst_transform transform;
    karst_vec3 velocity, spin;
    int32_t mode;
} karst_body_state;

typedef struct karst_body {
    uint32_t size;
    size_t hull_count;
    const uint32_t* hull_sizes;
    const karst_vec3* points;  ///< Of one hull after another.
    double mass, friction;
    karst_vec3 centre, moments, products;
    uint32_t collision_layer;
    int32_t is_cosmetic;
} karst_body;

typedef void (*karst_state_fn)(void* context, const karst_body_state* state);

typedef struct karst_physics {
    uint32_t size;
    void* user;
    const karst_piece_sink* ground;
    void (*set_body)(void* user, const karst_body* body, const karst_body_state* state);
    void (*set_state)(void* user, const karst_body_state* state);
    void (*remove_body)(void* user, uint32_t id);
    /// Calls `report` for each body that moves, or came to rest.
    void (*step)(void* user, double seconds, karst_state_fn report, void* context);
} karst_physics;

// ---- Worlds

/// All that it points to is copied.
typedef struct karst_world_def {
    uint32_t size;
    karst_bytes pack;  ///< From `karst bake` or karst_world_bake. The next two add to it.
    const karst_material_def* materials;
    size_t material_count;
    const karst_volume_def* volumes;
    size_t volume_count;
    const karst_generator* generators;
    size_t generator_count;

    int32_t threads;
    const karst_jobs* jobs;
    const karst_storage* storage;
    const karst_physics* physics;
    int32_t migrates;  ///< A save of other ground, which is otherwise refused.
    int32_t has_no_visuals, has_no_collision, has_no_debris;

    // Of pieces.
    int32_t has_weights, is_z_up, is_left_handed, is_clockwise;
    double units_per_metre;
} karst_world_def;

KARST_API karst_status karst_world_create(const karst_world_def* def, karst_world** world);
/// It saves. Its diggers and its server must have been destroyed.
KARST_API void karst_world_destroy(karst_world* world);
KARST_API karst_status karst_world_update(karst_world* world, double seconds);
KARST_API karst_status karst_world_hash(const karst_world* world, uint64_t* hash);
KARST_API karst_status karst_world_save(karst_world* world);
KARST_API karst_status karst_world_bake(const karst_world* world, karst_bytes_fn take, void* user);
/// Null data erases the key.
KARST_API karst_status karst_world_set_data(karst_world* world, const char* key, karst_bytes value);
/// KARST_NOT_FOUND if there is no such key.
KARST_API karst_status karst_world_data(const karst_world* world, const char* key,
                                        karst_bytes_fn take, void* user);

typedef struct karst_volume_info {
    uint32_t size, id;
    const char *name, *tag;
    karst_transform transform;
    karst_bounds bounds;
    double voxel_size;
    size_t material_count;
    const char* const* materials;  ///< Their names. The first has id 1.
} karst_volume_info;

typedef void (*karst_volume_fn)(void* user, const karst_volume_info* volume);

/// That volume or fragment, or with 0 all volumes.
KARST_API karst_status karst_world_volumes(const karst_world* world, uint32_t volume,
                                           karst_volume_fn visit, void* user);
KARST_API karst_status karst_volume_add(karst_world* world, const karst_volume_def* def,
                                        uint32_t* volume);
/// The text of a field, as a karst_setting has it. `material` is the palette that it uses.
KARST_API karst_status karst_volume_get(const karst_world* world, uint32_t volume, const char* path,
                                        karst_text_fn take, void* user);
KARST_API karst_status karst_volume_move(karst_world* world, uint32_t volume,
                                         karst_transform transform);
KARST_API karst_status karst_volume_remove(karst_world* world, uint32_t volume);
/// With 0, all.
KARST_API karst_status karst_volume_reset(karst_world* world, uint32_t volume);

// ---- Edits

enum {
    KARST_SHAPE_SPHERE,
    KARST_SHAPE_ELLIPSOID,
    KARST_SHAPE_BOX,
    KARST_SHAPE_CYLINDER,
    KARST_SHAPE_CAPSULE,
    KARST_SHAPE_STAMP
};

typedef struct karst_shape {
    uint32_t size;
    int32_t kind;
    karst_vec3 centre;  ///< Or the first end.
    double radius;
    karst_vec3 end;    ///< Of a cylinder or a capsule.
    karst_vec3 edges;  ///< Whole edges of a box or an ellipsoid; the scale of a stamp.
    karst_rotation rotation;
    const karst_model* model;
} karst_shape;

/// Edits, and tools.
enum {
    KARST_DIG,
    KARST_BUILD,
    KARST_PAINT,
    KARST_SCULPT,
    KARST_UNDO,
    KARST_REDO,
    KARST_ENTER,
    KARST_LEAVE,
    KARST_EXPLODE = 100
};
enum {
    KARST_RAISE,
    KARST_LOWER,
    KARST_EVEN_OUT,
    KARST_FLATTEN,
    KARST_NOISE,
    KARST_RAMP,
    KARST_AMOUNT
};

typedef struct karst_edit {
    uint32_t size;
    int32_t kind;  ///< From KARST_DIG to KARST_REDO, or KARST_EXPLODE.
    const karst_shape*
        shapes;  ///< A brush and an explosion take the first one's centre, radius and end.
    size_t shape_count;
    const char* material;
    int32_t power;
    int32_t brush;
    double strength, held_seconds;
    double hardness;  ///< Of the brush's rim: 1 less its falloff.
    uint32_t volume, author;
} karst_edit;

/// In voxels. The events have them by material.
typedef struct karst_edit_result {
    uint32_t size;
    int32_t changed;
    int64_t dug, built, fell, carved;
} karst_edit_result;

/// `result` may be null.
KARST_API karst_status karst_world_edit(karst_world* world, const karst_edit* edit,
                                        karst_edit_result* result);

/// Names a box that no player's act changes, in place of any of that name.
KARST_API karst_status karst_world_protect(karst_world* world, const char* name,
                                           karst_transform place, karst_vec3 edges);
KARST_API karst_status karst_world_unprotect(karst_world* world, const char* name);

typedef struct karst_digger_def {
    uint32_t size;
    double reach, tool_width, interval;
    int32_t may_build, may_paint, may_sculpt, may_undo, may_not_carve;
    int32_t digs_to_build;
    void* user;
    /// The game's own rule, or null.
    int32_t (*allows)(void* user, uint32_t author, uint32_t volume, karst_bounds bounds,
                      int32_t builds);
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_digger_def;

typedef struct karst_tool_request {
    uint32_t size;
    int32_t tool;
    karst_vec3 aim;
    const char* material;
    int32_t brush;
} karst_tool_request;

KARST_API karst_status karst_digger_create(karst_world* world, const karst_digger_def* def,
                                           const char* owner, karst_digger** digger);
KARST_API void karst_digger_destroy(karst_digger* digger);
/// The text of a field of its rules.
KARST_API karst_status karst_digger_get(const karst_digger* digger, const char* path,
                                        karst_text_fn take, void* user);
/// Changes fields of its rules: all of those, or none.
KARST_API karst_status karst_digger_set(karst_digger* digger, const karst_setting* settings,
                                        size_t count);
KARST_API karst_status karst_digger_place(karst_digger* digger, karst_capsule body, karst_vec3 eye);
KARST_API karst_status karst_digger_use(karst_digger* digger, const karst_tool_request* request,
                                        karst_edit_result* result);
/// Either may be null.
KARST_API karst_status karst_digger_state(const karst_digger* digger, uint32_t* author,
                                          double* supply);

// ---- Queries

typedef struct karst_hit {
    uint32_t size;
    int32_t is_hit;
    karst_vec3 point, normal;
    double distance;
    uint32_t volume, material;
} karst_hit;

KARST_API karst_status karst_world_ray(const karst_world* world, karst_vec3 origin,
                                       karst_vec3 direction, double max_distance, karst_hit* hit);
KARST_API karst_status karst_world_sweep(const karst_world* world, karst_capsule body,
                                         karst_vec3 motion, karst_hit* hit);
/// The distance is the depth.
KARST_API karst_status karst_world_overlap(const karst_world* world, karst_capsule body,
                                           karst_hit* hit);
/// It is a hit in rock. The distance is to the surface, and negative there.
KARST_API karst_status karst_world_sample(const karst_world* world, karst_vec3 point,
                                          karst_hit* hit);

// ---- Meshes, foliage, fragments and events

typedef struct karst_viewer_def {
    uint32_t size;
    karst_vec3 position;
    double view_distance, detail_distance;
    int32_t has_no_visuals, has_collision;
} karst_viewer_def;

KARST_API karst_status karst_viewer_add(karst_world* world, const karst_viewer_def* def,
                                        uint32_t* viewer);
KARST_API karst_status karst_viewer_move(karst_world* world, uint32_t viewer, karst_vec3 position);
KARST_API karst_status karst_viewer_remove(karst_world* world, uint32_t viewer);
KARST_API karst_status karst_world_is_ready(const karst_world* world, karst_vec3 centre,
                                            double radius, int32_t* is_ready);
KARST_API karst_status karst_world_finish_meshing(karst_world* world);
/// All that has changed since the last call. Draw no frame in the middle of one.
KARST_API karst_status karst_world_take_meshes(karst_world* world, const karst_piece_sink* sink);
KARST_API karst_status karst_world_take_collision(karst_world* world, const karst_piece_sink* sink);

typedef struct karst_plot {
    uint32_t size;
    karst_plant_id id;  ///< Its number is 0.
    const char* model;
    const karst_plant* plants;
    size_t plant_count;  ///< 0 if the plot has gone.
    int32_t has_visuals, has_collision;
} karst_plot;

typedef void (*karst_plot_fn)(void* user, const karst_plot* plot);

KARST_API karst_status karst_world_take_foliage(karst_world* world, karst_plot_fn visit,
                                                void* user);
KARST_API karst_status karst_plant_add(karst_world* world, const char* type, karst_vec3 position,
                                       karst_plant* plant);
KARST_API karst_status karst_plant_remove(karst_world* world, karst_plant_id id);

typedef struct karst_fragment {
    uint32_t size, id;
    karst_vec3 centre, velocity;
    double mass;
    karst_amounts amounts;
    int32_t is_cosmetic, is_resting;
} karst_fragment;

typedef void (*karst_fragment_fn)(void* user, const karst_fragment* fragment);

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

typedef struct karst_event {
    uint32_t size;
    int32_t kind, detail;
    uint32_t id, volume, author;
    karst_bounds bounds;
    karst_vec3 place, normal;
    double value;
    karst_amounts dug, built, fell;
    const char* text;
    karst_amounts carved;
} karst_event;

typedef void (*karst_event_fn)(void* user, const karst_event* event);

/// Those of the last update.
KARST_API karst_status karst_world_events(const karst_world* world, karst_event_fn visit,
                                          void* user);

// ---- Smoke

enum { KARST_IDLE, KARST_EXPANDING, KARST_SUSTAINED, KARST_DISSIPATING, KARST_FINISHED };

typedef struct karst_cloud_def {
    uint32_t size;
    karst_vec3 position, extent, radii, colour;
    double voxel_size, opacity;
    int32_t max_voxels, is_smooth;
    double expansion, sustain, dissipation;  ///< `sustain` may be infinite.
    const karst_setting* settings;  ///< Any fields by path, applied in order after those above.
    size_t setting_count;           ///< How many settings there are.
} karst_cloud_def;

typedef struct karst_cloud {
    uint32_t size, id, checksum;
    int32_t phase;
    karst_vec3 colour;
    double opacity;
    karst_bounds bounds;
    int32_t voxels[3], changed_from[3], changed_to[3];
    const uint8_t* density;
} karst_cloud;

typedef void (*karst_cloud_fn)(void* user, const karst_cloud* cloud);
typedef void (*karst_hole_fn)(void* user, karst_capsule hole);
typedef int32_t (*karst_obstacle_fn)(void* user, karst_vec3 from, karst_vec3 to);

KARST_API karst_status karst_smoke_add(karst_world* world, const karst_cloud_def* def,
                                       uint32_t* cloud);
/// The text of a field of a cloud's smoke.
KARST_API karst_status karst_smoke_get(const karst_world* world, uint32_t cloud, const char* path,
                                       karst_text_fn take, void* user);
KARST_API karst_status karst_smoke_stop(karst_world* world, uint32_t cloud);
KARST_API karst_status karst_smoke_remove(karst_world* world, uint32_t cloud);
KARST_API karst_status karst_smoke_open_hole(karst_world* world, karst_capsule shape,
                                             double seconds);
KARST_API karst_status karst_smoke_set_obstacles(karst_world* world, karst_obstacle_fn is_blocked,
                                                 void* user);
KARST_API karst_status karst_smoke_report_change(karst_world* world, karst_bounds region);
/// Either answer may be null.
KARST_API karst_status karst_smoke_sight(const karst_world* world, karst_vec3 from, karst_vec3 to,
                                         double* thickness, int32_t* is_blocked);
/// All clouds and open holes, for a renderer. Either function may be null.
KARST_API karst_status karst_smoke_take(karst_world* world, karst_cloud_fn cloud,
                                        karst_hole_fn hole, void* user);

// ---- Multiplayer

/// The first two are each reliable and in order.
enum { KARST_LIVE, KARST_BULK, KARST_UNRELIABLE };

/// Peers are the host's own numbers, above 0.
typedef struct karst_transport_def {
    uint32_t size;
    void* user;
    void (*send)(void* user, uint32_t peer, int32_t channel, karst_bytes message);
    /// End the connection, and tell the peer why.
    void (*close)(void* user, uint32_t peer, const char* reason);
    /// Bytes that the peer has not confirmed. It may be null.
    size_t (*queued_bytes)(void* user, uint32_t peer, int32_t channel);
    size_t max_unreliable_bytes;
} karst_transport_def;

KARST_API karst_status karst_transport_create(const karst_transport_def* def,
                                              karst_transport** transport);
KARST_API void karst_transport_destroy(karst_transport* transport);
// The host tells of what its network does. These may be called from another transport's callbacks.
KARST_API karst_status karst_transport_connected(karst_transport* transport, uint32_t peer,
                                                 const char* identity);
KARST_API karst_status karst_transport_received(karst_transport* transport, uint32_t peer,
                                                int32_t channel, karst_bytes message);
KARST_API karst_status karst_transport_disconnected(karst_transport* transport, uint32_t peer,
                                                    const char* reason);

typedef struct karst_server_def {
    uint32_t size;
    const karst_digger_def* digger;
    int32_t max_players;
    double volume_distance, detail_distance, bytes_per_second;
    void* user;
    /// Whether they may join. Null: all may.
    int32_t (*admits)(void* user, const char* identity, karst_bytes credentials);
} karst_server_def;

enum { KARST_JOINED, KARST_MESSAGE, KARST_USED, KARST_LEFT, KARST_TURNED_AWAY, KARST_REPLY };

typedef struct karst_net_event {
    uint32_t size;
    int32_t kind;
    uint32_t id;  ///< The peer, or of a reply the request.
    karst_bytes message;
    karst_status status;  ///< Of a use or a reply.
    const char* text;     ///< An owner id, or a reason.
    const karst_edit_result* result;
} karst_net_event;

typedef void (*karst_net_event_fn)(void* user, const karst_net_event* event);

/// The world and the transport must outlive it.
KARST_API karst_status karst_server_create(karst_world* world, karst_transport* transport,
                                           const karst_server_def* def, karst_server** server);
KARST_API void karst_server_destroy(karst_server* server);
/// `visit` may be null. It may call all of the server but this.
KARST_API karst_status karst_server_update(karst_server* server, double seconds,
                                           karst_net_event_fn visit, void* user);
KARST_API karst_status karst_server_place(karst_server* server, uint32_t peer, karst_capsule body,
                                          karst_vec3 eye);
KARST_API karst_status karst_server_send(karst_server* server, uint32_t peer, karst_bytes message,
                                         int32_t is_reliable);
KARST_API karst_status karst_server_kick(karst_server* server, uint32_t peer, const char* reason);

/// The definition has no pack, materials, volumes or storage.
KARST_API karst_status karst_client_create(karst_transport* transport, const karst_world_def* def,
                                           karst_bytes credentials, karst_client** client);
KARST_API void karst_client_destroy(karst_client* client);
/// As karst_server_update. It fails once the connection has ended.
KARST_API karst_status karst_client_update(karst_client* client, double seconds,
                                           karst_net_event_fn visit, void* user);
/// Null until the player is in. It is the client's, and goes with that.
KARST_API karst_world* karst_client_world(karst_client* client);
KARST_API karst_status karst_client_place(karst_client* client, karst_capsule body, karst_vec3 eye);
/// `id` may be null.
KARST_API karst_status karst_client_use(karst_client* client, const karst_tool_request* request,
                                        uint32_t* id);
KARST_API karst_status karst_client_catch_up(karst_client* client, uint32_t* id);
KARST_API karst_status karst_client_send(karst_client* client, karst_bytes message,
                                         int32_t is_reliable);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
