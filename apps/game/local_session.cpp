#include "game/local_session.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <karst/sqlite.hpp>
#include <karst/user_text.hpp>

#include "game/footing.hpp"

namespace karst::game {
namespace {

/// Tries the scene with no storage, so that a wrong one leaves no new save file behind.
Result<> check_scene(const HostDef& def) {
    Result<World> world = World::create(def.scene.layout, def.options);
    if (!world) return world.error();
    if (const Result<Digger> digger = world->add_digger(def.scene.digger); !digger) {
        return digger.error();
    }
    return {};
}

}  // namespace

Result<HostedWorld> HostedWorld::open(const HostDef& def) {
    std::unique_ptr<Storage> storage;
    WorldOptions options = def.options;
    if (!def.save.empty()) {
        if (const Result<> checked = check_scene(def); !checked) return checked.error();
        Result<std::unique_ptr<Storage>> opened = open_sqlite(def.save);
        if (!opened) return opened.error();
        storage = *std::move(opened);
        options.storage = storage.get();
    }
    Result<World> world = World::create(def.scene.layout, options);
    if (world) return HostedWorld{std::move(storage), *std::move(world)};
    if (!storage) return world.error();
    return Error{world.error().code, printable_path(def.save) + ": " + world.error().message};
}

LocalSession::LocalSession(HostedWorld hosted, std::optional<WorldPos> spawn)
    : hosted_(std::move(hosted)), player_(starting_place(hosted_.world, spawn)) {}

Result<> LocalSession::equip(const DiggerDef& def) {
    Result<Digger> digger = hosted_.world.add_digger(def);
    if (!digger) return digger.error();
    digger_ = *std::move(digger);
    return {};
}

Result<> LocalSession::step(const WalkInput& input, double seconds) {
    player_.step(hosted_.world, input, seconds);
    hosted_.world.update(seconds);
    return {};
}

void LocalSession::wait(double seconds) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

Result<EditResult> LocalSession::use(const ToolRequest& request) {
    if (!digger_) return Error{ErrorCode::not_allowed, "there is no player here to use a tool"};
    if (const Result<> placed = digger_->place(player_.body(), player_.eye()); !placed) {
        return placed.error();
    }
    return digger_->use(request);
}

std::vector<Result<EditResult>> LocalSession::take_outcomes() {
    return std::exchange(outcomes_, {});
}

std::map<std::string, std::int64_t> LocalSession::stats() const {
    return {{"sent_bytes", 0}, {"received_bytes", 0}};
}

Result<std::unique_ptr<Session>> open_local(const HostDef& def) {
    Result<HostedWorld> hosted = HostedWorld::open(def);
    if (!hosted) return hosted.error();
    auto session = std::make_unique<LocalSession>(*std::move(hosted), def.scene.spawn);
    if (const Result<> equipped = session->equip(def.scene.digger); !equipped) {
        return equipped.error();
    }
    return std::unique_ptr<Session>(std::move(session));
}

}  // namespace karst::game
