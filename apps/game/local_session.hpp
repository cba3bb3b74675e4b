#pragma once

#include "game/rate_gauge.hpp"
#include "game/session.hpp"

namespace karst::game {

/// A world and the save that must outlive it.
struct HostedWorld {
    static Result<HostedWorld> open(const HostDef& def);

    std::unique_ptr<Storage> storage;
    World world;
};

/// A session whose program is the authority.
class LocalSession : public Session, public Authority {
public:
    LocalSession(HostedWorld hosted, std::optional<WorldPos> spawn);

    /// Apart from the constructor because a digger must be made by the world in its final place.
    Result<> equip(const DiggerDef& def);

    Role role() const override { return Role::local; }
    World& world() override { return hosted_.world; }
    Authority* authority() override { return this; }
    const Walker& player() const override { return player_; }
    Result<> step(const WalkInput& input, double seconds) override;
    void wait(double seconds) override;
    Result<> wait_for_cap() override;
    Result<EditResult> use(const ToolRequest& request) override;
    void start_use(const ToolRequest& request) override { outcomes_.push_back(use(request)); }
    std::vector<Result<EditResult>> take_outcomes() override;
    Result<> catch_up() override { return {}; }
    bool has_save_file() const override { return hosted_.storage != nullptr; }
    std::map<std::string, std::int64_t> stats() const override;

    EventLog& events() override;
    Result<Digger*> digger(AuthorId player) override;
    Result<Target> target(AuthorId player, const ToolRequest& request) override;

protected:
    void update_world(double seconds);

private:
    Result<> place(Digger& tool) const { return tool.place(player_.body(), player_.eye()); }

    HostedWorld hosted_;
    Walker player_;
    std::optional<Digger> digger_;
    // A body blocks undo, so the world learns of it only once the player has walked or used a tool.
    bool has_acted_ = false;
    RateGauge rate_;
    EventLog events_;
    std::vector<Result<EditResult>> outcomes_;
};

}  // namespace karst::game
