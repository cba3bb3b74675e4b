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
#include <karst/viewer.hpp>
#include <karst/volume.hpp>
#include <karst/world_view.hpp>

namespace karst {

/// How one program runs a world. What it points to must outlive the world.
struct WorldOptions {
    /// Workers to start, 0 to 256, and if any, four more that wait for storage. With no workers
    /// of either kind, `update` meshes, reads and saves.
    int threads = 0;
    JobSystem* jobs = nullptr;   ///< The host's own workers, in place of `threads`.
    Storage* storage = nullptr;  ///< Where the world is saved.
    SaveOptions saves = {};
    /// Bytes of edited chunks past which those far from all viewers leave for the storage, or with
    /// none are packed in memory.
    std::int64_t chunk_budget = std::int64_t{128} << 20;
    MeshOutput mesh_output = {};
    MeshBudget mesh_budget = {};
    /// Seconds that one `update` may spend on spreading smoke. It spreads at least one cloud.
    double smoke_budget = 0.004;
    /// Whether each kind of piece is made at all, whatever the viewers want. A server has no
    /// visuals.
    bool visuals = true, collision = true;
    /// The most voxels that the boxes of one edit may hold, up to 2³⁰.
    std::int64_t max_edit_voxels = std::int64_t{1} << 24;
    int history_steps = 32;  ///< How many can be undone, 0 to 10,000.
    Generators generators;   ///< That terrains may name. A client needs those of its server.
    /// Moves the bodies, and gets all batches of collision. Without it fragments stay where they
    /// broke off, and there is no cosmetic debris.
    Physics* physics = nullptr;
    bool debris = true;  ///< Whether cosmetic debris is made. A dedicated server has no use for it.
    /// How many owners of diggers are remembered while they are away, 0 to 1,000,000. Past that,
    /// those who never changed anything are forgotten first, and then those who were idle longest.
    int remembered_players = 65'536;
};

struct WorldStats {
    std::int64_t pieces = 0, triangles = 0;  ///< Of visuals, once all batches are applied.
    bool meshing = false;                    ///< Whether viewers still wait for pieces.
    bool unsaved = false;                    ///< Whether a change has yet to reach the storage.
    /// Whether edited chunks pass `chunk_budget`, until more of them are saved or packed.
    bool over_budget = false;
};

/// Seconds that each phase of an update took on the caller's thread, in the order that they run.
struct UpdateTimings {
    double loading = 0;   ///< Taking in what workers have read, and unloading idle interiors.
    double bodies = 0;    ///< The mass and hulls of carved bodies, and ending fragments.
    double meshing = 0;   ///< Choosing levels of detail, and meshing or handing that to workers.
    double foliage = 0;   ///< Placing plants.
    double physics = 0;   ///< The step of WorldOptions::physics.
    double saving = 0;    ///< Taking a snapshot to save; with no workers, also writing it.
    double eviction = 0;  ///< Asking for chunks near the viewers, and dropping far ones.
    double smoke = 0;     ///< Spreading clouds.
    double total = 0;     ///< The sum of these.
};

/// Volumes that can be edited, queried, meshed and saved. Call a world and its handles from one
/// thread at a time; other threads query a `view`. Worlds share nothing with each other.
class KARST_API World : public WorldQueries {
public:
    /// Fails, and leaves the storage as it is, if the save there is unreadable, in use or refused.
    static Result<World> create(const Layout& layout, const WorldOptions& options = {});
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    /// Saves. To learn whether that works, call `save` first.
    ~World() override;

    /// All but fragments, which `volume` finds by their ids.
    std::vector<Volume> volumes() const;
    std::optional<Volume> volume(VolumeId id) const;
    std::optional<Volume> volume(std::string_view name) const;

    /// As they are now, cosmetic debris too, in order of id.
    std::vector<Fragment> fragments() const;

    /// These are saved and replicated. They are no steps to undo, and a volume that goes takes its
    /// steps along. No volume of the world or of its save may have the name of a new one.
    Result<VolumeId> add_volume(const VolumeDef& def);
    /// Its edits and its pieces go along. A body starts from there at rest.
    Result<> move_volume(VolumeId volume, const Transform& transform);
    /// Gives it other ground, or any other definition of the same name, under a new id. Its edits
    /// are laid over that as in a migration, for which this waits.
    Result<VolumeId> redefine_volume(VolumeId volume, const VolumeDef& def);
    /// Erases it from the save too.
    Result<> remove_volume(VolumeId volume);
    /// Takes it out of the world with its fragments, and saves them in the background. Then any
    /// world can load it.
    Result<> unload_volume(VolumeId volume);
    /// Under a new id. in_use while another world has it. It waits, unless it has been prepared.
    Result<VolumeId> load_volume(std::string_view name);
    /// Has a worker lease and read a volume, so that `load_volume` or a player's way into that
    /// interior does not wait for the storage. Ask again after each update until it is `ready`.
    Result<Loading> prepare_volume(std::string_view name);

    /// For a terrain of tiles. Each of these is a step to undo, and is saved and replicated.
    /// `amounts`, if given, is told the rock that came as `built`, and the rock that went as `dug`.
    Result<TileId> add_tile(VolumeId volume, std::int32_t x, std::int32_t z,
                            EditResult* amounts = nullptr);
    Result<> remove_tile(VolumeId volume, TileId tile, EditResult* amounts = nullptr);
    /// Its edits go along, and are laid over the ground there as in a migration.
    Result<> move_tile(VolumeId volume, TileId tile, std::int32_t x, std::int32_t z,
                       EditResult* amounts = nullptr);
    /// An edit that puts a generator's ground in place of all that the tile holds.
    Result<EditResult> generate_tile(VolumeId volume, TileId tile, std::string_view generator,
                                     std::string_view settings = {});

    /// Queries see an edit at once, meshes and events after the next update.
    Result<EditResult> edit(const Edit& edit, const EditOptions& options = {});
    /// What `edit` would dig and build, or why it would be refused. Nothing falls or is hurt.
    Result<EditResult> preview(const Edit& edit, const EditOptions& options = {}) const;
    /// Makes one volume, or all, as its definition began it, removes its fragments, and forgets the
    /// steps that touched it.
    Result<EditResult> reset(VolumeId volume = {});

    /// Takes back the latest step of anyone, or of one author; `AuthorId{}` is the game itself.
    /// not_found if there is none; blocked if later changes or a character are in the way, or if
    /// one of its fragments has been carved. Carving a fragment is never taken back.
    Result<EditResult> undo(std::optional<AuthorId> author = {});
    Result<EditResult> redo(std::optional<AuthorId> author = {});
    void clear_history();

    /// For an editor with a history of its own: all that changes between the two calls, in
    /// voxels, tiles and plants.
    Result<> begin_record();
    Result<EditRecord> end_record();
    /// Makes or takes back a record as an edit of the game's, in any world that has volumes of the
    /// same names, ground and materials. Refused as undo is.
    Result<EditResult> apply(const EditRecord& record, Direction direction);

    /// `owner` is the player's lasting id; a server's players have their identity. Their author id,
    /// place, supply, interiors and the settings that Digger::set_def changed are saved under it.
    /// Diggers of one owner at one time share supply and settings, and have an author id each.
    Result<Digger> add_digger(const DiggerDef& def = {}, std::string_view owner = {});
    /// Also after they have left. Empty if the author has no owner, or has been forgotten.
    std::string owner_of(AuthorId author) const;
    /// Adds a region, or replaces the one of its name. These two are saved, and no steps to undo.
    Result<> protect(const ProtectedRegion& region);
    Result<> unprotect(std::string_view name);
    /// In order of name. not_authority on a client.
    Result<std::vector<ProtectedRegion>> protected_regions() const;
    /// The bodies that have no digger, in place of the last list. No player's edit and no undo puts
    /// rock into one.
    Result<> set_characters(std::span<const Capsule> bodies);
    /// Changes VolumeDef::tool until the world closes.
    Result<> set_tool(VolumeId volume, const ToolShape& tool);

    /// The world as it is now, for any thread. It costs in proportion to the volumes that have
    /// changed since the last view or query.
    WorldView view() const;
    /// Has a worker read the edited ground in a box, so that queries and edits there do not wait
    /// for the storage. Ask again after each update until it is `ready`; that lasts until the next.
    Result<Loading> prefetch(const Bounds& region);
    /// Equal for one layout with equal voxels, however they came about, on every machine. A
    /// client's predictions do not count.
    std::uint64_t hash() const;
    using WorldQueries::hash;

    Result<ViewerId> add_viewer(const ViewerDef& def);
    Result<> set_viewer(ViewerId id, const ViewerDef& def);
    Result<> move_viewer(ViewerId id, WorldPos position);
    Result<> remove_viewer(ViewerId id);
    /// Changes VolumeDef::style on this machine, until the world closes.
    Result<> set_style(VolumeId volume, const MeshStyle& style);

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
    /// The batches since the last call, oldest first: of visuals, and of collision.
    std::vector<MeshBatch> take_batches();
    std::vector<MeshBatch> take_collision_batches();

    /// What has changed in the foliage around the viewers since the last call.
    FoliageBatch take_foliage();
    /// These two are saved and replicated, and `reset` takes them back. They are no steps to undo.
    Result<Plant> add_plant(const PlantDef& def);
    Result<> remove_plant(const PlantId& id);

    Smoke smoke() const;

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
    Result<std::optional<Bytes>> data(std::string_view key) const;

    /// All that has been changed in a volume, or in one of its tiles: voxels and plants. It is
    /// empty for a tile that has no edits.
    Result<Bytes> export_edits(VolumeId volume, TileId tile = {}) const;
    /// Puts those in place of a volume's own; the voxels are one step to undo. incompatible unless
    /// its ground is the same but for name, place and tiles. too_large past 262,144 chunks.
    Result<EditResult> import_edits(VolumeId volume, ByteView edits);

    /// Cooks the volumes as they are now into a pack for read_pack. Their edits become their
    /// sculpting, of 262,144 chunks at most for each.
    Result<Bytes> bake(const BakeOptions& options = {}) const;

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
