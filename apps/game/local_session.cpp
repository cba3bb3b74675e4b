#include "game/local_session.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "game/footing.hpp"
#include "game/last_save.hpp"
#include "game/save_place.hpp"

namespace karst::game {

/// Its interiors are saved under this.
constexpr std::string_view local_owner = "player";

LocalSession::LocalSession(HostedWorld hosted, const HostDef& def)
    : Session(def.options.threads),
      hosted_(std::move(hosted)),
      materials_(def.scene.layout.materials.empty() ? default_materials()
                                                    : def.scene.layout.materials),
      save_(def.save),
      log_(def.log),
      ground_(def.scene.ground ? std::make_unique<MeshGround>(def.scene.ground) : nullptr),
      player_(starting_place({hosted_.world, ground_.get()}, def.scene.spawn)),
      throwables_(hosted_.world, {hosted_.world, ground_.get()}, def.scene) {
    hosted_.world.smoke().set_obstacles(LocalSession::land().smoke_obstacles());
    LocalSession::update_world(0);
}

Result<> LocalSession::equip(const DiggerDef& def) {
    Result<Digger> digger = hosted_.world.add_digger(def, local_owner);
    if (!digger) return digger.error();
    digger_ = *std::move(digger);
    return {};
}

Result<> LocalSession::populate(const Scene& scene) {
    for (const CloudDef& cloud : scene.clouds) {
        if (const Result<CloudId> added = hosted_.world.smoke().add(cloud); !added)
            return added.error();
    }
    for (const WorldPos feet : scene.creatures) {
        if (const Result<OtherPlayer> added = add_creature(feet); !added) return added.error();
    }
    return {};
}

Result<> LocalSession::step(const WalkInput& input, double seconds) {
    follow_teleport();
    player_.step(land(), input, seconds);
    move_things(seconds);
    update_world(seconds);
    rate_.pass(digger_->def(), seconds);
    has_acted_ = has_acted_ || input.velocity != Vec3{} || input.jump;
    return has_acted_ ? place(*digger_) : Result<>();
}

std::optional<OtherPlayer> LocalSession::own_player() const {
    return digger_ ? std::optional(OtherPlayer{digger_->author(), player_.feet()}) : std::nullopt;
}

void LocalSession::move_things(double seconds) {
    throwables_.step(seconds);
    move_creatures(seconds);
}

void LocalSession::move_creatures(double seconds) {
    if (creatures_.empty()) return;
    const Result<Navigation*> mesh = wayfinder().open(land());
    if (!mesh) return;
    std::vector<OtherPlayer> players = others();
    std::erase_if(players, is_creature);
    if (const auto own = own_player()) players.push_back(*own);
    creatures_.step(land(), **mesh, players, seconds);
    // It fails only for a body beyond the world's range, where there is no rock to keep off it.
    static_cast<void>(hosted_.world.set_characters(creatures_.bodies()));
}

void LocalSession::follow_teleport() {
    if (!digger_ || digger_->interior() == interior_) return;
    interior_ = digger_->interior();
    player_.move_to(feet_of(digger_->body().value_or(player_.body())));
}

void LocalSession::update_world(double seconds) {
    hosted_.world.update(seconds);
    wayfinder().update(hosted_.world);
    follow_teleport();
    events_.add(hosted_.world);
    std::string_view trouble;
    for (const SaveEvent& event : hosted_.world.events().saves) {
        if (event.kind == SaveEvent::Kind::saved || event.message == trouble) continue;
        trouble = event.message;
        log_(trouble);
    }
    // A file says at once whether it is past writing. A database may be slow to, and can be mended.
    if (trouble.empty() || !has_save() || is_url(save_.place)) return;
    const Result<> tried = hosted_.storage->commit({}, {});
    if (!tried && tried.error().code == ErrorCode::corrupt_data) writable_ = tried;
}

Result<> LocalSession::finish() {
    const Result<> saved = has_save() ? save_or_rescue(hosted_.world, save_, log_) : Result<>();
    update_world(0);
    if (saved) return {};
    return Error{saved.error().code, "the last changes are not saved: " + saved.error().message};
}

EventLog& LocalSession::events() {
    update_world(0);
    return events_;
}

Result<Digger*> LocalSession::digger(AuthorId player) {
    if (!player || player == digger_->author()) return &*digger_;
    return Error{ErrorCode::not_found, fmt::format("there is no player {}; the only one is {}",
                                                   player.value, digger_->author().value)};
}

Result<Target> LocalSession::target(AuthorId player, const ToolRequest& request) {
    const Result<Digger*> tool = digger(player);
    if (!tool) return tool.error();
    if (has_acted_ || !digger_ || *tool != &*digger_) return (*tool)->target(request);
    // A double looks in the player's place, since a digger that is placed stays so.
    Result<Digger> stand_in = hosted_.world.add_digger(digger_->def(), local_owner);
    if (!stand_in) return stand_in.error();
    Result<> ready = place(*stand_in);
    if (ready && digger_->def().supply) ready = stand_in->set_supply(digger_->supply());
    if (!ready) return ready.error();
    return stand_in->target(request);
}

Result<> LocalSession::wait_for_cap() {
    return digger_ ? play({}, rate_.seconds_to_wait(digger_->def())) : Result<>();
}

void LocalSession::wait(double seconds) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

Result<EditResult> LocalSession::use(const ToolRequest& request) {
    if (!digger_) return Error{ErrorCode::not_allowed, "there is no player here to use a tool"};
    follow_teleport();
    if (const Result<> placed = place(*digger_); !placed) return placed.error();
    has_acted_ = true;
    Result<EditResult> outcome = digger_->use(request);
    follow_teleport();
    if (outcome) rate_.count_use();
    return outcome;
}

Result<> LocalSession::act(Act kind, Vec3 aim) {
    if (!digger_) return Error{ErrorCode::not_allowed, "there is no player here to throw anything"};
    follow_teleport();
    if (Result<> placed = place(*digger_); !placed) return placed;
    has_acted_ = true;
    return throwables_.act(digger_->author(), player_.eye(), kind, aim);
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
    auto session = std::make_unique<LocalSession>(*std::move(hosted), def);
    if (const Result<> equipped = session->equip(def.scene.digger); !equipped) {
        return equipped.error();
    }
    if (const Result<> added = session->populate(def.scene); !added) return added.error();
    return std::unique_ptr<Session>(std::move(session));
}

}  // namespace karst::game
