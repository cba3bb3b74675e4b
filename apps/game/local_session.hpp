#pragma once

#include "game/creatures.hpp"
#include "game/rate_gauge.hpp"
#include "game/save_log.hpp"
#include "game/session.hpp"
#include "game/shard_data.hpp"

namespace karst::game {

/// A session whose program is the authority.
class LocalSession : public Session, public Authority {
public:
    LocalSession(HostedWorld hosted, const HostDef& def);

    /// Apart from the constructor because a digger must be made by the world in its final place.
    Result<> equip(const DiggerDef& def);
    /// Adds the scene's clouds, and the creatures of the save and the scene.
    Result<> populate(const Scene& scene);

    Role role() const override { return Role::local; }
    World& world() override { return hosted_.world; }
    WalkableGround land() const override { return {hosted_.world, ground_.get()}; }
    const Presentation& presentation() const override { return presentation_; }
    Authority* authority() override { return this; }
    std::vector<OtherPlayer> others() const override { return creatures_.figures(); }
    const Walker& player() const override { return player_; }
    const DiggerDef& rules() const override { return digger_->def(); }
    double supply() const override { return digger_->supply(); }
    Result<> step(const MoverInput& input, double seconds) override;
    void wait(double seconds) override;
    Result<> wait_for_cap() override;
    Result<EditResult> use(const ToolRequest& request) override;
    void start_use(const ToolRequest& request) override;
    std::vector<Result<EditResult>> take_outcomes() override;
    Result<> act(Act kind, Vec3 aim) override;
    std::vector<Projectile> projectiles() const override { return throwables_.projectiles(); }
    Result<> catch_up() override { return {}; }
    std::map<std::string, std::int64_t> stats() const override;

    void update() override { update_world(0); }
    bool has_save() const override { return hosted_.storage != nullptr; }
    Storage* storage() override { return hosted_.storage.get(); }
    Result<> check_interruption() const override;
    Result<> finish() override;
    std::span<const MaterialDef> materials() const override { return materials_; }
    const SmokeDef& smoke_def() const override { return throwables_.smoke(); }
    EventLog& events() override;
    Result<Digger*> digger(AuthorId player) override;
    Result<Target> target(AuthorId player, const ToolRequest& request) override;
    Result<OtherPlayer> add_creature(WorldPos feet) override;

protected:
    void update_world(double seconds) override;
    /// Moves the creatures and the grenades.
    void move_things(double seconds);
    Throwables& throwables() { return throwables_; }
    ShardData& shard_data() { return data_; }
    /// Fails once the save's file takes no more writes.
    const Result<>& writable() const { return writable_; }
    /// None if the program has no player.
    std::optional<OtherPlayer> own_player() const;

private:
    void move_creatures(double seconds);
    void save_creatures();
    void follow_teleport();
    Result<EditResult> use_now(const ToolRequest& request);
    /// Whether the interior that a request leads into can be had without waiting for the storage.
    Result<Loading> prepare_entry(const ToolRequest& request);
    /// Has the player go in, if they have asked to and it is ready.
    void continue_entry();
    Result<> place(Digger& tool) const { return tool.place(player_.body(), player_.eye()); }

    HostedWorld hosted_;
    ShardData data_;
    std::vector<std::string> interior_types_;
    std::vector<MaterialDef> materials_;
    SaveDef save_;
    Result<> writable_;
    Log log_;
    SaveLog save_log_;
    std::function<bool()> gives_up_;
    std::unique_ptr<const MeshGround> ground_;
    Presentation presentation_;
    Walker player_;
    Throwables throwables_;
    VolumeId interior_;  ///< That `player_` is in.
    std::optional<Digger> digger_;
    // A body blocks undo, so the world learns of it only once the player has walked or used a tool.
    bool has_acted_ = false;
    std::optional<ToolRequest> entry_;  ///< That waits for its interior.
    RateGauge rate_;
    Creatures creatures_;
    EventLog events_;
    std::vector<Result<EditResult>> outcomes_;
};

}  // namespace karst::game
