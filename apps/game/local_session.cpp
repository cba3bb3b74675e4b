#include "game/local_session.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "game/last_save.hpp"
#include "game/resource_guard.hpp"
#include "game/save_place.hpp"
#include "game/spawn_places.hpp"
#include "game/stopwatch.hpp"

namespace karst::game {

/// Its interiors are saved under this.
constexpr std::string_view local_owner = "player";
constexpr std::string_view creatures_data = "creatures";
/// In a row, after which a file counts as past writing, as on a full disk.
constexpr int most_failed_saves = 3;
constexpr double longest_wait_for_interior = 30;

LocalSession::LocalSession(HostedWorld hosted, const HostDef& def)
    : Session(def.options.threads),
      hosted_(std::move(hosted)),
      data_(hosted_),
      materials_(def.scene.layout.materials.empty() ? default_materials()
                                                    : def.scene.layout.materials),
      save_(def.save),
      log_(def.log),
      save_log_(def.log),
      gives_up_(def.gives_up),
      ground_(def.scene.ground ? std::make_unique<MeshGround>(def.scene.ground) : nullptr),
      presentation_(Presentation::of(def.scene)),
      player_(starting_place({hosted_.world, ground_.get()}, def.scene.spawn)),
      throwables_(hosted_.world, {hosted_.world, ground_.get()}, def.scene, data_.suffix()) {
    for (const VolumeDef& type : def.scene.layout.interiors) interior_types_.push_back(type.name);
    hosted_.world.smoke().set_obstacles(LocalSession::land().smoke_obstacles());
    LocalSession::update_world(0);
}

Result<> LocalSession::equip(const DiggerDef& def) {
    Result<Digger> digger = hosted_.world.add_digger(def, local_owner);
    if (!digger) return digger.error();
    digger_ = *std::move(digger);
    if (const std::optional<WorldPos> feet = returning_place(land(), digger_->body()))
        player_.move_to(*feet);
    return {};
}

Result<> LocalSession::populate(const Scene& scene) {
    for (const CloudDef& cloud : scene.clouds) {
        if (const Result<CloudId> added = hosted_.world.smoke().add(cloud); !added)
            return added.error();
    }
    const Result<std::string> saved = data_.read(creatures_data);
    if (!saved) return saved.error();
    Result<> added = creatures_.populate(land(), *saved, scene.creatures);
    if (added) save_creatures();
    return added;
}

Result<OtherPlayer> LocalSession::add_creature(WorldPos feet) {
    Result<OtherPlayer> added = creatures_.add(land(), feet);
    save_creatures();
    return added;
}

void LocalSession::save_creatures() {
    if (creatures_.take_change() && has_save()) data_.write(creatures_data, creatures_.to_text());
}

Result<> LocalSession::step(const MoverInput& input, double seconds) {
    if (Result<> enough = check_memory(); !enough) return enough;
    continue_entry();
    follow_teleport();
    player_.walk(land(), input, seconds);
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
    const Result<Navigation*> mesh = pathfinder().open(land());
    if (!mesh) return;
    std::vector<OtherPlayer> players = others();
    std::erase_if(players, is_creature);
    if (const auto own = own_player()) players.push_back(*own);
    creatures_.step(hosted_.world, land(), **mesh, players, seconds);
    save_creatures();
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
    pathfinder().update(hosted_.world);
    follow_teleport();
    events_.add(hosted_.world);
    const bool has_trouble = save_log_.add(hosted_.world.events().saves);
    for (const std::string& line : hosted_.take_notices()) log_(line);
    // A file says at once whether it is past writing. A database may be slow to, and can be mended.
    if (!has_trouble || !has_save() || is_url(save_.place)) return;
    if (save_log_.failures() >= most_failed_saves)
        writable_ = Error{ErrorCode::io, save_log_.last_failure()};
    const Result<> tried = hosted_.storage->commit({}, {});
    if (!tried && tried.error().code == ErrorCode::corrupt_data) writable_ = tried;
}

Result<> LocalSession::check_interruption() const {
    return gives_up_() ? Error{ErrorCode::not_allowed, "the program is stopping"} : check_memory();
}

Result<> LocalSession::finish() {
    Result<> saved = has_save() ? save_last(hosted_.world, save_, log_) : Result<>();
    update_world(0);
    return saved;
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
    if (const Result<> placed = place(*stand_in); !placed) return placed.error();
    return stand_in->target(request);
}

Result<> LocalSession::wait_for_cap() {
    return digger_ ? play({}, rate_.seconds_to_wait(digger_->def())) : Result<>();
}

void LocalSession::wait(double seconds) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

Result<EditResult> LocalSession::use(const ToolRequest& request) {
    // A host's guests play on while it waits for an interior.
    Stopwatch clock;
    for (double waited = 0; role() == Role::host; waited += clock.lap()) {
        const Result<Loading> loading = prepare_entry(request);
        if (!loading) return loading.error();
        if (*loading == Loading::ready) break;
        if (waited > longest_wait_for_interior)
            return Error{ErrorCode::io, "the save does not answer; try again later"};
        if (const Result<> played = play({}, tick_seconds); !played) return played.error();
    }
    return use_now(request);
}

void LocalSession::start_use(const ToolRequest& request) {
    if (request.tool != Tool::enter) return outcomes_.push_back(use_now(request));
    entry_ = request;
    continue_entry();
}

Result<Loading> LocalSession::prepare_entry(const ToolRequest& request) {
    const auto type = request.interior.empty()
                          ? interior_types_.begin()
                          : std::ranges::find(interior_types_, request.interior);
    // What will be refused needs no interior.
    if (request.tool != Tool::enter || !has_save() || type == interior_types_.end() || !digger_ ||
        !digger_->def().may_enter || digger_->interior())
        return Loading::ready;
    const std::string_view owner = request.owner.empty() ? local_owner : request.owner;
    Result<Loading> loading = hosted_.world.prepare_volume(fmt::format("{}:{}", *type, owner));
    return !loading && loading.error().code == ErrorCode::not_found ? Loading::ready : loading;
}

void LocalSession::continue_entry() {
    if (!entry_) return;
    const Result<Loading> loading = prepare_entry(*entry_);
    if (loading && *loading == Loading::waiting) return;
    outcomes_.push_back(loading ? use_now(*entry_) : loading.error());
    entry_.reset();
}

Result<EditResult> LocalSession::use_now(const ToolRequest& request) {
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
    Result<> done = throwables_.act(*digger_, player_.eye(), kind, aim);
    if (done && (kind == Act::grenade || kind == Act::boulder)) rate_.count_use();
    return done;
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
