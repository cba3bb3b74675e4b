#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <karst/export.h>
#include <karst/digger.hpp>
#include <karst/edit.hpp>
#include <karst/erosion.hpp>
#include <karst/events.hpp>
#include <karst/foliage.hpp>
#include <karst/generator.hpp>
#include <karst/jobs.hpp>
#include <karst/layout.hpp>
#include <karst/mesh.hpp>
#include <karst/pack.hpp>
#include <karst/physics.hpp>
#include <karst/query.hpp>
#include <karst/result.hpp>
#include <karst/saves.hpp>
#include <karst/snapshot.hpp>
#include <karst/structure.hpp>
#include <karst/viewer.hpp>
#include <karst/volume.hpp>
#include <karst/water.hpp>
#include <karst/world_view.hpp>

namespace karst {

/// How this program runs a world. What it points to must outlive the world.
struct WorldOptions {
    /// Worker threads to start, 0 to 256; if any, five more wait on the storage. With neither
    /// `threads` nor `jobs`, `update` itself meshes, reads and saves.
    int threads = 0;
    JobSystem* jobs = nullptr;   ///< The host's own workers, in place of `threads`.
    Storage* storage = nullptr;  ///< Where the world is saved.
    SaveOptions saves = {};      ///< Autosave, shards and the journal.
    /// Bytes of edited chunks past which those far from all viewers leave for the storage, or with
    /// none are packed in memory.
    std::int64_t chunk_budget = std::int64_t{128} << 20;
    MeshOutput mesh_output = {};  ///< The axes, winding and units of the game's engine.
    MeshBudget mesh_budget = {};  ///< The time that each update may spend on meshing.
    /// Seconds that one `update` may spend on spreading smoke. It spreads at least one cloud.
    double smoke_budget = 0.004;
    /// Whether that kind of mesh is made at all, whatever the viewers ask for. A server needs no
    /// visuals.
    bool visuals = true, collision = true;
    /// The most voxels that the boxes of one edit may hold, up to 2³⁰.
    std::int64_t max_edit_voxels = std::int64_t{1} << 24;
    int history_steps = 32;  ///< How many edits can be undone, 0 to 10,000.
    /// Those that terrains may name. A client needs the same ones as its server.
    Generators generators;
    /// Moves the bodies, and gets all batches of collision. Without it fragments stay where they
    /// broke off, and there is no cosmetic debris.
    Physics* physics = nullptr;
    bool debris = true;  ///< Whether cosmetic debris is made. A dedicated server has no use for it.
    /// How many owners of diggers are remembered while they are away, 0 to 1,000,000. Past that,
    /// those who never changed anything are forgotten first, and then those who were idle longest.
    int remembered_players = 65'536;
    /// Seconds that one `update` may spend on solving loads, if there are no workers. With 0
    /// nothing breaks.
    double structure_budget = 0.004;
    /// Seconds that one `update` may spend on moving water and meshing it. Past that the water
    /// runs slower than the clock. With MeshBudget::unlimited it is the same in every run.
    double water_budget = 0.004;
    /// The same, for loose ground that slides.
    double slide_budget = 0.004;
    /// The game's own ground, on which water runs and rests. A client needs its server's.
    GroundHeight own_ground;
};

/// The state of a world's background work.
struct WorldStats {
    /// In the visual meshes, once all batches are applied.
    std::int64_t pieces = 0, triangles = 0;
    bool meshing = false;  ///< Whether viewers still wait for pieces.
    bool unsaved = false;  ///< Whether a change has yet to reach the storage.
    /// Whether edited chunks pass `chunk_budget`, until more of them are saved or packed.
    bool over_budget = false;
    bool sliding = false;  ///< Whether loose ground has yet to come to rest.
};

/// Seconds that each phase of an update took on the caller's thread, in the order that they run.
struct UpdateTimings {
    double loading = 0;    ///< Taking in what workers have read, and unloading idle interiors.
    double slides = 0;     ///< Moving loose ground.
    double water = 0;      ///< Moving water, and meshing it.
    double bodies = 0;     ///< The mass and hulls of carved bodies, and ending fragments.
    double meshing = 0;    ///< Choosing levels of detail, and meshing or handing that to workers.
    double foliage = 0;    ///< Placing plants.
    double physics = 0;    ///< The step of WorldOptions::physics.
    double structure = 0;  ///< Solving loads, and making what breaks or falls late.
    double saving = 0;     ///< Taking a snapshot to save; with no workers, also writing it.
    double eviction = 0;   ///< Asking for chunks near the viewers, and dropping far ones.
    double smoke = 0;      ///< Spreading clouds.
    double total = 0;      ///< The sum of these.
};

/// Volumes that can be edited, queried, meshed and saved. Call a world and its handles from one
/// thread at a time; other threads query a `view`. Worlds share nothing with each other.
class KARST_API World : public WorldQueries {
public:
    /// Makes a world, and opens the save in its storage if there is one. Fails, and leaves the
    /// storage as it is, if that save is unreadable, in use or made for other ground.
    static Result<World> create(const Layout& layout, const WorldOptions& options = {});
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    /// Saves. To learn whether that works, call `save` first.
    ~World() override;

    /// All volumes except fragments, which `volume` finds by their ids.
    std::vector<Volume> volumes() const;
    /// The volume or fragment with this id, if the world has it.
    std::optional<Volume> volume(VolumeId id) const;
    /// The volume with this VolumeDef::name, if it is loaded.
    std::optional<Volume> volume(std::string_view name) const;

    /// The fragments as they are now, including cosmetic debris, in order of id.
    std::vector<Fragment> fragments() const;

    /// Makes an object a rigid body, even an anchored one, or lets a held object or fragment move
    /// again. This and `hold` are saved and replicated, and cannot be undone.
    Result<> release(VolumeId object);
    /// Keeps an object or a fragment where it is, whatever happens to it, until `release`.
    Result<> hold(VolumeId object);
    /// Gives a body an impulse in newton seconds, at a point or at its centre of mass. An object
    /// with no anchor becomes a body by it.
    Result<> push(VolumeId body, Vec3 impulse, std::optional<WorldPos> at = {});
    /// Where a volume touches others, as of the last update. Empty without WorldOptions::physics.
    Result<std::vector<Contact>> contacts(VolumeId body) const;

    /// Adds a volume, whose name no volume of the world or of its save may have. This and the next
    /// five calls are saved and replicated, and cannot be undone. A volume that leaves the world
    /// takes its undo steps along.
    Result<VolumeId> add_volume(const VolumeDef& def);
    /// Moves a volume with its edits and meshes. A rigid body restarts there at rest.
    Result<> move_volume(VolumeId volume, const Transform& transform);
    /// Replaces a volume's definition with another of the same name, and returns its new id. It
    /// blocks while its edits are migrated to the new ground.
    Result<VolumeId> redefine_volume(VolumeId volume, const VolumeDef& def);
    /// Removes a volume from the world and from the save.
    Result<> remove_volume(VolumeId volume);
    /// Takes a volume and its fragments out of the world, and saves them in the background. Then
    /// any world can load it.
    Result<> unload_volume(VolumeId volume);
    /// Brings back an unloaded volume under a new id. in_use while another world has it. It blocks
    /// on the storage, unless `prepare_volume` has answered `ready`.
    Result<VolumeId> load_volume(std::string_view name);
    /// Has a worker lease and read a volume, so that `load_volume` or a player's way into that
    /// interior does not wait for the storage. Ask again after each update until it is `ready`.
    Result<Loading> prepare_volume(std::string_view name);

    /// Adds a tile to a tiled terrain. Each change of tiles can be undone, and is saved and
    /// replicated. `amounts`, if given, gets the added rock as `built`, and the removed rock as
    /// `dug`.
    Result<TileId> add_tile(VolumeId volume, std::int32_t x, std::int32_t z,
                            EditResult* amounts = nullptr);
    /// Removes a tile with its edits.
    Result<> remove_tile(VolumeId volume, TileId tile, EditResult* amounts = nullptr);
    /// Moves a tile, and migrates its edits to the ground at the new place.
    Result<> move_tile(VolumeId volume, TileId tile, std::int32_t x, std::int32_t z,
                       EditResult* amounts = nullptr);
    /// An edit that replaces all of a tile's voxels with a generator's ground.
    Result<EditResult> generate_tile(VolumeId volume, TileId tile, std::string_view generator,
                                     std::string_view settings = {});

    /// Digs, builds, paints, sculpts, blasts or pastes. Queries see the edit at once; meshes and
    /// events follow at the next update.
    Result<EditResult> edit(const Edit& edit, const EditOptions& options = {});
    /// Tells what `edit` would dig and build, or why it would be refused. It computes no collapse
    /// and no damage.
    Result<EditResult> preview(const Edit& edit, const EditOptions& options = {}) const;
    /// Replaces a box of one volume's voxels, as one edit of the game's: it is saved, replicated
    /// and undone, and what it cuts loose falls. Hardness does not count. Bedrock and an interior's
    /// fixed voxels stay, and no rock goes outside the volume. not_allowed for a fragment, or to
    /// place bedrock; too_large past VoxelRange::max_voxels or WorldOptions::max_edit_voxels.
    Result<EditResult> write_voxels(VolumeId volume, const VoxelData& voxels);
    /// Starts to work out the erosion of a terrain's top as it is now. It does none of the work,
    /// and changes nothing. too_large past ErosionOptions::max_columns.
    Result<Erosion> begin_erosion(VolumeId volume, const ErosionOptions& options = {}) const;
    /// Does any work that is left, and makes the erosion as one edit: the game's, or a stroke of
    /// that digger's. blocked if any of its voxels has changed since it began.
    Result<EditResult> finish_erosion(const Erosion& erosion, AuthorId author = {});
    /// Takes every edit out of one volume, or with zero out of all. It removes their fragments, and
    /// clears the undo steps that touched them.
    Result<EditResult> reset(VolumeId volume = {});

    /// Takes back the latest edit of anyone, or of one author; `AuthorId{}` is the game itself.
    /// not_found if there is none; blocked if later changes or a character are in the way, or if
    /// one of its fragments has been carved. Carving a fragment cannot be undone.
    Result<EditResult> undo(std::optional<AuthorId> author = {});
    /// Makes the latest undone edit again. It fails as `undo` does.
    Result<EditResult> redo(std::optional<AuthorId> author = {});
    /// Forgets all steps to undo and to redo. The ground is unchanged.
    void clear_history();

    /// Starts to record changes to voxels, tiles and plants, for an editor with its own undo stack.
    Result<> begin_record();
    /// Returns all that changed since `begin_record`. not_found if no record was begun.
    Result<EditRecord> end_record();
    /// Makes or takes back a record as the game's own edit, in any world that has volumes of the
    /// same names, ground and materials. It fails as `undo` does.
    Result<EditResult> apply(const EditRecord& record, Direction direction);

    /// Makes a player's tool. `owner` is the player's permanent id; a server passes their identity.
    /// Their author id, position, supply, interiors and the settings that Digger::set_def changed
    /// are saved under it. Simultaneous diggers of one owner share supply and settings, but have an
    /// author id each.
    Result<Digger> add_digger(const DiggerDef& def = {}, std::string_view owner = {});
    /// The owner id behind an author id, even after the player has left. Empty if the author has no
    /// owner, or has been forgotten.
    std::string owner_of(AuthorId author) const;
    /// Adds a protected region, or replaces the one with its name. This is saved, and cannot be
    /// undone.
    Result<> protect(const ProtectedRegion& region);
    /// Removes a protected region, even one of the layout. This is saved too.
    Result<> unprotect(std::string_view name);
    /// All protected regions, in order of name. not_authority on a client.
    Result<std::vector<ProtectedRegion>> protected_regions() const;
    /// Sets the bodies of the characters that have no digger, replacing the last list. No player's
    /// edit and no undo puts rock into one.
    Result<> set_characters(std::span<const Capsule> bodies);
    /// Changes VolumeDef::tool until the world closes.
    Result<> set_tool(VolumeId volume, const ToolShape& tool);

    /// The world as it is now, for any thread. It costs in proportion to the volumes that have
    /// changed since the last view or query.
    WorldView view() const;
    /// Calls `work` once for each index below `count`, on this thread and on the workers, and
    /// returns when all have. The calls may query a view, but must not touch the world itself.
    void run_parallel(std::size_t count, const std::function<void(std::size_t)>& work) const;
    /// Has a worker read the edited ground in a box, so that queries and edits there do not wait
    /// for the storage. Ask again after each update until it is `ready`; that lasts until the next.
    Result<Loading> prefetch(const Bounds& region);
    /// Equal for one layout with equal voxels, however they came about, on every machine. A
    /// client's predictions do not count.
    std::uint64_t hash() const;
    using WorldQueries::hash;

    /// Starts meshing around a point. A world meshes nothing that is streamed until it has a
    /// viewer.
    Result<ViewerId> add_viewer(const ViewerDef& def);
    /// Replaces all of a viewer's settings.
    Result<> set_viewer(ViewerId id, const ViewerDef& def);
    /// Call it each frame with the camera's or the character's position.
    Result<> move_viewer(ViewerId id, WorldPos position);
    /// Later batches remove the pieces that no other viewer needs.
    Result<> remove_viewer(ViewerId id);
    /// Changes VolumeDef::style on this machine, until the world closes.
    Result<> set_style(VolumeId volume, const MeshStyle& style);

    /// Replaces WorldOptions::mesh_budget from the next update on.
    Result<> set_mesh_budget(const MeshBudget& budget);

    /// Whether the batches so far hold all collision in the region. It may lack the latest edits.
    Result<bool> is_ready(const Sphere& region) const;
    /// Meshes the viewer's collision now, for a spawn or a teleport.
    Result<> make_ready(ViewerId id);

    /// Advances the world's clock by `seconds`, and meshes within the budget.
    void update(double seconds);
    /// What happened between the last update and the one before it; valid until the next.
    const Events& events() const;
    /// Meshes all that the viewers wait for, and returns when it is done.
    void finish_meshing();
    /// The changes to the visual meshes since the last call, oldest first.
    std::vector<MeshBatch> take_batches();
    /// The same for the collision meshes.
    std::vector<MeshBatch> take_collision_batches();

    /// What has changed in the foliage around the viewers since the last call.
    FoliageBatch take_foliage();
    /// Puts one plant on the ground. This is saved and replicated; `reset` takes it back, but
    /// `undo` does not.
    Result<Plant> add_plant(const PlantDef& def);
    /// Removes a scattered or a planted plant, in the same way.
    Result<> remove_plant(const PlantId& id);

    /// A handle for adding and querying clouds of smoke.
    Smoke smoke() const;
    /// A handle for pouring water, and for its surface.
    Water water() const;
    /// A handle for the loads in rock that has a strength.
    Structure structure() const;

    /// Writes what changed, and returns once it would survive a power cut. After a failure the
    /// changes are still in memory, and are tried again.
    Result<> save();
    /// Begins a save as soon as the one under way has ended, and the game has had the events of its
    /// edits. It is done at the first `saved` event with this id or a later one.
    Result<SaveId> save_in_background();
    /// The game's own bytes, saved in one transaction with the edit or the events that came just
    /// before: up to 256 MB under a key of 1 to 255 bytes. None erases the key. All shards of a
    /// storage share the keys; to replace another's value, read it first, or it is a `conflict`.
    Result<> set_data(std::string_view key, std::optional<Bytes> value);
    /// Reads what `set_data` stored, or an empty optional. It may block on the storage.
    Result<std::optional<Bytes>> data(std::string_view key) const;

    /// All that has been changed in a volume, or in one of its tiles: voxels and plants. It is
    /// empty for a tile that has no edits.
    Result<Bytes> export_edits(VolumeId volume, TileId tile = {}) const;
    /// The same, for another thread.
    Task<Bytes> export_edits_task(VolumeId volume, TileId tile = {}) const;
    /// Replaces a volume's edits with exported ones; one undo restores the voxels. incompatible
    /// unless the ground is the same except for name, place and tiles. too_large past 262,144
    /// chunks.
    Result<EditResult> import_edits(VolumeId volume, ByteView edits);

    /// Bakes the volumes as they are now into a pack for read_pack. Each volume's edits become its
    /// sculpting, of 262,144 chunks at most.
    Result<Bytes> bake(const BakeOptions& options = {}) const;

    /// Use `meshing` to end a loading screen, and `unsaved` for a saving icon.
    WorldStats stats() const;
    /// Of the last update.
    const UpdateTimings& timings() const;

private:
    friend class Server;
    friend class Client;
    explicit World(std::unique_ptr<detail::WorldParts> parts);
    const detail::VolumeTree& tree() const override;
    JobSystem* workers() const override;

    std::unique_ptr<detail::WorldParts> parts_;
};

/// Joins the exported edits of a volume's tiles into those of the volume.
KARST_API Bytes join_edits(std::span<const Bytes> parts);

}  // namespace karst
