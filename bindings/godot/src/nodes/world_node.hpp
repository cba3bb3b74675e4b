#pragma once

#include <chrono>

#include "engine/thread_pool.hpp"
#include "net/guest.hpp"
#include "net/host.hpp"
#include "nodes/local_players.hpp"
#include "nodes/replies.hpp"
#include "nodes/water_nodes.hpp"

namespace karst::godot {

/// A KarstWorld. It runs a world from when that is first needed until the node leaves the tree.
class WorldNode : public Instance {
public:
    static constexpr const char* class_name = "KarstWorld";
    static constexpr const char* group = "karst_worlds";

    /// The instance id of the nearest KarstWorld above a node, or 0.
    static std::uint64_t id_above(const gd::Node& node);

    /// With all changes of its nodes so far.
    Result<World*> world();
    /// Gives what `call` replies, or why there is no world.
    template <class Call>
    gd::Dictionary with_world(const Call& call) {
        const Result<World*> running = world();
        return running ? call(**running) : reply_of(running.error());
    }
    /// The same for a change, which a client's own world would lose when it joins.
    template <class Call>
    gd::Dictionary with_authority(const Call& call) {
        if (own_) own_->remove_freed_bodies();
        if (!guest_) return with_world(call);
        return reply_of(Error{ErrorCode::not_authority,
                              "only the server changes the world; use a KarstDigger"});
    }

    /// Null while there is none.
    Stage* stage() const;
    /// Grows each time that the stage is replaced.
    int stage_number() const { return stage_number_; }
    /// What it took of the main thread in the last frame, without the handlers of its signals.
    double frame_seconds() const { return last_frame_.count(); }
    /// This machine's id in the MultiplayerAPI; 0 while it plays alone.
    std::int64_t peer() const { return peer_; }
    Host* host() const { return host_.get(); }
    Guest* guest() const { return guest_.get(); }
    VolumeSync& volumes() { return volumes_; }
    WaterSync& water() { return water_; }
    LocalPlayers& local_players() { return local_players_; }
    SceneWatcher& scene() { return scene_; }
    /// Keeps the digs of a world that has no save when it restarts, as for a new palette.
    Storage& memory() { return *memory_; }
    JobSystem& jobs() { return jobs_; }

    std::vector<DiggerNode*> diggers() const;
    /// The first of this machine's own players, or null.
    DiggerNode* local_digger() const;
    DiggerNode* digger_of(AuthorId author) const;
    /// The volume's node, or for a fragment its RigidBody3D; null if it has neither.
    gd::Node node_of(VolumeId id) const;
    /// The inverse. Zero for another node.
    VolumeId id_of(const gd::Node& node) const;

    /// At the next frame or call.
    void restart() { must_restart_ = true; }
    void show_visible_volumes() { must_show_ = true; }
    void before_physics();
    void receive(std::int64_t head, const Bytes& bytes);

    void changed(const std::string& property) override;
    void notify(std::int64_t what) override;
    std::vector<std::string> warnings() const override;

private:
    void enter();
    void close_own();
    /// Hosts or joins, as the MultiplayerAPI now is.
    void follow_network(Signals& signals);
    void advance(double seconds, Signals& signals);
    void process();

    ThreadPool jobs_;
    std::unique_ptr<Storage> memory_ = make_memory_storage();
    VolumeSync volumes_{*this};
    WaterSync water_{*this};
    LocalPlayers local_players_;
    SceneWatcher scene_;
    std::unique_ptr<Stage> own_;
    std::unique_ptr<Host> host_;
    std::unique_ptr<Guest> guest_;
    std::optional<Error> problem_;  ///< Why it has not started.
    std::chrono::duration<double> this_frame_{}, last_frame_{};
    std::int64_t peer_ = 0;
    int stage_number_ = 0;
    bool is_in_tree_ = false, must_restart_ = false, must_show_ = false;
    bool has_stepped_ = false;  ///< Whether physics has run since the last frame.
};

/// Adds the signals for all that happened in the world's last update.
void add_event_signals(WorldNode& node, const World& world, Signals& signals);

void describe_world(ClassList& classes);
void describe_edits(ClassList& classes, ClassInfo& world);
void describe_queries(ClassInfo& world);
void describe_events(ClassInfo& world);
void describe_water(ClassInfo& world);
void describe_smoke(ClassList& classes, ClassInfo& world);

}  // namespace karst::godot
